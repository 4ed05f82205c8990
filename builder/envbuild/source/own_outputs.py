"""Keeps envbuild's own files out of a local source.

Profiles and exports are usually in the project's folder. An export names the image's tag, so if it counted as
source, writing it would change that tag.
"""

import contextlib
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from envbuild.source.entries import Entry, File, first_bytes

# The first line of an export's text.
EXPORT_MARK = "# Written by `envbuild export`."
# Patterns, as in .gitignore. `envbuild-start` makes the last of these folders.
OWN_NAMES = [
    "envbuild.yaml",
    "envbuild.patch",
    ".devcontainer/",
    "devcontainer.json",
    ".devcontainer.json",
    "*.sif",
    "envbuild-runs/",
]

_MARKED_SUFFIXES = ("", ".yaml", ".yml", ".json", ".sh", ".sbatch", ".slurm", ".job", ".def", ".txt", ".toml")
_EXPORT = re.compile(
    rb"(#!.*\n)?" + re.escape(EXPORT_MARK.encode()) + rb'|\{\s*"bomFormat"[^\]]*"name": "envbuild"'
)
_RENDERED_FOLDER = b"# Rendered by envbuild"
_HEAD_BYTES = 512


def without_own_outputs(entries: dict[str, Entry], own_paths: Iterable[Path]) -> dict[str, Entry]:
    """Drop exports, rendered folders and `own_paths`, with the folders that hold nothing else."""
    known = {_inode(path) for path in own_paths} | {_standard_output()}
    dropped: set[PurePosixPath] = set()
    for name, entry in entries.items():
        if not isinstance(entry, File) or entry.path.suffix not in (*_MARKED_SUFFIXES, ".tar", ".gz"):
            continue
        head = first_bytes(entry.path, _HEAD_BYTES)
        path = PurePosixPath(name)
        if head.startswith(_RENDERED_FOLDER):
            is_context = path.parent.parts and any(
                f"{path.parent}/{inner}/online" in entries for inner in ("bootstrap", "context/bootstrap")
            )
            dropped.add(path.parent if is_context else path)
        elif _EXPORT.match(head) or _inode(entry.path) in known - {None}:
            dropped.add(path)
    if not dropped:
        return entries
    kept = {name for name in entries if not any(map(PurePosixPath(name).is_relative_to, dropped))}
    # Go from the inside out, so that an emptied folder is dropped before its parent is checked.
    for folder in sorted({str(parent) for path in dropped for parent in path.parents}, reverse=True):
        if not any(name.startswith(f"{folder}/") for name in kept):
            kept.discard(folder)
    return {name: entry for name, entry in entries.items() if name in kept}


def _inode(file: Path | int) -> tuple[int, int] | None:
    with contextlib.suppress(OSError):
        status = os.stat(file)  # noqa: PTH116, since it may be a descriptor
        return status.st_dev, status.st_ino
    return None


def _standard_output() -> tuple[int, int] | None:
    """Identify the file that stdout goes to. In `envbuild export > job.yaml`, it exists but has no mark yet."""
    with contextlib.suppress(OSError, ValueError):
        return _inode(sys.stdout.fileno())
    return None
