"""A devcontainer.json, for editors."""

import posixpath

from envbuild.engine.run_command import FALLBACK_SHARED_MEMORY, Mount, mount_option, open_files_limit
from envbuild.export.job import Folder, Job
from envbuild.export.local_container import edit_check_script, folders_with_originals, free_volumes
from envbuild.export.text import json_text

_PYTHON = "/opt/python/bin/python"


def devcontainer(job: Job) -> str:
    flags = [f"--platform={job.lock.platform}", f"--shm-size={FALLBACK_SHARED_MEMORY}"]
    flags.append(f"--ulimit=nofile={open_files_limit()}")
    if job.gpus:
        flags.append("--gpus=all")
    volumes = [
        Mount(f"envbuild-{name}-${{devcontainerId}}", target, is_volume=True)
        for name, target in free_volumes(job).items()
    ]
    config = {
        "name": job.name,
        "image": job.image,
        "init": True,
        "runArgs": flags,
        "workspaceMount": _mount(Folder(job.workspace.replace("$", "$$"), "/workspace", False)),
        "workspaceFolder": "/workspace",
        "mounts": [*map(_mount, folders_with_originals(job)), *map(mount_option, volumes)],
        "customizations": {"vscode": {"settings": {"python.defaultInterpreterPath": _PYTHON}}},
    }
    if job.originals:
        config["postStartCommand"] = ["/bin/sh", "-c", edit_check_script(job, "devcontainer")]
    return json_text(config)


def _mount(folder: Folder) -> str:
    source = folder.source_as("${localEnv:NAME}")
    if source.startswith("."):
        source = posixpath.join("${localWorkspaceFolder}", posixpath.normpath(source)).removesuffix("/.")
    return mount_option(Mount(source, folder.target, folder.read_only))
