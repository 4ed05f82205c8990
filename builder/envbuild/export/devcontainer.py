"""A devcontainer.json, for editors."""

from envbuild.engine.run_command import FALLBACK_SHARED_MEMORY, Mount, mount_option
from envbuild.export.job import Folder, Job
from envbuild.export.text import json_text


def devcontainer(job: Job) -> str:
    flags = [f"--platform={job.lock.platform}", f"--shm-size={FALLBACK_SHARED_MEMORY}"]
    if job.gpus:
        flags.append("--gpus=all")
    return json_text(
        {
            "name": job.name,
            "image": job.image,
            "init": True,
            "runArgs": flags,
            "workspaceMount": "type=bind,source=${localWorkspaceFolder},target=/workspace",
            "workspaceFolder": "/workspace",
            "mounts": [_mount(folder) for folder in job.folders],
            "customizations": {
                "vscode": {"settings": {"python.defaultInterpreterPath": "/opt/python/bin/python"}}
            },
        }
    )


def _mount(folder: Folder) -> str:
    source = "".join(
        f"${{localEnv:{piece}}}" if at % 2 else piece for at, piece in enumerate(folder.pieces())
    )
    return mount_option(Mount(source, folder.target, folder.read_only))
