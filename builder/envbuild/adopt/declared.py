"""Collects the requirements that one of a repository's files declares."""

import datetime
import posixpath
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from envbuild.adopt.notes import Notes
from envbuild.catalog import distributions
from envbuild.core.errors import BadValueError
from envbuild.core.platforms import Platform
from envbuild.machine.urls import redacted
from envbuild.profile import values
from envbuild.profile.requirements_file import Statement
from envbuild.usercode.lines import Hint, Line, PackageIndex, Place, is_one_of

_GITHUB_ARCHIVE = re.compile(
    r"(?<!\+)(https://github\.com/[\w.-]+/[\w.-]+)/archive/(?:refs/(?:heads|tags)/)?([\w./-]+)\.(?:zip|tar\.gz)"
)


@dataclass(frozen=True)
class LocalPackage:
    """A folder of the repository that is to be installed."""

    folder: Path
    place: Place
    extras: tuple[str, ...] = ()


@dataclass
class Declared:
    # Lines whose markers rule out this platform are dropped.
    platform: Platform
    packages: list[Line] = field(default_factory=list)
    constraints: list[Line] = field(default_factory=list)
    overrides: list[Line] = field(default_factory=list)
    # The last date whose releases the file allows.
    last_date: datetime.date | None = None
    extras: dict[str, list[Line]] = field(default_factory=dict)
    local: list[LocalPackage] = field(default_factory=list)
    # The indexes that are searched for all packages.
    indexes: list[PackageIndex] = field(default_factory=list)
    # Conda packages that the catalog does not know. PyPI's project of that name may be unrelated.
    unknown_conda: list[Line] = field(default_factory=list)
    conda: list[str] = field(default_factory=list)
    # Requirements such as ffmpeg, by which the author meant a program rather than PyPI's package.
    programs: list[str] = field(default_factory=list)
    # Versions, and for Python also ranges, most trusted first.
    python: list[Hint] = field(default_factory=list)
    cuda: list[Hint] = field(default_factory=list)
    # The distribution that the file itself describes.
    project_name: str | None = None
    notes: Notes = field(default_factory=Notes)

    def take(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            place = Place(statement.file, statement.number)
            text = statement.text
            if statement.error:
                self.notes.dropped(place, redacted(text), statement.error.problem, statement.error.fix)
            elif statement.kind == "local-path":
                self.add_local(text, place)
            elif statement.kind == "framework-index":
                self.note_cuda(text, place)
            elif statement.kind == "index":
                index = PackageIndex(text, place, statement.is_find_links, statement.replaces_pypi)
                self.indexes.append(index)
            elif statement.kind == "option":
                self.notes.dropped(place, text, "envbuild does not use this pip option")
            else:
                self.add(text, place, self.constraints if statement.kind == "constraint" else self.packages)

    def apply_indexes(self) -> None:
        """Copy the file's indexes to its lines, which may later join another file's. Call this after reading."""
        searched = tuple(self.indexes)
        for lines in (self.packages, *self.extras.values()):
            lines[:] = [line if line.is_from_conda else replace(line, searched=searched) for line in lines]

    def note_cuda(self, text: str, place: Place) -> None:
        """Take the CUDA version from the URL of one of PyTorch's indexes."""
        if match := re.search(r"whl/cu(\d\d)(\d)\b", text):
            self.cuda.append(Hint(f"{match[1]}.{match[2]}", place))

    def add_local(self, text: str, place: Place) -> None:
        written, _, extras = text.removeprefix("file:").partition("[")
        folder = Path(posixpath.normpath(place.file.parent / written))
        if ".." in folder.parts or folder.is_absolute() or written.startswith("~"):
            self.notes.dropped(place, text, "it is outside the repository", "Add that folder to `source`.")
        else:
            self.local.append(LocalPackage(folder, place, tuple(re.findall(r"[\w-]+", extras))))

    def add(
        self,
        text: str,
        place: Place,
        target: list[Line] | None = None,
        is_from_conda: bool = False,
        index: PackageIndex | None = None,
    ) -> None:
        """Add a requirement in pip's syntax to `target` or else `packages`, unless an image has no use for it."""
        name, _, location = (part.strip() for part in text.partition(" @ "))
        if location.startswith("file:"):
            self.notes.changed(place, name, "its file:// path is on the author's machine, so it is unpinned")
            text = name
        try:
            line = Line(values.requirement(_with_usable_url(text)), place, is_from_conda, index=index)
        except BadValueError as error:
            self.notes.dropped(place, "a line", error.problem, error.fix)
            return
        table = distributions.repositories()
        if not line.is_for(self.platform):
            self.notes.dropped(place, line.name, "it is only for another platform or an old Python")
        elif line.name in sys.stdlib_module_names:
            self.notes.dropped(place, line.name, "it is part of Python's standard library")
        elif is_one_of(line.name, table.cuda):
            self.notes.dropped(place, line.name, "envbuild installs the CUDA libraries itself")
        elif is_one_of(line.name, table.system):
            self.notes.dropped(place, line.name, "it is part of the author's operating system or installer")
        elif distributions.named(line.name).means_program:
            self.programs.append(line.name)
            self.notes.changed(place, line.name, "the program is installed, not PyPI's package of that name")
        else:
            (self.packages if target is None else target).append(self._with_pypi_name(line))

    def _with_pypi_name(self, line: Line) -> Line:
        name = distributions.misnamed_as(line.name)
        if name is None:
            return line
        self.notes.changed(line.place, f"{line.name} to {name}", "that is the package's name on PyPI")
        requirement = line.requirement
        requirement.name = name
        # The version of a placeholder such as sklearn says nothing about the real package's.
        return replace(line, text=str(requirement) if requirement.url or name in values.FRAMEWORKS else name)


def _with_usable_url(text: str) -> str:
    """Rewrite git:// URLs, which hosts no longer serve, and GitHub's archives, whose hashes can change."""
    text = re.sub(r"(?:git\+)?git://", "git+https://", text)
    text = re.sub(r"git\+(git@[\w.-]+):", r"git+ssh://\1/", text)
    text = re.sub(r"git\+ssh://git@github\.com/", "git+https://github.com/", text)
    text = _GITHUB_ARCHIVE.sub(r"git+\1@\2", text)
    if " @ " in text:
        text = re.sub(r"egg=[\w.-]+&?", "", text).rstrip("#&")
    # Remove a fragment that sets no option, which pip would have ignored.
    address, _, fragment = text.partition("#")
    return text if "=" in fragment else address
