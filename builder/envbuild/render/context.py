"""A build context: the files of one build, written as a tar stream or as a folder."""

import hashlib
import io
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from envbuild.core.errors import InputError
from envbuild.lock.model import Checkout
from envbuild.machine.files import shipped
from envbuild.source.entries import Entry, File, Folder, Link, entries_under


class SourceChangedError(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} changed while it was being copied",
            "Run the command again. If a program keeps writing to it, add it to the source's `exclude`.",
        )


@dataclass
class Context:
    entries: dict[str, bytes | Entry] = field(default_factory=dict)
    # Folders to check out from git before building. The lock has their commits, so the tag depends on them.
    checkouts: list[tuple[str, Checkout]] = field(default_factory=list)

    def __or__(self, other: "Context") -> "Context":
        return Context(self.entries | other.entries, self.checkouts + other.checkouts)

    def add_text(self, name: str, text: str) -> None:
        self.entries[name] = text.encode()

    def add_scripts(self, folder: str, *names: str) -> None:
        """Add files from dockerfiles/scripts."""
        for name in names:
            text = (shipped("dockerfiles") / "scripts" / name).read_text("utf-8")
            self.add_text(str(PurePosixPath(folder, name)), text)

    def add_folder(self, name: str, root: Path) -> None:
        """Add everything in a folder that envbuild made, such as a checkout."""
        self.entries |= {str(PurePosixPath(name, inner)): entry for inner, entry in entries_under(root)}

    def digest(self) -> str:
        total = hashlib.sha256()
        for name, entry in sorted(self.entries.items()):
            total.update(f"{name}\0{_identity(entry)}\n".encode(errors="surrogateescape"))
        return total.hexdigest()

    @contextmanager
    def as_tar(self) -> Iterator[IO[bytes]]:
        """Yield the files as a tar archive. It is on disk, since a context can be larger than memory."""
        with tempfile.TemporaryFile() as file:
            with tarfile.open(fileobj=file, mode="w") as archive:
                for name, entry in self._in_order():
                    _add_to_tar(archive, name, entry)
            file.seek(0)
            yield file

    def write_folder(self, root: Path) -> None:
        for name, entry in [("", Folder()), *self._in_order()]:
            path = root / name
            if isinstance(entry, Link):
                path.symlink_to(entry.target)
                continue
            if isinstance(entry, Folder):
                path.mkdir()
            else:
                with _opened(entry) as (content, _), path.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
            path.chmod(_mode(entry))

    def _in_order(self) -> list[tuple[str, bytes | Entry]]:
        """Return the entries with all their parent folders, each folder before its contents."""
        parents = {str(parent) for name in self.entries for parent in PurePosixPath(name).parents} - {"."}
        # Reject a parent that is not a folder. A symlink there could put another source's files outside the context.
        if clash := [name for name in parents if self.entries.get(name, Folder()) != Folder()]:
            fix = "Give the sources different `into` paths."
            raise InputError(f"{min(clash)} is both a file and a folder", fix)
        return sorted((dict.fromkeys(parents, Folder()) | self.entries).items())


class _Hashing(io.FileIO):
    """A file that knows the hash of what has been read from it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.sha256 = hashlib.sha256()

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        self.sha256.update(data)
        return data


@contextmanager
def _opened(entry: bytes | File) -> Iterator[tuple[IO[bytes], int]]:
    """Yield the content and its size. Raise if a file no longer has the content that the tag was made from."""
    if isinstance(entry, bytes):
        yield io.BytesIO(entry), len(entry)
    elif entry.sha256 is None:
        with entry.path.open("rb") as plain:
            yield plain, entry.size
    else:
        try:
            with _Hashing(entry.path) as file:
                yield file, entry.size
        except OSError as error:
            # The file may have been deleted or truncated.
            if entry.path.is_file() and entry.path.stat().st_size >= entry.size:
                raise
            raise SourceChangedError(entry.path) from error
        if file.sha256.hexdigest() != entry.sha256:
            raise SourceChangedError(entry.path)


def _add_to_tar(archive: tarfile.TarFile, name: str, entry: bytes | Entry) -> None:
    """Add an entry with no owner and no time, so that the engine's cache depends on content alone."""
    member = tarfile.TarInfo(name)
    member.mode = _mode(entry)
    if isinstance(entry, Folder):
        member.type = tarfile.DIRTYPE
        archive.addfile(member)
    elif isinstance(entry, Link):
        member.type = tarfile.SYMTYPE
        member.linkname = entry.target
        archive.addfile(member)
    else:
        with _opened(entry) as (content, member.size):
            archive.addfile(member, content)


def _identity(entry: bytes | Entry) -> str:
    if isinstance(entry, Folder):
        return "folder"
    if isinstance(entry, Link):
        return f"link {entry.target}"
    sha256 = hashlib.sha256(entry).hexdigest() if isinstance(entry, bytes) else entry.sha256
    assert sha256 is not None, "only files that were hashed go into a tag"
    return f"file {_mode(entry)} {sha256}"


def _mode(entry: bytes | Entry) -> int:
    if isinstance(entry, bytes):
        return 0o755 if entry.startswith(b"#!") else 0o644
    return 0o644 if isinstance(entry, File) and not entry.is_program else 0o755
