"""Reads pixi.lock, with py-rattler. A pixi environment is selected like a dependency group.

A conda package keeps its exact build if conda-forge has it. But envbuild installs the framework and CUDA itself, so a
package that depends on conda's copy of either is taken from PyPI instead, at the same version.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import rattler
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version
from rattler.exceptions import ParseCondaLockError

from envbuild.catalog import distributions
from envbuild.core.errors import InputError
from envbuild.core.versions import minor
from envbuild.profile.project_lock.files import located
from envbuild.profile.project_lock.model import LockedPackage, ProjectLock, Selection, git_url, require_known

_FRAMEWORKS_AND_CUDA = re.compile(
    r"__cuda|cuda-version|cudatoolkit|pytorch(-cuda|-mutex)?|libtorch|jaxlib|tensorflow-base|libtensorflow\w*"
)
_PYTHON_ITSELF = ("python", "python_abi", "cpython", "python-gil")


@dataclass(frozen=True)
class _CondaPackage:
    name: str
    version: str
    spec: str
    depends: frozenset[str]
    is_on_conda_forge: bool

    @classmethod
    def of(cls, record: rattler.RepoDataRecord) -> "_CondaPackage":
        name = record.name.normalized
        depends = frozenset(re.split(r"[^\w.-]", spec)[0] for spec in record.depends)
        spec = f"{name} =={record.version} {record.build}"
        return cls(name, str(record.version), spec, depends, "/conda-forge/" in record.url)


def read(path: Path, text: str, selection: Selection) -> ProjectLock:
    environment, platform = _environment(path, selection)
    records = environment.conda_repodata_records_for_platform(platform) or []
    conda = {package.name: package for package in map(_CondaPackage.of, records)}
    if "python" not in conda:
        raise InputError(
            f"{path} has no Python in this environment", "Choose another pixi environment with --group."
        )
    replaced = _not_installed_from_conda(conda.values())
    on_pypi = _pypi_names(text)
    lock = ProjectLock([], (minor(conda["python"].version),), cuda=_cuda_version(conda))
    packages: dict[str, LockedPackage] = {}
    for package in conda.values():
        specs = [] if package.name in replaced else [package.spec]
        name = on_pypi.get(package.name) or distributions.from_conda_name(package.name) or package.name
        name = canonicalize_name(name)
        is_identified = package.name in on_pypi or name in distributions.known()
        if package.name in _PYTHON_ITSELF:
            lock.conda_python.extend(specs)
        elif "python" not in package.depends:
            lock.conda.extend(specs)
        elif is_identified and name not in packages:
            packages[name] = LockedPackage(name, _pypi_version(name, package), conda=next(iter(specs), None))
        elif specs:
            lock.conda_python.extend(specs)
        elif not is_identified:
            lock.unavailable[package.name] = package.version
    for wheel in environment.pypi_packages_for_platform(platform) or []:
        packages[canonicalize_name(wheel.name)] = _from_pypi(wheel)
    return replace(lock, packages=list(packages.values()))


def records_of(path: Path, selection: Selection, specs: list[str]) -> list[rattler.RepoDataRecord]:
    """Return the lock's own records for these specs. The channel may have removed or changed them since."""
    environment, platform = _environment(path, selection)
    records = environment.conda_repodata_records_for_platform(platform) or []
    return [record for record in records if _CondaPackage.of(record).spec in specs]


def _environment(path: Path, selection: Selection) -> tuple[rattler.Environment, rattler.LockPlatform]:
    try:
        environments = dict(rattler.LockFile.from_path(path).environments())
    except ParseCondaLockError as error:
        raise ValueError(str(error)) from error
    name, *others = selection.groups or ["default"]
    require_known(path, "extra", selection.extras, ())
    require_known(path, "environment", [name], environments.keys())
    if others:
        raise InputError(
            f"{path}: pixi's environments cannot be combined", "Give only one pixi environment as the group."
        )
    subdir = selection.platform.conda_subdir
    for platform in environments[name].platforms():
        if str(platform.subdir) == subdir:
            return environments[name], platform
    fix = f"Run `pixi workspace platform add {subdir}`, or choose another platform or group."
    raise InputError(f"{path} has no packages for {subdir} in the environment '{name}'", fix)


def _not_installed_from_conda(packages: Iterable[_CondaPackage]) -> set[str]:
    """Return the framework, CUDA and non-conda-forge packages, and every package that depends on them."""
    remaining = list(packages)
    names = {package.name for package in remaining if not package.is_on_conda_forge} | {"__cuda"}
    names |= {package.name for package in remaining if _FRAMEWORKS_AND_CUDA.fullmatch(package.name)}
    while dependents := {package.name for package in remaining if package.depends & names} - names:
        names |= dependents
    return names


def _pypi_names(text: str) -> dict[str, str]:
    """Return the names on PyPI that the lock records for conda packages. py-rattler does not expose them."""
    names = {}
    for entry in re.split(r"(?m)^- ", text):
        file = re.search(r"/([\w.-]+)-[^-/\s]+-[^-/\s]+\.(?:conda|tar\.bz2)\n", entry)
        purl = re.search(r"- pkg:pypi/([\w.-]+)", entry)
        if file and purl:
            names[file[1]] = purl[1]
    return names


def _pypi_version(name: str, package: _CondaPackage) -> str | None:
    try:
        return None if distributions.named(name).conda_versions_differ else str(Version(package.version))
    except InvalidVersion:
        return None


def _cuda_version(conda: dict[str, _CondaPackage]) -> str | None:
    names = distributions.repositories().cuda_toolkits
    return next((minor(conda[name].version) for name in names if name in conda), None)


def _from_pypi(wheel: rattler.PypiLockedPackage) -> LockedPackage:
    # A local project may have no version but the one that its build computes.
    version = None if wheel.version == "<dynamic>" else wheel.version
    package = LockedPackage(canonicalize_name(wheel.name), version)
    location = wheel.location.removeprefix("direct+")
    if location.startswith("git+"):
        parts = urlsplit(location)
        repository = parts._replace(path=parts.path.partition("@")[0], query="", fragment="").geturl()
        subdirectory = parse_qs(parts.query).get("subdirectory", [None])[0]
        commit = parts.fragment or parts.path.partition("@")[2]
        return replace(package, url=git_url(repository, commit, subdirectory))
    return located(package, location) if "://" in location else replace(package, folder=location or ".")
