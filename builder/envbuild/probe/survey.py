"""Lists an environment's packages and libraries. It reads files and executes nothing."""

from __future__ import annotations

import bisect
import contextlib
import mmap
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any, Iterable, Iterator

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
    """Every library under `sites` is read, and in `library_folders` only NVIDIA's."""
    packages, owners = _packages(sites)
    paths = [path for site in sites for path in _walk(site)]
    paths += [path for folder in library_folders for path in _list(folder) if NVIDIA_LIBRARY.match(path.name)]
    libraries, seen = [], set()
    for path in paths:
        real = os.path.realpath(path)
        if real not in seen and LIBRARY.match(path.name):
            seen.add(real)
            library = read_library(Path(real))
            if library.get("code") or NVIDIA_LIBRARY.match(path.name) or _is_within(path, sites):
                libraries.append({**library, "version": owners.get(real) or _version_in_name(real)})
    return {"sites": [os.path.realpath(site) for site in sites], "packages": packages, "libraries": libraries}


def read_library(path: Path) -> dict[str, Any]:
    found: dict[str, Any] = {"path": str(path)}
    try:
        found["size"] = path.stat().st_size
        # Opening a named pipe would wait for ever.
        if not path.is_file() or not found["size"]:
            return {**found, "damage": "it is empty"}
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return {**found, **describe(data, str(path.parent))}
    except OSError as error:
        return {**found, "damage": f"it cannot be read: {error.strerror}"}


def describe(data: Bytes, folder: str) -> dict[str, Any]:
    try:
        table = elf.sections(data)
    except elf.DamagedError as error:
        return {"damage": str(error)}
    linkage = elf.linkage(data, table)
    for key in ("rpath", "runpath"):
        linkage[key] = [
            os.path.normpath(re.sub(r"\$\{?ORIGIN\}?", lambda _: folder, at)) for at in linkage[key]
        ]
    filled = sorted((each.offset, each.offset + each.size, each.name) for each in table if each.kind == 1)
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
        "code": [
            {"section": at, "targets": targets, "count": count} for (at, targets), count in code.items()
        ],
        "damage": f"{damaged} of its fatbins have corrupt headers" if damaged else None,
    }


def _packages(sites: list[Path]) -> tuple[dict[str, dict[str, Any]], dict[str, str]]:
    """By name; and the version of the NVIDIA wheel that each of their files came in."""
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
            owners.update(
                {os.path.realpath(folder.parent / at): match[2] for at in files if LIBRARY.match(at)}
            )
    return packages, owners


def _version_in_name(path: str) -> str | None:
    """Two numbers are only a soname, which stays 11.0 all through CUDA 11. A driver's may have two."""
    match = re.search(r"\.so\.(\d+(\.\d+){2,}|\d{3}\.\d+)$", path)
    return match[1] if match else None


def _is_within(path: Path, sites: Iterable[Path]) -> bool:
    return any(site in path.parents for site in sites)


def _walk(root: Path) -> Iterator[Path]:
    """Links to folders are not followed, so a loop of them ends."""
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
