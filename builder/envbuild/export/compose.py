"""A Compose file with one service."""

import os
from typing import Any

from envbuild.engine.run_command import FALLBACK_SHARED_MEMORY, open_files_limit
from envbuild.export.job import Folder, Job
from envbuild.export.local_container import edit_check_script, folders_with_originals, free_volumes
from envbuild.export.text import yaml_text
from envbuild.render.recipe import START


def compose(job: Job) -> str:
    folders = folders_with_originals(job)
    volumes = free_volumes(job)
    service: dict[str, Any] = {
        "image": job.image,
        "platform": job.lock.platform.value,
        "init": True,
        # Files outside the volumes are lost when the container ends, so writing there must fail.
        "read_only": True,
        "user": _user(),
        "shm_size": FALLBACK_SHARED_MEMORY,
        "ulimits": {"nofile": open_files_limit()},
        "volumes": [
            *map(_volume, (Folder(_literal(job.workspace), "/workspace", False), *folders)),
            *({"type": "volume", "source": name, "target": target} for name, target in volumes.items()),
        ],
    }
    if job.originals:
        script = edit_check_script(job, "compose") + 'exec "$@"\n'
        service["entrypoint"] = ["/bin/sh", "-c", _literal(script), "check"]
    if job.command:
        service["command"] = [_literal(word) for word in (*[START] * job.needs_launcher, *job.command)]
    elif job.originals:
        # Setting an entrypoint drops the image's command.
        service["command"] = ["/bin/bash"]
    if job.gpus:
        request = {"driver": "nvidia", "count": job.gpus, "capabilities": ["gpu"]}
        service["deploy"] = {"resources": {"reservations": {"devices": [request]}}}
    return yaml_text({"services": {job.label: service}, "volumes": {name: {} for name in volumes}})


def _user() -> str:
    """Return the exporting user's ids as defaults that a .env file can override. Shells do not export them."""
    uid, gid = (os.getuid(), os.getgid()) if hasattr(os, "getuid") else (1000, 1000)
    return f"${{UID:-{uid}}}:${{GID:-{gid}}}"


def _volume(folder: Folder) -> dict[str, Any]:
    volume = {
        "type": "bind",
        "source": folder.source_as("${NAME:?}", _literal),
        "target": _literal(folder.target),
        "bind": {"create_host_path": False},
    }
    return volume | ({"read_only": True} if folder.read_only else {})


def _literal(text: str) -> str:
    return text.replace("$", "$$")
