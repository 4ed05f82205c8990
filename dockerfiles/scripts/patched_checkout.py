"""Combines the user's checkout, which is the working folder, with the files that the build patched or made.

The checkout itself is never changed. Its modules are copied to another folder at each start, and patched there.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from record_source import LARGEST_COPIED_BYTES, SOURCE, fingerprint

PATCHES = Path("/opt/envbuild/patches")
READS = Path("/opt/envbuild/reads")


class NeedsBuildError(Exception):
    """The checkout was edited in a way that only a build can follow."""


def refresh(folder: Path, record: dict[str, Any], new_scripts: list[str]) -> None:
    """Fill the folder with the checkout's current modules, and with the patched and built files."""
    copied = record["copied"]
    changed = record["changed"]
    for name in _build_inputs(copied):
        if _is_edited(name, copied):
            raise NeedsBuildError(f"{name} has changed since the image was built, and the build reads it")
    # Scripts that an earlier start copied must not stay as they were then.
    listed = folder / ".scripts.json"
    scripts = sorted({*new_scripts, *(json.loads(listed.read_text()) if listed.exists() else ())})
    modules = [*copied, *scripts]
    origins = {name: Path(name) for name in modules if name.endswith(".py")}
    origins.update({name: SOURCE / name for name in changed})
    with tempfile.TemporaryDirectory() as scratch:
        patched = [name for name in changed if name in copied]
        if any(_is_edited(name, copied) for name in patched):
            _patch_again(patched, Path(scratch))
            origins.update({name: Path(scratch, name) for name in patched if _is_edited(name, copied)})
        origins[listed.name] = Path(scratch, listed.name)
        origins[listed.name].write_text(json.dumps(scripts))
        for name, origin in origins.items():
            _unlink_parents(folder, name)
            if SOURCE in origin.parents and origin.is_file() and origin.stat().st_size > LARGEST_COPIED_BYTES:
                _link(origin, folder / name)
            else:
                _copy(origin, folder / name)


def _is_edited(name: str, copied: dict[str, str]) -> bool:
    return Path(name).is_file() and fingerprint(Path(name)) != copied[name]


def _build_inputs(copied: dict[str, str]) -> list[str]:
    records = [json.loads(path.read_text()) for path in READS.glob("*.json")]
    if None in records:
        return list(copied)
    return [name for reads in records for name in reads["files"] if name in copied]


def _patch_again(names: list[str], root: Path) -> None:
    listing = PATCHES / "patches.json"
    if not listing.exists():
        raise NeedsBuildError("a file that a setup command replaces has changed since the image was built")
    for name in names:
        _copy(Path(name), root / name)
    patches = [patch for patch in json.loads(listing.read_text()) if "package" not in patch]
    source_patches = root / ".patches.json"
    source_patches.write_text(json.dumps(patches))
    command = [sys.executable, "-I", "-S", str(PATCHES / "apply_patches.py"), str(source_patches), str(root)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise NeedsBuildError(f"a patch no longer applies to this folder. {result.stderr.strip()}")


def _unlink_parents(folder: Path, name: str) -> None:
    """Remove a link back to the checkout on the way to the name. Nothing may be written through one."""
    for parent in reversed(Path(name).parents):
        if (folder / parent).is_symlink():
            (folder / parent).unlink()


def _link(origin: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        Path(scratch, "link").symlink_to(origin)
        Path(scratch, "link").replace(path)


def _copy(origin: Path, path: Path) -> None:
    """Make the path a copy of the origin, atomically, since the tasks of a job all do this at once."""
    if not origin.is_file():
        if os.path.lexists(path):
            path.unlink()
        return
    if path.is_file() and not path.is_symlink() and fingerprint(path) == fingerprint(origin.resolve()):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        Path(shutil.copy(origin, scratch)).replace(path)
