"""Finds the engines that need no daemon, without importing them."""

import shutil
import sys


def apptainer_program() -> str | None:
    return _on_linux("apptainer") or _on_linux("singularity")


def podman_program() -> str | None:
    return _on_linux("podman")


def _on_linux(name: str) -> str | None:
    """Find a program on Linux only. On other systems, these engines are clients of a virtual machine."""
    return shutil.which(name) if sys.platform == "linux" else None
