"""Links an extension's libraries into its folder of the source, where `build_ext --inplace` would put them.

link_in_place.py NAME FOLDER
"""

from __future__ import annotations

import csv
import os
import re
import sys
import sysconfig
from pathlib import Path

SITE = Path(sysconfig.get_path("purelib"))


def normalize(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def main(name: str, folder: str) -> None:
    records = SITE.glob("*.dist-info/RECORD")
    wanted = normalize(name)
    record = next(file for file in records if normalize(file.parent.name.partition("-")[0]) == wanted)
    for file, *_ in filter(None, csv.reader(record.read_text("utf-8").splitlines())):
        link = Path(folder, file)
        # The folder's package hides the installed one, so it also needs generated modules such as version.py.
        is_generated = file.endswith(".py") and link.with_name("__init__.py").exists() and not link.exists()
        if not file.startswith("..") and (file.endswith(".so") or is_generated):
            link.parent.mkdir(parents=True, exist_ok=True)
            if os.path.lexists(link):
                link.unlink()
            link.symlink_to(SITE / file)


if __name__ == "__main__":
    main(*sys.argv[1:])
