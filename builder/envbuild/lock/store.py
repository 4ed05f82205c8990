"""Reads and writes lock files."""

import os
from pathlib import Path
from typing import Any

import yaml

from envbuild.core.errors import InputError
from envbuild.core.platforms import Platform
from envbuild.lock.model import FORMAT, Lock
from envbuild.machine import yamlfile
from envbuild.machine.files import decode, read_text, write_text
from envbuild.profile.load import LOCK_SUFFIX

RESTORE_FIX = "Restore the lock from version control, or delete it and run `envbuild lock`."
_HEADER = "# Written by `envbuild lock`. Commit it; change the profile, not this file.\n"


def beside(profile: Path, other_platform: Platform | None = None) -> Path:
    """Return NAME.lock.yaml, or NAME.arm64.lock.yaml for a platform that is not the profile's own."""
    infix = f".{other_platform.architecture}" if other_platform else ""
    return profile.with_name(profile.stem + infix + LOCK_SUFFIX)


def read_lock(path: Path) -> Lock | None:
    if not path.exists():
        return None
    text = None
    try:
        text = read_text(path)
        document = yamlfile.parse(text, path)
        number = document.data.get("format")
        if not (isinstance(number, str) and number.isdecimal() and int(number) > FORMAT):
            return _validate(document)
    except InputError as error:
        # If the file was read or can be read again (unlike a pipe), check that it is an envbuild lock at all.
        if text is None and not (path.is_file() and os.access(path, os.R_OK)):
            raise
        _require_envbuild_lock(path, text)
        raise InputError(error.problem, RESTORE_FIX) from error
    _require_envbuild_lock(path, text)
    problem = f"{path} has lock format {number}, and this envbuild reads formats up to {FORMAT}"
    raise InputError(problem, "Update envbuild.")


def _require_envbuild_lock(path: Path, text: str | None) -> None:
    """Refuse a file that envbuild did not write, so that nobody is advised to delete another tool's lock."""
    if text is None:
        with path.open("rb") as file:
            text = decode(file.read(4096))
    # A crash can leave a lock empty, or filled with zero bytes.
    is_damaged_lock = _HEADER.startswith(text.rstrip("\0")) or "\nplan_inputs: " in f"\n{text}"
    if not (text.startswith(_HEADER) or (path.name.endswith(LOCK_SUFFIX) and is_damaged_lock)):
        fix = f"Check the path. The lock of the profile NAME.yaml is NAME{LOCK_SUFFIX}, in the same folder."
        raise InputError(f"{path} is not an envbuild lock file", fix)


def _validate(document: yamlfile.Document) -> Lock:
    count = document.data.pop("entries", None)
    lock = document.validate(Lock)
    if lock.has_entry_count and count is None:
        problem = "is truncated: its last line, `entries`, is missing"
    elif lock.has_entry_count and count != str(lock.entries):
        problem = f"is incomplete: it has {lock.entries} of {count} entries"
    elif not {"tools", "python"} <= lock.conda.keys():
        problem = "is incomplete: `conda` lacks `python` or `tools`"
    elif lock.platform is not lock.plan.platform:
        problem = f"is for {lock.platform}, but its plan is for {lock.plan.platform}"
    else:
        return lock
    raise InputError(f"{document.path} {problem}", RESTORE_FIX)


def write_lock(path: Path, lock: Lock) -> None:
    write_text(path, lock_text(lock))


def lock_text(lock: Lock) -> str:
    data = lock.model_dump(mode="json", exclude_defaults=True)
    # One line for each package keeps diffs and merges readable.
    data["wheels"] = [_OneLine(wheel) for wheel in data["wheels"]]
    for extension in data.get("extensions", []):
        extension["package"] = _OneLine(extension["package"])
        extension["tools"] = [_OneLine(tool) for tool in extension.get("tools", [])]
    if lock.moved:
        data["moved"] = list(map(_OneLine, data["moved"]))
    for name, environment in data["conda"].items():
        packages = [_OneLine(package) for package in environment["packages"]]
        data["conda"][name] = {"channel": lock.conda[name].channel, **environment, "packages": packages}
    if lock.has_entry_count:
        data["entries"] = lock.entries
    return _HEADER + yaml.dump(data, Dumper=_Dumper, sort_keys=False, width=10_000)


class _OneLine(dict[str, Any]):
    pass


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(
    _OneLine, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data, flow_style=True)
)
