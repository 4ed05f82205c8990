"""Tells whether a local source has changed in something that its setup commands or extensions were made from."""

import contextlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from envbuild.machine.files import MAX_TEXT_BYTES
from envbuild.profile.schema import Profile
from envbuild.source.entries import Entry
from envbuild.source.folders import LocalFolders
from envbuild.source.own_outputs import OWN_NAMES
from envbuild.source.snapshot import listing

_SCRIPT_SUFFIXES = ("", ".py", ".sh", ".mk", ".cmake", ".in")
_LISTS_A_FOLDER = re.compile(
    r"\*\.\w|[ /]\*(\s|$)|\b(r?i?glob|listdir|iterdir|scandir|walk|wildcard|find|ls|cp|tar)\b"
)


@dataclass(frozen=True)
class BuildInputs:
    """What a build opened under /src, as the image's `record_reads.py` saw it."""

    files: frozenset[PurePosixPath]
    # The folders that it listed for their content.
    folders: frozenset[PurePosixPath]
    # The file names in its commands and scripts. Testing for a file, or asking its size, does not open it.
    named: frozenset[str]

    @classmethod
    def of(cls, files: list[str], folders: list[str], profile: Profile) -> "BuildInputs":
        opened = frozenset(map(PurePosixPath, files))
        local = LocalFolders.of(profile)
        scripts = (local.file(name) for name in opened if name.suffix in _SCRIPT_SUFFIXES)
        text = "\n".join([*profile.setup, *map(_script_text, filter(None, scripts))])
        listed = frozenset(map(PurePosixPath, folders))
        if not _LISTS_A_FOLDER.search(text):
            # Python lists the folders that it imports from, and a training's outputs often land in those.
            listed -= {PurePosixPath(), *(name.parent for name in opened if name.suffix == ".py")}
        return cls(opened, listed, frozenset(re.findall(r"[\w.-]+", text)))

    def depends_on(self, name: PurePosixPath) -> bool:
        """Tell whether an edit to a file could change what the build makes."""
        if name in self.files:
            return True
        # Python's modules are of no use unless they are opened, and they are what the user edits.
        return name.suffix != ".py" and (name.name in self.named or self._took_only_names_from(name.parent))

    def would_notice(self, name: PurePosixPath, known_folder: PurePosixPath) -> bool:
        """Tell whether a file's coming or going matters. `known_folder` is the nearest above it that the build had."""
        if (
            name in self.files
            or name.name in self.named
            or (name.suffix == ".py" and name.stem in self.named)
        ):
            return True
        is_of_a_kind_read = any(file.suffix == name.suffix for file in self.files)
        return self._took_only_names_from(known_folder) or (
            known_folder in self.folders and is_of_a_kind_read
        )

    def _took_only_names_from(self, folder: PurePosixPath) -> bool:
        return folder in self.folders and folder not in self._folders_read

    @cached_property
    def _folders_read(self) -> set[PurePosixPath]:
        return {file.parent for file in self.files}


def _script_text(path: Path) -> str:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(MAX_TEXT_BYTES).decode(errors="replace")
    return ""


def local_entries(profile: Profile) -> dict[PurePosixPath, Entry]:
    """List the local sources as they are now, by path under /src, without reading them."""
    return {
        PurePosixPath(source.into, name): entry
        for source in profile.source
        if source.path
        for name, entry in listing(source.path, source.include, [*OWN_NAMES, *source.exclude]).items()
    }
