"""The contents of a project's lock, in one form for all the tools that write one."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from packaging.markers import Marker
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from envbuild.core.errors import InputError
from envbuild.core.platforms import Platform
from envbuild.core.versions import minor, v

# A lock may hold other versions for each Python, so it is read for all of these.
PYTHONS = tuple(f"3.{number}" for number in range(7, 20))


@dataclass(frozen=True)
class Selection:
    """The part of a lock to install."""

    platform: Platform
    groups: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    # False leaves out the groups that the lock's tool installs unasked, such as `dev`.
    default_groups: bool = True

    def environment(self, python: str) -> dict[str, str]:
        """Return the values of markers. An image has a late patch release of its Python."""
        return self.platform.marker_environment(f"{python}.99")


@dataclass(frozen=True)
class LockedPackage:
    """A Python package comes from PyPI, unless `index`, `url`, `folder` or `conda` names another place."""

    name: str
    version: str | None = None
    pythons: tuple[str, ...] = PYTHONS
    index: str | None = None
    is_flat: bool = False
    # A `git+` URL with its commit, or the URL of a wheel or an archive.
    url: str | None = None
    # The project itself or another local package, relative to the lock's folder.
    folder: str | None = None
    # The spec of its exact build on conda-forge.
    conda: str | None = None

    @property
    def requirement(self) -> str:
        if self.url:
            return f"{self.name} @ {self.url}"
        return f"{self.name}=={self.version}" if self.version else self.name


@dataclass(frozen=True)
class ProjectLock:
    packages: list[LockedPackage]
    # The minor versions of Python that the lock is for.
    pythons: tuple[str, ...] = PYTHONS
    # The packages whose requirements the project overrides or excludes.
    overridden: list[str] = field(default_factory=list)
    # The versions of all its packages, also of those in groups and extras that were not selected.
    versions: dict[str, str] = field(default_factory=dict)
    # Exact specs of the conda packages that are not Python packages, and of Python itself.
    conda: list[str] = field(default_factory=list)
    conda_python: list[str] = field(default_factory=list)
    # The versions of the conda packages that can come from neither conda-forge nor PyPI.
    unavailable: dict[str, str] = field(default_factory=dict)
    # The version of CUDA in a conda environment.
    cuda: str | None = None

    def for_python(self, python: str) -> dict[str, LockedPackage]:
        """Return the packages by name. A Python that the lock does not cover gets those of the nearest one."""
        nearest = min(self.pythons, key=lambda covered: abs(v(covered).minor - v(python).minor))
        return {package.name: package for package in self.packages if nearest in package.pythons}

    def versions_for(self, python: str) -> dict[str, str]:
        return {name: package.version for name, package in self.for_python(python).items() if package.version}

    def cuda_version(self, python: str, framework: str) -> str | None:
        """Return the CUDA that the project runs with, from the framework's build or from CUDA's own packages."""
        packages = self.for_python(python)
        version = packages[framework].version if framework in packages else None
        if build := re.search(r"\+cu(\d\d)(\d)", version or ""):
            return f"{build[1]}.{build[2]}"
        runtimes = (package for name, package in packages.items() if name.startswith("nvidia-cuda-runtime"))
        return next((minor(package.version) for package in runtimes if package.version), self.cuda)


def pythons_allowed_by(specifier: SpecifierSet | str | None) -> tuple[str, ...]:
    """Return the minor versions of which the specifier allows some release."""
    allowed = SpecifierSet(str(specifier or ""))
    return tuple(python for python in PYTHONS if not allowed.is_disjoint(SpecifierSet(f"=={python}.*")))


@cache
def pythons_with(marker: str, selection: Selection) -> tuple[str, ...]:
    """Return the Pythons with which a marker holds on the selected platform."""
    if not marker.strip():
        return PYTHONS
    parsed = Marker(marker)
    return tuple(python for python in PYTHONS if parsed.evaluate(selection.environment(python)))


def git_url(repository: str, commit: str, subdirectory: str | None = None) -> str:
    # A requirement cannot hold the short form of an SSH address.
    address = re.sub(r"^([\w.-]+@[\w.-]+):", r"ssh://\1/", repository.removeprefix("git+"))
    return f"git+{address}@{commit}" + (f"#subdirectory={subdirectory}" if subdirectory else "")


def require_known(path: Path, kind: str, wanted: Iterable[str], known: Collection[str]) -> None:
    """Refuse a group or an extra that the project does not have."""
    for name in wanted:
        if canonicalize_name(name) not in map(canonicalize_name, known):
            fix = f"Choose from: {', '.join(sorted(known))}." if known else "It has none, so leave that out."
            raise InputError(f"{path} has no {kind} named '{name}'", fix)
