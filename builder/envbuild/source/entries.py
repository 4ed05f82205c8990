"""Files, links and folders, as a build context holds them."""

import contextlib
import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from envbuild.profile.load import LOCK_SUFFIX


@dataclass(frozen=True, slots=True)
class File:
    path: Path
    size: int
    is_program: bool
    # The hash is set for the user's files, to detect one that changes before it is copied.
    sha256: str | None = None


@dataclass(frozen=True, slots=True)
class Link:
    target: str


@dataclass(frozen=True, slots=True)
class Folder:
    pass


Entry = File | Link | Folder


def children(folder: Path) -> Iterator[tuple[Path, Entry]]:
    """Yield a folder's entries in a fixed order, without following links, and skip those that no image needs."""
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        status = path.lstat()
        if path.name in (".git", "__pycache__") or path.name.endswith(LOCK_SUFFIX):
            continue
        if stat.S_ISLNK(status.st_mode):
            yield path, Link(str(path.readlink()))
        elif stat.S_ISREG(status.st_mode):
            yield path, File(path, status.st_size, is_program=bool(status.st_mode & stat.S_IXUSR))
        elif stat.S_ISDIR(status.st_mode) and not os.path.lexists(path / "pyvenv.cfg"):
            yield path, Folder()


def entries_under(root: Path, prefix: str = "") -> Iterator[tuple[str, Entry]]:
    for path, entry in children(root):
        yield prefix + path.name, entry
        if isinstance(entry, Folder):
            yield from entries_under(path, f"{prefix}{path.name}/")


def first_bytes(path: Path, count: int) -> bytes:
    """Return the start of a file, or nothing if it cannot be read."""
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(count)
    return b""
