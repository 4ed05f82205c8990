"""Caches what takes long to make and never changes. `make clean` removes the cache."""

import fcntl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from envbuild.machine.files import staged

FOLDER = platformdirs.user_cache_path("envbuild-rig")


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Hold a lock for the block, since test runs may go on in parallel."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    with (FOLDER / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def kept(name: str, make: Callable[[Path], None]) -> Path:
    """Return a cached file or folder. If it is missing, `make` must create it at the path that it gets."""
    with locked(name):
        if not (FOLDER / name).exists():
            with staged(FOLDER / name) as scratch:
                make(scratch)
    return FOLDER / name
