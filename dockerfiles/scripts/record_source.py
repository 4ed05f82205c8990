"""Records the source that a build copied, and what the build made of it: record_source.py copied|built."""

from __future__ import annotations

import hashlib
import json
import os
import sys
from pathlib import Path

SOURCE = Path("/src")
WORKSPACE = Path("/workspace")
RECORD = Path("/opt/envbuild/source.json")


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


def link_into_workspace() -> None:
    """Let a container with nothing mounted find the code in its working folder, and write there as any user."""
    for path in SOURCE.iterdir():
        if not os.path.lexists(WORKSPACE / path.name):
            (WORKSPACE / path.name).symlink_to(path)
    for folder, _, _ in os.walk(SOURCE):
        Path(folder).chmod(0o777)


def main(moment: str) -> None:
    if moment == "copied":
        RECORD.write_text(json.dumps({"copied": fingerprints()}))
        return
    copied, built = json.loads(RECORD.read_text())["copied"], fingerprints()
    digest = hashlib.sha256(json.dumps(built, sort_keys=True).encode()).hexdigest()[:12]
    RECORD.write_text(json.dumps({"copied": copied, "is_changed": built != copied, "digest": digest}))
    link_into_workspace()


if __name__ == "__main__":
    main(sys.argv[1])
