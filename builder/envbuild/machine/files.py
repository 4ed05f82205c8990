"""Reads text in any common encoding, writes files atomically, and finds the data shipped with envbuild."""

import codecs
import os
import re
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from envbuild.core.errors import InputError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

MAX_TEXT_BYTES = 4 * 2**20
# This raises ValueError for invalid TOML.
parse_toml: Callable[[str], dict[str, Any]] = tomllib.loads


def shipped(folder: str) -> Path:
    """Return the path of the bundled `dockerfiles` or `profiles` folder, in an installed wheel or a git checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / folder if (package / folder).is_dir() else package.parents[1] / folder


def encoding_of(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start[:2].count(0) == 1:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"


def codec_of(data: bytes) -> str:
    """Return UTF-8, UTF-16 or, failing those, Windows-1252, as a codec that keeps any byte order mark."""
    codec = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(data[:2])
    codec = codec or encoding_of(data).removesuffix("-sig")
    try:
        data.decode(codec)
    except UnicodeDecodeError:
        return "cp1252"
    return codec


def decode(data: bytes) -> str:
    """Return text with plain newlines and no byte order mark."""
    text = data.decode(codec_of(data), errors="replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, named_at: str = "") -> str:
    text = decode(read_bytes(path, named_at))
    if conflict := re.search(r"(?m)^(<{7}|>{7})( |$)", text):
        line = text.count("\n", 0, conflict.start()) + 1
        raise InputError(
            f"{path}:{line}: the file has the markers of an unresolved merge conflict",
            "Keep one side of the conflict, and delete the lines of <<<<<<<, ======= and >>>>>>>.",
        )
    return text


def read_bytes(path: Path, named_at: str = "", limit: int = MAX_TEXT_BYTES) -> bytes:
    prefix = f"{named_at}: " if named_at else ""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{prefix}cannot read {path}: {error.strerror}", "Check the path.") from error
    if len(data) > limit:
        raise InputError(
            f"{prefix}{path} is larger than {limit // 2**20} MiB", "Check that this is the right file."
        )
    return data


def require_new(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} already exists", "Name another file with -o, or overwrite it with --force.")


@contextmanager
def staged(path: Path, shared: bool = False) -> Iterator[Path]:
    """Yield a temporary path for a file or folder, and rename it to `path` if the block succeeds."""
    scratch = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield scratch
        try:
            scratch.replace(path)
        except OSError:
            # Another envbuild process has filled the same cache folder in the meantime.
            if not (shared and path.is_dir()):
                raise
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch, ignore_errors=True)
        elif os.path.lexists(scratch):
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, data: bytes) -> None:
    """Write atomically, through any link. A file that exists keeps its mode, and its owner where possible."""
    target = path.resolve()
    try:
        with staged(target) as scratch:
            if target.is_file():
                # Set the mode before the content, so that a private file is never readable by others.
                _create_like(target, scratch)
            scratch.write_bytes(data)
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}",
            "Check the permissions of the file and its folder, and the free space.",
        ) from error


def _create_like(original: Path, path: Path) -> None:
    path.touch(mode=0o600)
    shutil.copymode(original, path)
    if hasattr(os, "chown"):
        status = original.stat()
        # Set the group separately, because any member may set a file's group but only root may set its owner.
        with suppress(OSError):
            os.chown(path, -1, status.st_gid)
            os.chown(path, status.st_uid, -1)
