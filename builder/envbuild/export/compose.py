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
        # The container's own files go with it, so a write outside the volumes must fail.
        "read_only": True,
        "user": _user(),
        "shm_size": FALLBACK_SHARED_MEMORY,
        "ulimits": {"nofile": open_files_limit()},
        "volumes": [
            *map(_volume, (Folder(job.workspace.replace("$", "$$"), "/workspace", False), *folders)),
            *({"type": "volume", "source": name, "target": target} for name, target in volumes.items()),
        ],
    }
    if job.originals:
        script = edit_check_script(job, "compose") + 'exec "$@"\n'
        service["entrypoint"] = ["/bin/sh", "-c", _literal(script), "check"]
    if job.command:
        service["command"] = [_literal(word) for word in (*[START] * job.needs_launcher, *job.command)]
    elif job.originals:
        # An entrypoint of its own drops the image's command.
        service["command"] = ["/bin/bash"]
    if job.gpus:
        request = {"driver": "nvidia", "count": job.gpus, "capabilities": ["gpu"]}
        service["deploy"] = {"resources": {"reservations": {"devices": [request]}}}
    return yaml_text({"services": {job.label: service}, "volumes": {name: {} for name in volumes}})


def _user() -> str:
    """Whoever exports the file, unless a .env file says otherwise. Shells do not export UID and GID."""
    uid, gid = (os.getuid(), os.getgid()) if hasattr(os, "getuid") else (1000, 1000)
    return f"${{UID:-{uid}}}:${{GID:-{gid}}}"


def _volume(folder: Folder) -> dict[str, Any]:
    source = "".join(
        f"${{{piece}:?}}" if at % 2 else _literal(piece) for at, piece in enumerate(folder.pieces())
    )
    volume = {
        "type": "bind",
        "source": source,
        "target": _literal(folder.target),
        "bind": {"create_host_path": False},
    }
    return volume | ({"read_only": True} if folder.read_only else {})


def _literal(text: str) -> str:
    return text.replace("$", "$$")
