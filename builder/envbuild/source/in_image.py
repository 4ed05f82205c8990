"""Runs inside an image, on Python 3.7 and later, and answers one question about /src in JSON."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from base64 import b64encode
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
SOURCE = Path("/src")
READS = Path("/opt/envbuild/reads")


def compare(folders: list[str], copied: dict[str, str | None], records: list[str]) -> dict[str, Any]:
    """Return how these folders differ from what was copied into them. A new folder's contents are not listed."""
    added = set()
    changed = {}
    pending = [SOURCE / name for name in folders]
    while pending:
        folder = pending.pop()
        for path in folder.iterdir() if folder.is_dir() else ():
            name = str(path.relative_to(SOURCE))
            if name not in copied:
                added.add(name)
            elif path.is_dir() and not path.is_symlink():
                pending.append(path)
            elif copied[name] and path.is_file() and sha256_of(path) != copied[name]:
                changed[name] = sha256_of(path)
    return {
        "added": sorted(name for name in added if Path(name).name != "__pycache__"),
        "removed": sorted(name for name in copied if not os.path.lexists(SOURCE / name)),
        "changed": changed,
        "reads": reads(records),
    }


def reads(records: list[str]) -> dict[str, list[str]] | None:
    """Return the files and folders that these build steps opened, or None if one step's reads were not recorded."""
    loaded = [json.loads((READS / f"{name}.json").read_text()) for name in records]
    if None in loaded:
        return None
    kinds = ("files", "folders")
    return {kind: sorted({name for record in loaded for name in record[kind]}) for kind in kinds}


def sha256_of(path: Path) -> str:
    total = hashlib.sha256()
    with path.open("rb") as file:
        for chunk in iter(lambda: file.read(2**20), b""):
            total.update(chunk)
    return total.hexdigest()


def read(names: list[str], root: Path = SOURCE) -> dict[str, tuple[int, str]]:
    """Return the mode and content of each name that is a file."""
    return {
        name: ((root / name).stat().st_mode, b64encode((root / name).read_bytes()).decode())
        for name in names
        if (root / name).is_file()
    }


def patch(names: list[str]) -> dict[str, tuple[int, str]]:
    """Return the files beside this script, patched as a build would patch them."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "src")
        shutil.copytree(HERE / "src", root)
        script = "/opt/envbuild/patches/apply_patches.py"
        listed = HERE / "patches/patches.json"
        # The script looks for diffs beside itself, where the image has them already.
        status = subprocess.call([sys.executable, script, str(listed), str(root)], stdout=sys.stderr)
        if status:
            sys.exit(status)
        return read(names, root)


if __name__ == "__main__":
    question, arguments = json.loads((HERE / "question.json").read_text())
    print(json.dumps(globals()[question](**arguments)))
