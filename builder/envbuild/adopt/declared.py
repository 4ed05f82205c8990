"""What a repository says that it needs."""

import re
import sys
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild import catalog
from envbuild.catalog import distributions
from envbuild.errors import BadValueError
from envbuild.findings import Finding, Severity
from envbuild.profile import values

_LINUX = {
    "sys_platform": "linux",
    "platform_system": "Linux",
    "platform_machine": "x86_64",
    "os_name": "posix",
    "extra": "",
}


@dataclass(frozen=True)
class Line:
    text: str
    place: str

    @property
    def requirement(self) -> Requirement:
        return Requirement(self.text)

    @property
    def name(self) -> str:
        return canonicalize_name(self.requirement.name)

    @property
    def is_for_linux(self) -> bool:
        return any(map(self.applies, catalog.cuda().pythons))

    def applies(self, python: str) -> bool:
        """In an image with this Python."""
        marker, versions = (
            self.requirement.marker,
            {"python_version": python, "python_full_version": f"{python}.9"},
        )
        try:
            return not marker or marker.evaluate(_LINUX | versions)
        except (UndefinedComparison, UndefinedEnvironmentName):
            return True


@dataclass
class Declared:
    packages: list[Line] = field(default_factory=list)
    constraints: list[Line] = field(default_factory=list)
    conda: list[Line] = field(default_factory=list)
    # Programs that were asked of PyPI.
    programs: list[Line] = field(default_factory=list)
    # Versions, and for Python also ranges, most trusted first.
    python: list[Line] = field(default_factory=list)
    cuda: list[Line] = field(default_factory=list)
    # Requirements files that have been read, and whether as constraints.
    included: set[tuple[Path, bool]] = field(default_factory=set)
    notes: list[Finding] = field(default_factory=list)

    def add(self, text: str, place: str, is_constraint: bool = False) -> None:
        """One requirement in pip's syntax, unless it has no place in an image."""
        name, _, location = (part.strip() for part in text.partition(" @ "))
        if location.startswith("file:"):
            self.changed(place, name, "its file:// path was on the author's machine, so it is not pinned")
            text = name
        elif text.startswith((".", "/", "file:")):
            is_itself = text.partition("[")[0].rstrip("/") == "."
            why = "the repository is in /src, on Python's path" if is_itself else "it is a local path"
            return self.dropped(place, text, why, "" if is_itself else "Install it with a `setup` command.")
        try:
            # pip takes any fragment after a URL, and old files use the git:// protocol that hosts have closed.
            line = Line(values.requirement(_modern(text)), place)
        except BadValueError as error:
            return self.dropped(place, "a line", error.problem, error.fix)
        table = distributions.repositories()
        if not line.is_for_linux:
            self.dropped(place, line.name, "its marker is for another platform or an old Python")
        elif line.name in sys.stdlib_module_names and not line.requirement.specifier:
            self.dropped(place, line.name, "it is part of Python")
        elif distributions.named(line.name).built_against_torch:
            fix = f"Set `compilers: true`, and add to `setup`: pip install --no-build-isolation --no-deps '{line.text}'"
            self.dropped(place, line.name, "it is compiled against the installed torch", fix)
        elif is_one_of(line.name, table.cuda):
            self.dropped(place, line.name, "the plan supplies CUDA")
        elif is_one_of(line.name, table.system):
            self.dropped(place, line.name, "it belongs to the author's system")
        elif distributions.named(line.name).means_program:
            self.programs.append(line)
            self.changed(place, line.name, "the program is installed, and not PyPI's package of that name")
        elif meant := distributions.misnamed_as(line.name):
            self.packages.append(Line(meant, place))
            self.changed(place, line.name, f"its name is {meant}")
        else:
            (self.constraints if is_constraint else self.packages).append(line)
        return None

    def dropped(self, place: str, what: str, why: str, fix: str = "") -> None:
        severity: Severity = "warning" if fix else "info"
        self.notes.append(Finding("line-dropped", severity, f"{place}: dropped {what}: {why}.", fix))

    def changed(self, place: str, what: str, why: str) -> None:
        self.notes.append(Finding("line-changed", "info", f"{place}: changed {what}: {why}."))


def _modern(text: str) -> str:
    text = text.replace("git+git://", "git+https://")
    text = f"git+https://{text[6:]}" if text.startswith("git://") else text
    text = re.sub(r"git\+(git@[\w.-]+):", r"git+ssh://\1/", text)
    address, _, fragment = text.partition("#")
    return text if "=" in fragment else address


def is_one_of(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
