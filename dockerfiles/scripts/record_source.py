"""Records the source that a build copied, and what the build made of it: record_source.py copied|built."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import sys
from pathlib import Path

SOURCE = Path("/src")
WORKSPACE = Path("/workspace")
RECORD = Path("/opt/envbuild/source.json")
# This file tells the image's own working folder from a mounted one.
MARK = ".envbuild-image"
# Larger files are data, which is linked so that no disk holds it twice.
LARGEST_COPIED_BYTES = 2**20


def fingerprint(path: Path) -> str:
    if path.is_symlink():
        return f"link to {os.readlink(path)}"
    total = hashlib.sha256()
    with path.open("rb") as file:
        for chunk in iter(lambda: file.read(2**20), b""):
            total.update(chunk)
    return total.hexdigest()


def fingerprints() -> dict[str, str]:
    paths = (Path(folder, name) for folder, _, names in os.walk(SOURCE) for name in names)
    return {
        str(path.relative_to(SOURCE)): fingerprint(path)
        for path in paths
        if "__pycache__" not in path.parts and (path.is_symlink() or path.is_file())
    }


def fill_workspace(digest: str) -> None:
    """Let a container with nothing mounted find the code in its working folder, and write there as any user.

    The code is copied, since Apptainer would follow a link here even under a folder that the user mounts.
    """
    for folder, folders, files in os.walk(SOURCE):
        Path(folder).chmod(0o777)
        for path in (Path(folder, name) for name in (*folders, *files)):
            copy = WORKSPACE / path.relative_to(SOURCE)
            if os.path.lexists(copy):
                continue
            if path.is_symlink():
                copy.symlink_to(os.readlink(path))
            elif path.is_dir():
                copy.mkdir()
                copy.chmod(0o777)
            elif path.is_file() and path.stat().st_size > LARGEST_COPIED_BYTES:
                copy.symlink_to(path)
            elif path.is_file():
                shutil.copy(path, copy)
                copy.chmod(path.stat().st_mode | 0o666)
    (WORKSPACE / MARK).write_text(digest)


def main(moment: str) -> None:
    if moment == "copied":
        RECORD.write_text(json.dumps({"copied": fingerprints()}))
        return
    copied = json.loads(RECORD.read_text())["copied"]
    built = fingerprints()
    digest = hashlib.sha256(json.dumps(built, sort_keys=True).encode()).hexdigest()[:12]
    changed = sorted(name for name in {*copied, *built} if built.get(name) != copied.get(name))
    RECORD.write_text(json.dumps({"copied": copied, "changed": changed, "digest": digest}))
    fill_workspace(digest)


if __name__ == "__main__":
    main(sys.argv[1])
