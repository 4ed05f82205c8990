"""Requirements, versions and indexes that a repository names, each with its file and line."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild import catalog
from envbuild.core.platforms import Platform
from envbuild.plan.request import exact_pin


@dataclass(frozen=True)
class Place:
    file: Path
    number: int

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"

    @classmethod
    def of_words(cls, file: Path, text: str, words: str) -> "Place":
        """Return the first line of `text` that contains `words`, for formats whose parsers keep no positions."""
        return cls(file, text.count("\n", 0, max(text.find(words), 0) + 1) + 1)


@dataclass(frozen=True)
class Hint:
    """A version, or a range of them, and where it comes from."""

    value: str
    origin: Place | str


@dataclass(frozen=True)
class PackageIndex:
    """An index or a page of links, as the repository wrote it. Its URL may hold a secret."""

    url: str = field(repr=False)
    place: Place = field(compare=False)
    is_flat: bool = False
    # True if it is searched instead of PyPI, rather than in addition to it.
    replaces_pypi: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Line:
    """A requirement in pip's syntax."""

    text: str
    place: Place
    is_from_conda: bool = False
    # The reason for adding it to the profile, if the dependency file does not list it.
    why: str = ""
    # The index that the repository names for this package, and the indexes that apply to its whole file.
    index: PackageIndex | None = None
    searched: tuple[PackageIndex, ...] = ()

    @property
    def requirement(self) -> Requirement:
        return Requirement(self.text)

    @cached_property
    def name(self) -> str:
        return canonicalize_name(self.requirement.name)

    @cached_property
    def pin(self) -> str | None:
        """Return the exact version, without a build such as +cu113."""
        pin = exact_pin(self.requirement.specifier)
        return pin.partition("+")[0] if pin else None

    def is_for(self, platform: Platform) -> bool:
        """Return whether its marker holds on the platform, with any Python that an image can have."""
        return any(self.applies(python, platform) for python in catalog.cuda().pythons)

    def applies(self, python: str, platform: Platform) -> bool:
        """Return whether its marker holds in an image with a late release of this minor version of Python."""
        marker = self.requirement.marker
        try:
            return not marker or marker.evaluate(platform.marker_environment(f"{python}.9"))
        except (UndefinedComparison, UndefinedEnvironmentName):
            return True


def is_one_of(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
