"""Decides whether a change to the local source affects the setup commands or the compiled extensions."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from envbuild.machine.files import MAX_TEXT_BYTES
from envbuild.profile.schema import Profile
from envbuild.source.entries import Entry, first_bytes
from envbuild.source.folders import LocalFolders
from envbuild.source.own_outputs import OWN_NAMES
from envbuild.source.snapshot import listing

_SCRIPT_SUFFIXES = ("", ".py", ".sh", ".mk", ".cmake", ".in")
_LISTS_A_FOLDER = re.compile(
    r"\*\.\w|[ /]\*(\s|$)|\b(r?i?glob|listdir|iterdir|scandir|walk|wildcard|find|ls|cp|tar)\b"
)


@dataclass(frozen=True)
class BuildInputs:
    """The files and folders that a build opened under /src, as the image's `record_reads.py` saw them."""

    files: frozenset[PurePosixPath]
    # The folders whose contents the build listed.
    folders: frozenset[PurePosixPath]
    # The file names mentioned in the build's commands and scripts. The build can test for a file without opening it.
    named: frozenset[str]

    @classmethod
    def of(cls, files: list[str], folders: list[str], profile: Profile) -> "BuildInputs":
        opened = frozenset(map(PurePosixPath, files))
        local = LocalFolders.of(profile)
        scripts = (local.file(name) for name in opened if name.suffix in _SCRIPT_SUFFIXES)
        texts = [first_bytes(path, MAX_TEXT_BYTES).decode(errors="replace") for path in scripts if path]
        text = "\n".join([*profile.setup, *texts])
        listed = frozenset(map(PurePosixPath, folders))
        if not _LISTS_A_FOLDER.search(text):
            # Ignore the folders that Python listed only for imports, because training often writes its outputs there.
            listed -= {PurePosixPath(), *(name.parent for name in opened if name.suffix == ".py")}
        return cls(opened, listed, frozenset(re.findall(r"[\w.-]+", text)))

    def depends_on(self, name: PurePosixPath) -> bool:
        """Tell whether an edit to a file could change what the build makes."""
        if name in self.files:
            return True
        # A Python module matters only if it was opened. Modules are also what the user edits most.
        return name.suffix != ".py" and (name.name in self.named or self._listed_without_reading(name.parent))

    def would_notice(self, name: PurePosixPath, known_folder: PurePosixPath) -> bool:
        """Tell whether adding or deleting a file matters. `known_folder` is its nearest parent that the build had."""
        is_named = name.name in self.named or (name.suffix == ".py" and name.stem in self.named)
        if is_named or name in self.files or self._listed_without_reading(known_folder):
            return True
        return known_folder in self.folders and any(file.suffix == name.suffix for file in self.files)

    def _listed_without_reading(self, folder: PurePosixPath) -> bool:
        return folder in self.folders and folder not in self._folders_read

    @cached_property
    def _folders_read(self) -> set[PurePosixPath]:
        return {file.parent for file in self.files}


def local_entries(profile: Profile) -> dict[PurePosixPath, Entry]:
    """List the local sources as they are now, by path under /src, without reading them."""
    return {
        PurePosixPath(source.into, name): entry
        for source in profile.source
        if source.path
        for name, entry in listing(source.path, source.include, [*OWN_NAMES, *source.exclude]).items()
    }
