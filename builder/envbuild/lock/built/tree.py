"""A package's source, as far as locking needs it: the names of its files, and the text of its build files."""

import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from envbuild.core.errors import InputError
from envbuild.machine.files import MAX_TEXT_BYTES, decode
from envbuild.source.entries import Entry, File

_BUILD_FILE = re.compile(
    r"setup\.py|setup\.cfg|pyproject\.toml|PKG-INFO|(src/)?[^/]+\.egg-info/requires\.txt"
)


@dataclass(frozen=True)
class SourceTree:
    # The files to copy into a container that builds the package: the files of a folder, or one archive.
    entries: dict[str, Entry]
    # The archive's name, or the folder among the entries that holds the setup script.
    project: str
    # A cache key, which is the same for sources with the same content.
    identity: str
    # The names of all files, including those outside the project's folder.
    names: tuple[str, ...]
    # The build files, by their paths in the project's folder.
    texts: dict[str, str]

    def has(self, *suffixes: str) -> bool:
        return any(name.endswith(suffixes) for name in self.names)

    @property
    def is_project(self) -> bool:
        return bool(self.texts.keys() & {"setup.py", "pyproject.toml"})


def from_entries(entries: dict[str, Entry], project: str, identity: str) -> SourceTree:
    files = {name: entry for name, entry in entries.items() if isinstance(entry, File)}
    texts = _texts(files, PurePosixPath(project), lambda name: files[name].path.read_bytes()[:MAX_TEXT_BYTES])
    return SourceTree(entries, project, identity, tuple(files), texts)


def from_archive(path: Path, file_name: str, sha256: str) -> SourceTree:
    """Read a zip or tar archive, without unpacking it on this machine."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as zipped:
                names = [member.filename for member in zipped.infolist() if not member.is_dir()]
                texts = _texts(names, _top(names), lambda name: zipped.open(name).read(MAX_TEXT_BYTES))
        else:
            with tarfile.open(path) as tarred:
                names = [member.name for member in tarred if member.isfile()]
                texts = _texts(names, _top(names), lambda name: _member(tarred, name))
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{file_name} is not a zip or tar archive: {error}", "Check its URL.") from error
    entry = File(path, path.stat().st_size, is_program=False)
    return SourceTree({file_name: entry}, file_name, sha256, tuple(names), texts)


def _member(archive: tarfile.TarFile, name: str) -> bytes:
    file = archive.extractfile(name)
    return file.read(MAX_TEXT_BYTES) if file else b""


def _top(names: list[str]) -> PurePosixPath:
    """Return the one folder that an archive unpacks into, or "." if it has several top-level entries."""
    tops = {PurePosixPath(name).parts[0] for name in names}
    return PurePosixPath(tops.pop() if len(tops) == 1 and len(PurePosixPath(names[0]).parts) > 1 else ".")


def _texts(names: Iterable[str], project: PurePosixPath, read: Callable[[str], bytes]) -> dict[str, str]:
    inside = (name for name in names if PurePosixPath(name).is_relative_to(project))
    inner = {PurePosixPath(name).relative_to(project).as_posix(): name for name in inside}
    return {path: decode(read(name)) for path, name in inner.items() if _BUILD_FILE.fullmatch(path)}
