"""The folders that `run` puts into the container."""

import os
from pathlib import Path
from string import Template

from envbuild.core.errors import InputError
from envbuild.engine.run_command import Mount
from envbuild.profile.load import LoadedProfile


def mounts_for(loaded: LoadedProfile, flags: tuple[str, ...]) -> tuple[Mount, ...]:
    wanted = stated_mounts(loaded, flags)
    return tuple(
        Mount(_existing(source, place), target, ro) for target, (source, ro, place) in wanted.items()
    )


def stated_mounts(
    loaded: LoadedProfile, flags: tuple[str, ...], dollar: str = "$$"
) -> dict[str, tuple[str, bool, str]]:
    """For each path in the container: its source, whether it is read-only, and who says so. The later wins."""
    wanted = {"/workspace": (".", False, "the working folder")}
    for target, source in loaded.profile.mounts.items():
        wanted[target] = source.removesuffix(":ro"), source.endswith(":ro"), loaded.place("mounts", target)
    for flag in flags:
        source, _, target = flag.removesuffix(":ro").removesuffix(":rw").rpartition(":")
        if not source or not target.startswith("/"):
            raise InputError(
                f"--mount {flag} is not HOST_PATH:CONTAINER_PATH", "Write it like /scratch:/data."
            )
        wanted[target.rstrip("/") or "/"] = source.replace("$", dollar), flag.endswith(":ro"), "--mount"
    return wanted


def _existing(source: str, place: str) -> Path:
    try:
        path = Path(Template(source).substitute({name: text for name, text in os.environ.items() if text}))
    except (KeyError, ValueError) as error:
        raise InputError(
            f"{place}: {source} names a variable that is not set", "Set it, or use --mount."
        ) from error
    if not path.expanduser().exists():
        raise InputError(f"{place}: {path} does not exist", "Create it first, or correct the path.")
    return path.expanduser().resolve()
