"""Reads Pipfile.lock. Its categories, such as `develop`, count as groups."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from packaging.utils import canonicalize_name, parse_wheel_filename

from envbuild.core.versions import minor
from envbuild.profile.project_lock.model import (
    PYTHONS,
    LockedPackage,
    ProjectLock,
    Selection,
    git_url,
    pythons_with,
    require_known,
)

# The Pipfile has other names for the two usual categories.
_CATEGORIES = {"dev": "develop", "dev-packages": "develop", "packages": "default"}


def read(path: Path, text: str, selection: Selection) -> ProjectLock:
    data = json.loads(text)
    meta = data.pop("_meta", {})
    groups = [_CATEGORIES.get(name, name) for name in selection.groups]
    require_known(path, "group", groups, data.keys())
    require_known(path, "extra", selection.extras, ())
    indexes = {source.get("name"): source["url"] for source in meta.get("sources", [])}
    # Where categories disagree, Pipenv installs the version of `default`.
    entries = {name: entry for group in (*groups, "default") for name, entry in data[group].items()}
    packages = [
        replace(_package(name, entry, indexes), pythons=pythons)
        for name, entry in entries.items()
        if (pythons := pythons_with(entry.get("markers", ""), selection))
    ]
    requires = meta.get("requires", {})
    python = requires.get("python_version") or requires.get("python_full_version") or ""
    if "." not in python:
        return ProjectLock(packages)
    # If the lock's Python version is not supported, use the oldest supported version.
    return ProjectLock(packages, (minor(python),) if minor(python) in PYTHONS else PYTHONS[:1])


def _package(name: str, entry: dict[str, Any], indexes: dict[str, str]) -> LockedPackage:
    package = LockedPackage(canonicalize_name(name), entry.get("version", "").lstrip("=*") or None)
    if "git" in entry:
        return replace(package, url=git_url(entry["git"], entry["ref"], entry.get("subdirectory")))
    if location := entry.get("file") or entry.get("path"):
        is_remote = location.startswith(("http://", "https://"))
        if is_remote and location.endswith(".whl"):
            # Old releases of Pipenv list a file under a hash of its URL, and not under its name.
            name, version, *_ = parse_wheel_filename(unquote(location.rpartition("/")[2]))
            package = LockedPackage(name, str(version))
        return replace(package, url=location) if is_remote else replace(package, folder=location)
    # Pipenv takes a package that names no index from the first one.
    return replace(package, index=indexes.get(entry.get("index", ""), next(iter(indexes.values()), None)))
