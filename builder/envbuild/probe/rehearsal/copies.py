"""Copy-on-write for the user's folders, without privileges.

A folder is mounted read-only under ORIGINALS, and the code gets a copy in its place. In the copy, a large file or
folder is a link to the original. Writing through such a link fails, so the user's files are safe whatever the code
does. `writes` replaces a link with a real file or folder when Python is about to write to it.
"""

from __future__ import annotations

import os
import shutil

ORIGINALS = "/.envbuild/originals"
# Each copy is mounted here too, under the same number as its original.
COPIES = "/.envbuild/copies"


def is_stand_in(path: str) -> bool:
    return os.path.islink(path) and os.fsdecode(os.readlink(path)).startswith(f"{ORIGINALS}/")


def materialize(original: str, keeps_content: bool) -> None:
    """Make the copy of a path under ORIGINALS writable. The path itself need not exist."""
    path = COPIES
    for name in os.path.relpath(original, ORIGINALS).split("/"):
        path = f"{path}/{name}"
        if not is_stand_in(path):
            continue
        source = os.readlink(path)
        os.unlink(path)
        if os.path.isdir(source):
            os.mkdir(path)
            for entry in os.listdir(source):
                target = f"{source}/{entry}"
                os.symlink(os.readlink(target) if os.path.islink(target) else target, f"{path}/{entry}")
        elif keeps_content:
            shutil.copy(source, path)
