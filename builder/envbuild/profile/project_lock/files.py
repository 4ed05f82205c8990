"""Reads the text of locks, and tells from the URLs of a package's files where the package comes from."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from envbuild.machine.files import decode, parse_toml, read_bytes
from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX
from envbuild.profile.project_lock.model import LockedPackage

# A lock for all platforms is often larger than any other input.
MAX_LOCK_BYTES = 64 * 2**20

_FILE_ENTRY = re.compile(r"(?m)^(?: +\{ ?(?:url|file) = [^\n]*hash = [^\n]*\},|sdist = \{[^\n]*\})$")
# PyPI and its mirrors keep a file under its BLAKE2 hash.
_PATH_ON_PYPI = re.compile(r"/packages/[0-9a-f]{2}/[0-9a-f]{2}/[0-9a-f]{60}/")


def lock_text(path: Path) -> str:
    return decode(read_bytes(path, limit=MAX_LOCK_BYTES))


def parse_without_files(text: str) -> dict[str, Any]:
    """Parse uv's or Poetry's lock without its lists of files, which would take nine tenths of the time."""
    return parse_toml(_FILE_ENTRY.sub("", text))


def located(package: LockedPackage, file_url: str) -> LockedPackage:
    """Return the package with its origin, for a lock that names only its file."""
    parts = urlsplit(file_url)
    if _PATH_ON_PYPI.search(parts.path) or file_url.startswith(JAX_INDEX):
        return package
    if (parts.hostname or "").endswith(".pytorch.org"):
        return replace(package, index=TORCH_INDEX + parts.path.removeprefix("/whl").rpartition("/")[0])
    return replace(package, url=file_url)
