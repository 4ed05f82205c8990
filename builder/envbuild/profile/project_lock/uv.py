"""Reads uv.lock or a script's lock with `uv export`, which selects the groups and extras as `uv sync` would."""

import os
import posixpath
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from uv import find_uv_bin

from envbuild.core.errors import InputError
from envbuild.machine.urls import redacted
from envbuild.profile.project_lock.files import parse_without_files
from envbuild.profile.project_lock.model import (
    LockedPackage,
    ProjectLock,
    Selection,
    pythons_allowed_by,
    pythons_with,
)


def read(path: Path, text: str, selection: Selection) -> ProjectLock:
    data = parse_without_files(text)
    lines = _export(path, selection)
    entries: dict[str, list[dict[str, Any]]] = {}
    for entry in data.get("package", []):
        entries.setdefault(entry["name"], []).append(entry)
    packages = []
    for line in lines:
        spec, _, marker = line.partition(" ; ")
        if pythons := pythons_with(marker, selection):
            packages.append(replace(_package(spec.removeprefix("-e "), entries), pythons=pythons))
    manifest = data.get("manifest", {})
    overridden = [entry["name"] for entry in manifest.get("overrides", []) if "name" in entry]
    overridden += [name for name in manifest.get("excludes", []) if isinstance(name, str)]
    versions = {name: forks[0]["version"] for name, forks in entries.items() if "version" in forks[0]}
    return ProjectLock(packages, pythons_allowed_by(data.get("requires-python")), overridden, versions)


def _export(path: Path, selection: Selection) -> list[str]:
    """Return the selected requirements. With --frozen, uv resolves nothing and runs none of the project's code."""
    is_for_script = path.name != "uv.lock"
    manifest = path.stem if is_for_script else "pyproject.toml"
    if not path.with_name(manifest).is_file():
        raise InputError(f"{path} has no {manifest} beside it", "Restore it, since uv needs both files.")
    command = [
        find_uv_bin(),
        "export",
        "--frozen",
        "--offline",
        "--no-config",
        "--no-cache",
        f"--script=./{manifest}" if is_for_script else "--all-packages",
    ]
    command += ["--no-hashes", "--no-annotate", "--no-header", "--color=never"]
    command += [f"--group={name}" for name in selection.groups]
    command += [f"--extra={name}" for name in selection.extras]
    command += [] if selection.default_groups else ["--no-default-groups"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("UV_")}
    result = subprocess.run(
        command,
        cwd=path.parent,
        env=env,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if result.returncode:
        raise InputError(
            f"uv cannot export {path}:",
            "Check the names of the groups and extras. If the lock is damaged or outdated, run `uv lock`.",
            tool_output=redacted("\n".join(result.stderr.strip().splitlines()[-10:])),
        )
    return result.stdout.splitlines()


def _package(spec: str, entries: dict[str, list[dict[str, Any]]]) -> LockedPackage:
    if spec.startswith((".", "/", "file:")):
        return _local_package(posixpath.normpath(spec.removeprefix("file://")), entries)
    requirement = Requirement(spec)
    candidates = entries[requirement.name]
    if requirement.url:
        return LockedPackage(requirement.name, candidates[0].get("version"), url=requirement.url)
    version = spec.partition("==")[2]
    # The export does not say which index a package is from.
    sources = (entry["source"] for entry in candidates if entry.get("version") == version)
    index = next(source["registry"] for source in sources if "registry" in source)
    return LockedPackage(requirement.name, version, index=index, is_flat=index.endswith(".html"))


def _local_package(folder: str, entries: dict[str, list[dict[str, Any]]]) -> LockedPackage:
    return next(
        LockedPackage(name, entry.get("version"), folder=folder)
        for name, candidates in entries.items()
        for entry in candidates
        if folder in map(posixpath.normpath, entry["source"].values())
    )
