"""Handles data that belongs in a folder with code, where a mount of the whole folder would hide that code."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from envbuild.checks.rehearsal.failure import as_written
from envbuild.core.findings import Finding
from envbuild.engine.run_command import Mount


def holds_code(folder: str, own_modules: Mapping[str, str]) -> bool:
    """Tell whether a folder of the container holds one of the repository's modules."""
    return as_written(folder) in own_modules.values()


def if_hidden_by_mount(finding: Finding, own_modules: Mapping[str, str], mounts: Sequence[Mount]) -> Finding:
    """Blame the mount, and not the environment, for a module of the repository that a mount covers."""
    is_missing_module = finding.raised and finding.raised.exception == "ModuleNotFoundError"
    folder = own_modules.get(finding.name.rpartition(".")[2]) if is_missing_module else None
    target = next((mount.target for mount in mounts if as_written(mount.target) == folder), None)
    if target is None:
        return finding
    message = f"The mount at {target} hides the repository's module {finding.name}."
    fix = f"Mount the data's own files or subfolders, as in `--mount HOST_PATH/NAME:{target}/NAME`."
    return replace(finding, cause="not-environment", message=message, fix=fix, remedies=(), raised=None)
