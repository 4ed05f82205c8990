"""Chooses the reader for a lock, and caches what it returns, since every command loads the profile."""

import contextlib
import importlib
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from packaging.requirements import Requirement
from pydantic import TypeAdapter

from envbuild import __version__
from envbuild.core.digests import digest
from envbuild.core.errors import BadValueError, InputError
from envbuild.machine.files import read_text, write_bytes
from envbuild.machine.places import cache_entry
from envbuild.machine.urls import redacted, without_login
from envbuild.profile import values
from envbuild.profile.project_lock.files import lock_text
from envbuild.profile.project_lock.model import LockedPackage, ProjectLock, Selection
from envbuild.profile.secrets import secret_in_url

# The names of locks, in order of preference, with their readers. Those load on demand, since some are slow to import.
_READERS = {
    r"uv\.lock": "uv",
    r"poetry\.lock": "poetry",
    r"pixi\.lock": "pixi",
    r"Pipfile\.lock": "pipenv",
    r"pylock\.toml": "pylock",
    r"pylock\.[^.]+\.toml": "pylock",
    r".+\.py\.lock": "uv",
}
_NAMES = "uv.lock, poetry.lock, pixi.lock, Pipfile.lock, pylock.toml or SCRIPT.py.lock"


def rank_of(path: Path) -> int | None:
    """Return the rank of a lock file's format in the order of preference, or None if it is not a lock file."""
    return next((rank for rank, pattern in enumerate(_READERS) if re.fullmatch(pattern, path.name)), None)


def read_project_lock(path: Path, selection: Selection) -> ProjectLock:
    rank = rank_of(path)
    if rank is None:
        raise InputError(f"{path} is not a kind of lock that envbuild reads", f"Give the path of a {_NAMES}.")
    pyproject = path.with_name("pyproject.toml")
    manifest = read_text(pyproject) if pyproject.is_file() else ""
    return _read(list(_READERS.values())[rank], path, lock_text(path), manifest, selection)


@cache
def _read(reader: str, path: Path, text: str, manifest: str, selection: Selection) -> ProjectLock:
    adapter = TypeAdapter(ProjectLock)
    cached = cache_entry("metadata", digest([__version__, reader, text, manifest, repr(selection)]))
    with contextlib.suppress(OSError, ValueError):
        return adapter.validate_json(cached.read_bytes())
    module = importlib.import_module(f"{__package__}.{reader}")
    try:
        lock: ProjectLock = module.read(path, text, selection)
        lock = replace(lock, packages=list(map(_checked, lock.packages)))
    except BadValueError as error:
        raise error.at(str(path)) from error
    except _malformed_lock_errors() as error:
        detail = f"the key {error} is missing" if isinstance(error, KeyError) else redacted(str(error))[:300]
        fix = "Restore it from version control, or write it again with the tool that made it."
        raise InputError(f"{path} is not a valid lock: {detail}", fix) from error
    if not lock.pythons:
        raise InputError(
            f"{path} does not support Python 3.7 or later", "Lock the project for a later Python."
        )
    with contextlib.suppress(InputError):
        write_bytes(cached, adapter.dump_json(lock))
    return lock


def _malformed_lock_errors() -> tuple[type[Exception], ...]:
    """Return the exception types that a reader can raise on a malformed lock file."""
    from packaging.pylock import PylockValidationError

    return (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        StopIteration,
        RecursionError,
        PylockValidationError,
    )


def _checked(package: LockedPackage) -> LockedPackage:
    """Return the package without logins, which belong in ~/.netrc. Check its text like a profile's."""
    # The login ends before the path, in which another @ may start a commit.
    url = package.url and re.sub(r"^((?:git\+)?https?://)[^/]*@", r"\1", package.url)
    package = replace(package, url=url, index=package.index and without_login(package.index))
    if package.index and (error := secret_in_url(package.index, is_index=True)):
        raise error
    if Requirement(values.requirement(package.requirement)).marker:
        raise ValueError(f"the version of {package.name} holds a marker")
    values.package_name(package.name)
    return package
