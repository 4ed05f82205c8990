"""Lists an environment's packages and libraries. It reads files and executes nothing."""

from __future__ import annotations

import bisect
import contextlib
import mmap
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any, Iterator

from . import elf
from .fatbin import Bytes, fatbins

LIBRARY = re.compile(r".+\.so(\.\d+)*$")
NVIDIA_LIBRARY = re.compile(
    r"lib(cu(da|blas|dnn|fft|file|pti|rand|solver|sparse|tensor)|nccl|nv[a-zJ]).*\.so"
)
_DISTRIBUTION = re.compile(r"([^-]+)-([^-]+)(?:-py[\d.]+)?\.(?:dist|egg)-info$")
# Relocatable code, from before the device link. It never runs.
_NOT_RUN = "__nv_relfatbin"


def survey(sites: list[Path], library_folders: list[Path]) -> dict[str, Any]:
    """Read every library under `sites`, and NVIDIA's libraries in `library_folders`."""
    packages, owners = _packages(sites)
    paths = [path for site in sites for path in _walk(site)]
    paths += [path for folder in library_folders for path in _list(folder) if NVIDIA_LIBRARY.match(path.name)]
    libraries = [
        {**read_library(Path(real)), "version": owners.get(real) or _version_in_name(real)}
        for real in dict.fromkeys(os.path.realpath(path) for path in paths if LIBRARY.match(path.name))
    ]
    return {"sites": [os.path.realpath(site) for site in sites], "packages": packages, "libraries": libraries}


def read_library(path: Path) -> dict[str, Any]:
    library: dict[str, Any] = {"path": str(path)}
    try:
        library["size"] = path.stat().st_size
        # Opening a named pipe would wait for ever.
        if not path.is_file() or not library["size"]:
            return {**library, "damage": "it is empty"}
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return {**library, **describe(data, str(path.parent))}
    except OSError as error:
        return {**library, "damage": f"it cannot be read: {error.strerror}"}


def describe(data: Bytes, folder: str) -> dict[str, Any]:
    try:
        table = elf.sections(data)
    except elf.DamagedError as error:
        return {"damage": str(error)}
    linkage = elf.linkage(data, table)
    for key in ("rpath", "runpath"):
        expanded = (re.sub(r"\$\{?ORIGIN\}?", lambda _: folder, path) for path in linkage[key])
        linkage[key] = list(map(os.path.normpath, expanded))
    filled = sorted((row.offset, row.offset + row.size, row.name) for row in table if row.kind == 1)
    starts = [start for start, _, _ in filled]
    code: Counter[tuple[str, tuple[str, ...]]] = Counter()
    damaged = 0
    for offset, targets in fatbins(data):
        index = bisect.bisect(starts, offset) - 1
        section = filled[index][2] if index >= 0 and offset < filled[index][1] else ""
        # Elsewhere, other data can look like a header by chance.
        damaged += targets is None and section == ".nv_fatbin"
        if targets and section != _NOT_RUN:
            code[section, tuple(sorted(targets))] += 1

    return {
        **linkage,
        "soname": next(iter(linkage["soname"]), None),
        "code": [{"section": key[0], "targets": key[1], "count": count} for key, count in code.items()],
        "damage": f"{damaged} of its fatbins have corrupt headers" if damaged else None,
    }


def _packages(sites: list[Path]) -> tuple[dict[str, dict[str, Any]], dict[str, str]]:
    """Return the packages by name, and for each library in an NVIDIA wheel, that wheel's version."""
    packages: dict[str, dict[str, Any]] = {}
    owners = {}
    for folder in (folder for site in sites for folder in _list(site)):
        match = _DISTRIBUTION.match(folder.name)
        if match is None:
            continue
        name = re.sub(r"[_.]+", "-", match[1]).lower()
        from_conda = _text(folder / "INSTALLER").startswith("conda")
        packages.setdefault(name, {"version": match[2], "from_conda": from_conda})
        if name.startswith("nvidia-"):
            files = (line.partition(",")[0] for line in _text(folder / "RECORD").splitlines())
            for file in filter(LIBRARY.match, files):
                owners[os.path.realpath(folder.parent / file)] = match[2]
    return packages, owners


def _version_in_name(path: str) -> str | None:
    """Return the version in a file's name. Two numbers are only a soname, such as 11.0, except in a driver's."""
    match = re.search(r"\.so\.(\d+(\.\d+){2,}|\d{3}\.\d+)$", path)
    return match[1] if match else None


def _walk(root: Path) -> Iterator[Path]:
    """Yield the files that may be libraries. Links to folders are not followed, because they may form a loop."""
    for folder, folders, names in os.walk(root):
        folders.sort()
        yield from (Path(folder, name) for name in sorted(names) if ".so" in name)


def _list(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def _text(path: Path) -> str:
    with contextlib.suppress(OSError):
        if path.is_file():
            return path.read_text("utf-8", errors="replace")
    return ""
