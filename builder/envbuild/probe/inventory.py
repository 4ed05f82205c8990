"""Prints an image's Debian, conda and Python packages as JSON, with their licences and dependencies.

This module is run by itself, and imports nothing from the rest of the probe.
"""

from __future__ import annotations

import email
import json
import re
import sys
from email.message import Message
from pathlib import Path
from typing import Any, Iterable, Iterator

_CONDA_PREFIXES = ("opt/python", "opt/cuda", "opt/envbuild/tools")
# A `License` field that is longer holds the licence's text, and not its name.
_LONGEST_NAME = 80


def inventory(root: Path, python_path: list[str]) -> dict[str, Any]:
    release = dict(re.findall(r'(?m)^(\w+)="?(.*?)"?$', _read(root / "etc/os-release")))
    return {
        "system": release.get("ID", "debian"),
        "release": release.get("VERSION_ID") or release.get("VERSION_CODENAME", ""),
        "debian": _debian_packages(root),
        "conda": [package for prefix in _CONDA_PREFIXES for package in _conda_packages(root / prefix)],
        "python": list(_python_packages(python_path)),
    }


def _debian_packages(root: Path) -> list[dict[str, Any]]:
    records = map(email.message_from_string, _read(root / "var/lib/dpkg/status").split("\n\n"))
    installed = [
        record for record in records if record.get("Status", "").endswith((" installed", " unpacked"))
    ]
    providers = {
        name: record["Package"] for record in installed for name in _names(record.get("Provides", ""), ",")
    }
    providers.update({record["Package"]: record["Package"] for record in installed})
    packages = []
    for record in installed:
        clauses = f"{record.get('Pre-Depends', '')},{record.get('Depends', '')}".split(",")
        # Of alternatives, the first that is installed meets the dependency.
        chosen = (next(filter(None, map(providers.get, _names(clause, "|"))), None) for clause in clauses)
        source, _, source_version = record.get("Source", "").partition(" ")
        packages.append(
            {
                "name": record["Package"],
                "version": record["Version"],
                "build": record["Architecture"],
                "source": f"{source}@{source_version.strip('()')}" if source_version else source,
                "licences": _debian_licences(_read(root / "usr/share/doc" / record["Package"] / "copyright")),
                "requires": _unique(chosen),
            }
        )
    return packages


def _names(text: str, separator: str) -> list[str]:
    return [re.split(r"[\s:(]", part.strip())[0] for part in text.split(separator) if part.strip()]


def _debian_licences(text: str) -> list[str]:
    """Return the licences of a machine-readable copyright file, or else the standard texts that it refers to."""
    if re.match(r"\s*Format[\w-]*:", text):
        return _unique(name.strip() for name in re.findall(r"(?m)^License:(.*)", text))
    return _unique(re.findall(r"/usr/share/common-licenses/([\w.+-]*[\w+])", text))


def _conda_packages(prefix: Path) -> Iterator[dict[str, Any]]:
    for path in sorted(prefix.glob("conda-meta/*.json")):
        record = json.loads(path.read_bytes())
        yield {
            "name": record["name"],
            "version": record["version"],
            "build": record["build"],
            "source": record["subdir"],
            "prefix": prefix.name,
            "licences": _unique([record.get("license")]),
            "requires": _unique(re.split(r"[\s<>=!\[]", spec)[0] for spec in record.get("depends", [])),
        }


def _python_packages(python_path: list[str]) -> Iterator[dict[str, Any]]:
    for folder in (info for entry in python_path if entry for info in sorted(Path(entry).glob("*-info"))):
        metadata = email.message_from_string(
            _read(folder / "METADATA") or _read(folder / "PKG-INFO") or _read(folder)
        )
        if metadata["Name"] and metadata["Version"]:
            yield {
                "name": metadata["Name"],
                "version": metadata["Version"],
                "licences": _python_licences(metadata),
                "requires": metadata.get_all("Requires-Dist", []),
            }


def _python_licences(metadata: Message) -> list[str]:
    name = (metadata["License-Expression"] or metadata["License"] or "").strip()
    is_name = 0 < len(name) <= _LONGEST_NAME and "\n" not in name and name != "UNKNOWN"
    if is_name or metadata["License-Expression"]:
        return [name]
    classifiers = (text.split(" :: ") for text in metadata.get_all("Classifier", []))
    return _unique(
        parts[-1] for parts in classifiers if parts[0] == "License" and parts[-1] != "OSI Approved"
    )


def _unique(texts: Iterable[str | None]) -> list[str]:
    return sorted(set(filter(None, texts)))


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace") if path.is_file() else ""


if __name__ == "__main__":
    print(json.dumps(inventory(Path("/"), sys.path)))
