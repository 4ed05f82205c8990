"""A build context: the files of one build, written as a tar stream or as a folder."""

import hashlib
import io
import os
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from envbuild.digests import file_sha256
from envbuild.errors import InputError
from envbuild.lock.model import Checkout
from envbuild.render.folders import files_under


@dataclass
class Context:
    files: dict[str, bytes | Path] = field(default_factory=dict)
    # Folders to fill from git before building. Their commits are in the lock, and so in the tag.
    checkouts: list[tuple[str, Checkout]] = field(default_factory=list)

    @property
    def dockerfile(self) -> str:
        return _content(self.files["Dockerfile"]).decode()

    def add_text(self, name: str, text: str) -> None:
        self.files[name] = text.encode()

    def add_folder(self, name: str, root: Path, honour_ignore_files: bool = True) -> None:
        for path in files_under(root, honour_ignore_files):
            self.files[str(PurePosixPath(name, path.relative_to(root).as_posix()))] = path

    def digest(self) -> str:
        total = hashlib.sha256()
        for name, source in sorted(self.files.items()):
            total.update(f"{name}\0{_mode(source)}\0{_sha256(source)}\n".encode(errors="surrogateescape"))
        return total.hexdigest()

    @contextmanager
    def as_tar(self) -> Iterator[IO[bytes]]:
        """On disk, since a context can be larger than memory."""
        with tempfile.TemporaryFile() as file:
            self._write_tar(file)
            file.seek(0)
            yield file

    def _write_tar(self, into: IO[bytes]) -> None:
        """With no owner and no time, so that the engine's cache depends on content alone."""
        with tarfile.open(fileobj=into, mode="w") as archive:
            for folder in self._folders():
                entry = tarfile.TarInfo(folder)
                entry.type, entry.mode = tarfile.DIRTYPE, 0o755
                archive.addfile(entry)
            for name, source in sorted(self.files.items()):
                entry = tarfile.TarInfo(name)
                entry.mode = _mode(source)
                if isinstance(source, Path) and source.is_symlink():
                    entry.type, entry.linkname = tarfile.SYMTYPE, str(source.readlink())
                    archive.addfile(entry)
                    continue
                with _open(source) as file:
                    entry.size = file.seek(0, os.SEEK_END)
                    file.seek(0)
                    archive.addfile(entry, file)

    def write_folder(self, root: Path) -> None:
        for folder in ("", *self._folders()):
            (root / folder).mkdir()
            (root / folder).chmod(0o755)
        for name, source in self.files.items():
            if isinstance(source, Path) and source.is_symlink():
                (root / name).symlink_to(source.readlink())
                continue
            with _open(source) as file, (root / name).open("wb") as copy:
                shutil.copyfileobj(file, copy)
            (root / name).chmod(_mode(source))

    def _folders(self) -> list[str]:
        folders = {str(parent) for name in self.files for parent in PurePosixPath(name).parents} - {"."}
        # Otherwise a link from one source could lead another source's files out of the context.
        if clash := folders.intersection(self.files):
            raise InputError(
                f"{min(clash)} is both a file and a folder", "Give the sources different `into` paths."
            )
        return sorted(folders)


def _open(source: bytes | Path) -> IO[bytes]:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    return io.BytesIO(os.fsencode(source.readlink())) if source.is_symlink() else source.open("rb")


def _content(source: bytes | Path) -> bytes:
    with _open(source) as file:
        return file.read()


def _sha256(source: bytes | Path) -> str:
    if isinstance(source, Path) and not source.is_symlink():
        return file_sha256(source)
    return hashlib.sha256(_content(source)).hexdigest()


def _mode(source: bytes | Path) -> int:
    is_program = source.startswith(b"#!") if isinstance(source, bytes) else source.lstat().st_mode & 0o100
    return 0o755 if is_program else 0o644
