"""The folders that `run` puts into the container."""

import os
from pathlib import Path
from string import Template

from envbuild.core.errors import InputError
from envbuild.engine.run_command import Mount
from envbuild.profile.load import LoadedProfile


def mounts_for(loaded: LoadedProfile, flags: tuple[str, ...]) -> tuple[Mount, ...]:
    return tuple(
        Mount(_existing(source, place), target, read_only)
        for target, (source, read_only, place) in stated_mounts(loaded, flags).items()
    )


def stated_mounts(
    loaded: LoadedProfile, flags: tuple[str, ...], dollar: str = "$$"
) -> dict[str, tuple[str, bool, str]]:
    """Map each container path to its source, whether it is read-only, and where it was set. Flags win."""
    wanted = {"/workspace": (".", False, "the working folder")}
    for target, source in loaded.profile.mounts.items():
        wanted[target] = source.removesuffix(":ro"), source.endswith(":ro"), loaded.place("mounts", target)
    for flag in flags:
        source, target, read_only = _split(flag)
        wanted[target] = source.replace("$", dollar), read_only, "--mount"
    return wanted


def parse_mount(flag: str) -> Mount:
    """Return the mount that a --mount names, with an absolute source that exists."""
    source, target, read_only = _split(flag)
    return Mount(_existing(source.replace("$", "$$"), "--mount"), target, read_only)


def _split(flag: str) -> tuple[str, str, bool]:
    source, _, target = flag.removesuffix(":ro").removesuffix(":rw").rpartition(":")
    if not source or not target.startswith("/"):
        raise InputError(f"--mount {flag} is not HOST_PATH:CONTAINER_PATH", "Write it like /scratch:/data.")
    return source, target.rstrip("/") or "/", flag.endswith(":ro")


def _existing(source: str, place: str) -> Path:
    try:
        path = Path(Template(source).substitute({name: text for name, text in os.environ.items() if text}))
    except (KeyError, ValueError) as error:
        fix = "Set the variable, or give the path with --mount."
        raise InputError(f"{place}: {source} names a variable that is not set", fix) from error
    if not path.expanduser().exists():
        raise InputError(f"{place}: {path} does not exist", "Create it first, or correct the path.")
    return path.expanduser().resolve()
