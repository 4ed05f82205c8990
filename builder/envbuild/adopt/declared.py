"""What one of a repository's files says that it needs."""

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
    extras: dict[str, list[Line]] = field(default_factory=dict)
    local: list[LocalPackage] = field(default_factory=list)
    # The indexes that are searched for all packages.
    indexes: list[PackageIndex] = field(default_factory=list)
    # Conda packages that no record knows. PyPI's project of that name may be another one.
    unknown_conda: list[Line] = field(default_factory=list)
    conda: list[str] = field(default_factory=list)
    # Programs that were asked of PyPI.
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
                self.indexes.append(
                    PackageIndex(text, place, statement.is_find_links, statement.replaces_pypi)
                )
            elif statement.kind == "option":
                self.notes.dropped(place, text, "a lock has no such option")
            else:
                self.add(text, place, self.constraints if statement.kind == "constraint" else self.packages)

    def apply_indexes(self) -> None:
        """Note the file's indexes on its lines, which keep them when they join another file's. Call it last."""
        for lines in (self.packages, *self.extras.values()) if self.indexes else ():
            lines[:] = [
                line if line.is_from_conda else replace(line, searched=tuple(self.indexes)) for line in lines
            ]

    def note_cuda(self, text: str, place: Place) -> None:
        """Takes the CUDA version from the name of one of PyTorch's indexes."""
        if match := re.search(r"whl/cu(\d\d)(\d)\b", text):
            self.cuda.append(Hint(f"{match[1]}.{match[2]}", str(place)))

    def add_local(self, text: str, place: Place) -> None:
        written, _, extras = text.removeprefix("file:").partition("[")
        folder = Path(posixpath.normpath(place.file.parent / written))
        if ".." in folder.parts or folder.is_absolute() or written.startswith("~"):
            fix = "Add that folder to `source`."
            self.notes.dropped(place, text, "it is a path outside the repository", fix)
        else:
            self.local.append(LocalPackage(folder, place, tuple(re.findall(r"[\w-]+", extras))))

    def add(
        self,
        text: str,
        place: Place,
        into: list[Line] | None = None,
        is_from_conda: bool = False,
        index: PackageIndex | None = None,
    ) -> None:
        """Adds one requirement in pip's syntax, to `packages` by default, unless an image has no use for it."""
        name, _, location = (part.strip() for part in text.partition(" @ "))
        if location.startswith("file:"):
            self.notes.changed(
                place, name, "its file:// path was on the author's machine, so it is not pinned"
            )
            text = name
        try:
            line = Line(values.requirement(_with_usable_url(text)), place, is_from_conda, index=index)
        except BadValueError as error:
            self.notes.dropped(place, "a line", error.problem, error.fix)
            return
        if why := _why_unwanted(line, self.platform):
            self.notes.dropped(place, line.name, why)
        elif distributions.named(line.name).means_program:
            self.programs.append(line.name)
            self.notes.changed(
                place, line.name, "the program is installed, and not PyPI's package of that name"
            )
        else:
            (self.packages if into is None else into).append(self._rightly_named(line))

    def _rightly_named(self, line: Line) -> Line:
        name = distributions.misnamed_as(line.name)
        if name is None:
            return line
        self.notes.changed(line.place, f"{line.name} to {name}", "the distribution has another name")
        requirement = line.requirement
        requirement.name = name
        # The version of a placeholder such as sklearn says nothing about the real one.
        return replace(line, text=str(requirement) if requirement.url or name in values.FRAMEWORKS else name)


def _why_unwanted(line: Line, platform: Platform) -> str | None:
    table = distributions.repositories()
    if not line.is_for(platform):
        return "its marker is for another platform or an old Python"
    if line.name in sys.stdlib_module_names:
        return "it is part of Python"
    if is_one_of(line.name, table.cuda):
        return "the plan supplies CUDA"
    if is_one_of(line.name, table.system):
        return "it belongs to the author's system"
    return None


def _with_usable_url(text: str) -> str:
    """Hosts have closed the git:// protocol, and the hash of an archive that GitHub makes can change."""
    text = re.sub(r"(?:git\+)?git://", "git+https://", text)
    text = re.sub(r"git\+(git@[\w.-]+):", r"git+ssh://\1/", text)
    text = re.sub(r"git\+ssh://git@github\.com/", "git+https://github.com/", text)
    text = _GITHUB_ARCHIVE.sub(r"git+\1@\2", text)
    if " @ " in text:
        text = re.sub(r"egg=[\w.-]+&?", "", text).rstrip("#&")
    # pip takes any fragment after a URL.
    address, _, fragment = text.partition("#")
    return text if "=" in fragment else address
