"""Locks the metadata of the projects that are installed from the profile's source."""

import posixpath
from pathlib import PurePosixPath

from pydantic import ValidationError

from envbuild.core.errors import InputError
from envbuild.lock import git
from envbuild.lock.built.own_projects import OwnProjects
from envbuild.lock.built.project_metadata import ProjectMetadata
from envbuild.lock.model import Checkout, Editable
from envbuild.machine.settings import Settings
from envbuild.profile.project_lock.model import LockedPackage
from envbuild.profile.schema import Profile
from envbuild.source.folders import LocalFolders

_UNKNOWN_VERSION = "0+unknown"


def source_folders(profile: Profile, checkouts: list[Checkout], settings: Settings) -> LocalFolders:
    """Return all of the source's folders on this machine, with each git checkout in the cache."""
    remaining = iter(checkouts)
    roots = [source.path or git.working_tree(next(remaining), settings) for source in profile.source]
    pairs = zip(profile.source, roots, strict=True)
    return LocalFolders(tuple((PurePosixPath(source.into), root.resolve()) for source, root in pairs))


def lock_editables(projects: OwnProjects, locked: list[LockedPackage]) -> list[Editable]:
    for path in projects.profile.editable:
        if projects.metadata(path) is None:
            raise InputError(
                f"editable: {PurePosixPath('/src', path)} has no pyproject.toml, setup.cfg or setup.py that states "
                "a project's name",
                "Name the project's folder, relative to /src. If its name is computed, list it under `extensions`.",
            )
    versions = {package.name: package.version for package in locked if package.folder}
    return [
        _editable(path, metadata, versions.get(metadata.name or ""))
        for path, metadata in projects.installable(locked).items()
    ]


def _editable(path: str, metadata: ProjectMetadata, locked_version: str | None) -> Editable:
    try:
        return Editable(
            name=metadata.name or "",
            version=metadata.version or locked_version or _UNKNOWN_VERSION,
            path=path,
            roots=[posixpath.normpath(f"{path}/{root}") for root in metadata.roots],
            entry_points=metadata.entry_points,
        )
    except ValidationError as error:
        problem = error.errors()[0]["msg"].removeprefix("Value error, ")
        fix = "Correct its name, its entry points or its package folders."
        raise InputError(f"cannot install the project in {metadata.folder}: {problem}", fix) from error
