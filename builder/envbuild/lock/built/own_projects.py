"""Finds the projects in a profile's source that are installed as editable packages."""

import posixpath
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from envbuild.core.digests import digest
from envbuild.lock.built.project_metadata import ProjectMetadata
from envbuild.profile.project_lock.model import LockedPackage
from envbuild.profile.project_lock.of_profile import read_for
from envbuild.profile.schema import Profile
from envbuild.source.folders import LocalFolders


@dataclass(frozen=True)
class OwnProjects:
    profile: Profile
    folders: LocalFolders

    def path_of(self, package: LockedPackage) -> str | None:
        """Return the folder under /src of a local package in the project's lock, or None if no source holds it."""
        entry = self.profile.project_lock
        if entry is None or package.folder is None:
            return None
        if entry.path is None:
            path = posixpath.normpath(PurePosixPath(entry.in_checkout or "").parent / package.folder)
            return None if path.startswith(("..", "/")) else path
        real = (entry.path.parent / package.folder).resolve()
        places = self.folders.places
        return next(
            (str(into / real.relative_to(root)) for into, root in places if real.is_relative_to(root)), None
        )

    def metadata(self, path: str) -> ProjectMetadata | None:
        folders: list[Path] = self.folders.behind(PurePosixPath(path))
        metadata = ProjectMetadata(folders[-1]) if folders else None
        return metadata if metadata and metadata.name else None

    def installable(self, locked: list[LockedPackage]) -> dict[str, ProjectMetadata]:
        """Return the projects under `editable` and the local packages of the project's lock, by folder in /src."""
        compiled = {extension.path for extension in self.profile.extensions}
        paths = dict.fromkeys([*self.profile.editable, *filter(None, map(self.path_of, locked))])
        projects = {path: self.metadata(path) for path in paths if path not in compiled}
        return {
            path: metadata
            for path, metadata in projects.items()
            if metadata and (path in self.profile.editable or not metadata.is_compiled)
        }


def editable_digests(profile: Profile) -> list[str]:
    """Return a digest of the metadata of the editable packages that are in local sources."""
    entry = profile.project_lock
    if not (entry or profile.editable):
        return []
    locked = read_for(profile, entry.path).packages if entry and entry.path else []
    projects = OwnProjects(profile, LocalFolders.of(profile)).installable(locked)
    described = {
        path: [project.name, project.version, project.entry_points, project.roots]
        for path, project in projects.items()
    }
    return [digest([profile.editable, described])]
