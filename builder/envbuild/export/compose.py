"""A Compose file with one service."""

import os
from typing import Any

from envbuild.engine.run_command import FALLBACK_SHARED_MEMORY
from envbuild.export.job import Folder, Job
from envbuild.export.text import yaml_text


def compose(job: Job) -> str:
    service: dict[str, Any] = {
        "image": job.image,
        "platform": job.lock.platform.value,
        "init": True,
        "user": _user(),
        "shm_size": FALLBACK_SHARED_MEMORY,
        "volumes": [_volume(folder) for folder in (Folder(".", "/workspace", False), *job.folders)],
    }
    if job.command:
        service["command"] = [_literal(word) for word in job.command]
    if job.gpus:
        request = {"driver": "nvidia", "count": job.gpus, "capabilities": ["gpu"]}
        service["deploy"] = {"resources": {"reservations": {"devices": [request]}}}
    return yaml_text({"services": {job.label: service}})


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
