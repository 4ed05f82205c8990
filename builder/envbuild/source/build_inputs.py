"""Tells whether a local source has changed in something that its setup commands or extensions were made from."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from envbuild.profile.schema import Profile
from envbuild.source.entries import Entry
from envbuild.source.own_outputs import OWN_NAMES
from envbuild.source.snapshot import listing


@dataclass(frozen=True)
class BuildInputs:
    """What a build opened under /src, as the image's `record_reads.py` saw it."""

    files: frozenset[PurePosixPath]
    # The folders that it listed.
    folders: frozenset[PurePosixPath]
    # The file names in the setup commands, which may test for a file without opening it.
    named: frozenset[str]

    @classmethod
    def of(cls, files: list[str], folders: list[str], profile: Profile) -> "BuildInputs":
        words = re.findall(r"[\w./-]+", " ".join(profile.setup))
        return cls(
            frozenset(map(PurePosixPath, files)),
            frozenset(map(PurePosixPath, folders)),
            frozenset(PurePosixPath(word).name for word in words),
        )

    def would_miss(self, removed: PurePosixPath) -> bool:
        return removed in self.files or removed.parent in self.folders or removed.name in self.named

    def would_read(self, added: PurePosixPath, known_folder: PurePosixPath) -> bool:
        """Tell whether a new file matters. `known_folder` is the nearest above it that the build had.

        Python lists every folder on its path, so a training's outputs often land in a listed folder. They
        count only if the build opened files of their kind, or took nothing but the names from that folder.
        """
        if added.name in self.named:
            return True
        if known_folder not in self.folders:
            return False
        opened_there = any(file.parent == known_folder for file in self.files)
        return not opened_there or any(file.suffix == added.suffix for file in self.files)


def local_entries(profile: Profile) -> dict[PurePosixPath, Entry]:
    """List the local sources as they are now, by path under /src, without reading them."""
    return {
        PurePosixPath(source.into, name): entry
        for source in profile.source
        if source.path
        for name, entry in listing(source.path, source.include, [*OWN_NAMES, *source.exclude]).items()
    }
