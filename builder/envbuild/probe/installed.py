"""Reads the requirements of each installed distribution. Python 3.7 has no importlib.metadata."""

from __future__ import annotations

import email
import sys
from pathlib import Path


def requirements() -> dict[str, list[str]]:
    requires: dict[str, list[str]] = {}
    for folder in (info for entry in sys.path if entry for info in Path(entry).glob("*-info")):
        for path in (folder / "METADATA", folder / "PKG-INFO", folder):
            if path.is_file():
                metadata = email.message_from_string(path.read_text("utf-8", errors="replace"))
                requires.setdefault(metadata.get("Name", ""), metadata.get_all("Requires-Dist", []))
    return requires
