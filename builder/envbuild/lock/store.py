"""Reading and writing lock files."""

from pathlib import Path
from typing import Any

import yaml

from envbuild.core.errors import InputError
from envbuild.core.platforms import Platform
from envbuild.lock.model import FORMAT, Lock
from envbuild.machine import yamlfile
from envbuild.machine.files import write_text
from envbuild.profile.load import LOCK_SUFFIX

RESTORE_FIX = "Restore the lock from version control, or delete it and run `envbuild lock`."
_HEADER = "# Written by `envbuild lock`. Commit it; change the profile, not this file.\n"


def beside(profile: Path, other_platform: Platform | None = None) -> Path:
    """NAME.lock.yaml, or NAME.arm64.lock.yaml for a platform that is not the profile's own."""
    infix = f".{other_platform.architecture}" if other_platform else ""
    return profile.with_name(profile.stem + infix + LOCK_SUFFIX)


def read_lock(path: Path) -> Lock | None:
    if not path.exists():
        return None
    try:
        document = yamlfile.read(path)
        number = document.data.get("format")
        if not (isinstance(number, str) and number.isdecimal() and int(number) > FORMAT):
            return _whole(document)
    except InputError as error:
        raise InputError(error.problem, RESTORE_FIX) from error
    raise InputError(
        f"{path} has format {number}, and this envbuild reads up to {FORMAT}", "Update envbuild."
    )


def _whole(document: yamlfile.Document) -> Lock:
    stated = document.data.pop("entries", None)
    lock = document.validate(Lock)
    if lock.has_entry_count and stated is None:
        raise InputError(f"{document.path} is not whole: it has lost its last lines", RESTORE_FIX)
    if lock.has_entry_count and stated != str(lock.entries):
        raise InputError(
            f"{document.path} is not whole: it has {lock.entries} of {stated} entries", RESTORE_FIX
        )
    if not {"tools", "python"} <= lock.conda.keys():
        raise InputError(f"{document.path} is not whole: it lacks Python or its tools", RESTORE_FIX)
    if lock.platform is not lock.plan.platform:
        problem = f"{document.path} says {lock.platform}, and its plan is for {lock.plan.platform}"
        raise InputError(problem, RESTORE_FIX)
    return lock


def write_lock(path: Path, lock: Lock) -> None:
    write_text(path, lock_text(lock))


def lock_text(lock: Lock) -> str:
    data = lock.model_dump(mode="json", exclude_defaults=True)
    # One line a package keeps diffs and merges readable.
    data["wheels"] = [_OneLine(wheel) for wheel in data["wheels"]]
    for extension in data.get("extensions", []):
        extension.update(
            package=_OneLine(extension["package"]), tools=list(map(_OneLine, extension.get("tools", [])))
        )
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
