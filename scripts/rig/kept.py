"""What takes long to make and never changes is kept between runs. `make clean` removes it."""

import fcntl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from envbuild.machine.files import staged

FOLDER = platformdirs.user_cache_path("envbuild-rig")


@contextmanager
def turn(name: str) -> Iterator[None]:
    """Test runs go side by side, and the second waits here until the first has left the block."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    with (FOLDER / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def kept(name: str, make: Callable[[Path], None]) -> Path:
    """`make` creates a file or folder at the path that it is given."""
    with turn(name):
        if not (FOLDER / name).exists():
            with staged(FOLDER / name) as scratch:
                make(scratch)
    return FOLDER / name
