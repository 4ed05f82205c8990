"""Reading text as people save it, writing without leaving half a file, and finding our own data."""

import codecs
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from envbuild.errors import InputError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

MAX_TEXT_BYTES = 4 * 2**20


def shipped(folder: str) -> Path:
    """`dockerfiles` or `profiles`: inside the package in a wheel, at the root in a checkout."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parents[1] / folder


def encoding_of(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start[:2].count(0) == 1:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"


def decode(data: bytes) -> str:
    """Text with plain newlines, from UTF-8, UTF-16 or, failing those, Windows-1252."""
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError."""
    data: dict[str, Any] = tomllib.loads(text)
    return data


def read_text(path: Path, named_at: str = "") -> str:
    text = decode(read_bytes(path, named_at))
    if conflict := re.search(r"(?m)^(<{7}|>{7})( |$)", text):
        line = text.count("\n", 0, conflict.start()) + 1
        raise InputError(
            f"{path}:{line}: the file has the markers of an unresolved merge conflict",
            "Keep one side of the conflict, and delete the lines of <<<<<<<, ======= and >>>>>>>.",
        )
    return text


def read_bytes(path: Path, named_at: str = "") -> bytes:
    prefix = f"{named_at}: " if named_at else ""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise InputError(f"{prefix}cannot read {path}: {error.strerror}", "Check the path.") from error
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"{prefix}{path} is larger than 4 MiB", "Check that this is the right file.")
    return data


def require_new(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} already exists", "Name another file with -o, or overwrite it with --force.")


@contextmanager
def staged(path: Path, shared: bool = False) -> Iterator[Path]:
    """A scratch name for a file or folder, which becomes `path` only if the block succeeds."""
    scratch = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield scratch
        try:
            scratch.replace(path)
        except OSError:
            # Another envbuild has filled the same folder of the cache meanwhile.
            if not (shared and path.is_dir()):
                raise
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch, ignore_errors=True)
        elif os.path.lexists(scratch):
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    try:
        with staged(path) as scratch:
            scratch.write_text(text, encoding="utf-8", newline="\n")
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}", "Use a folder that you can write to, with free space."
        ) from error
