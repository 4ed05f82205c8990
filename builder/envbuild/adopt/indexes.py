"""Assigns packages to the indexes that the repository names, so that no private name is looked for on PyPI."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from packaging.utils import canonicalize_name

from envbuild.adopt.dependency_files import Dependencies
from envbuild.adopt.notes import some_of
from envbuild.catalog import distributions
from envbuild.core.findings import Finding
from envbuild.lock.public_indexes import is_pypi
from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX
from envbuild.machine.urls import has_token, without_login
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import exact_pin
from envbuild.profile.secrets import secret_in_url
from envbuild.profile.write import Commented
from envbuild.usercode.lines import Line, PackageIndex
from envbuild.usercode.tree import Tree

# Public pages of builds for one framework and CUDA version. The lock finds or compiles the right builds.
_VENDORS = re.compile(
    r"(?:.*\.)?(?:pytorch\.org|pyg\.org|pytorch-geometric\.com|openmmlab\.com|dgl\.ai|nvidia\.com"
    r"|fbaipublicfiles\.com)/.*|storage\.googleapis\.com/(?:jax|libtpu)-.*"
)


@dataclass
class IndexEntries:
    # The entries of `indexes`.
    entries: list[Commented] = field(default_factory=list)
    # Packages whose index cannot be written down. They are excluded, so that nothing takes them from PyPI.
    excluded: list[Commented] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def assign_indexes(
    lines: list[Line], dependencies: Dependencies, in_guides: list[PackageIndex], tree: Tree
) -> IndexEntries:
    """Return the index of each package that is not from PyPI.

    `in_guides` lists the indexes that the README gives for the whole dependency file.
    """
    groups: dict[PackageIndex, list[str]] = {}
    guessed = set()
    for line in lines:
        index = line.index or _likely_index(line, in_guides, tree)
        if index and not line.requirement.url and _needs_entry(line.name, index):
            groups.setdefault(index, []).append(line.name)
            if not line.index:
                guessed.add(index)
    result = IndexEntries()
    for index, names in groups.items():
        _add(result, index, names, is_guess=index in guessed)
    for index in dict.fromkeys(dependencies.declared.indexes):
        if index not in groups and not _is_built_in(index):
            message = f"{index.place}: dropped a package index, since no package is known to come from it."
            fix = "If it has packages that PyPI lacks, name it and them under `indexes`."
            result.findings.append(Finding("line-dropped", "warning", message, fix))
    for line in dependencies.declared.packages:
        if line.index and _is_private(line.index) and _comes_with_a_framework(line.name):
            message = (
                f"{line.place}: ignored the index of {line.name}, as envbuild picks its build for the GPU."
            )
            fix = "To install that index's build instead, name it under `indexes`."
            result.findings.append(Finding("line-changed", "warning", message, fix))
    return result


def _likely_index(line: Line, in_guides: list[PackageIndex], tree: Tree) -> PackageIndex | None:
    """Choose among the indexes that an installer would search. If in doubt, prefer a private one to PyPI."""
    pin = exact_pin(line.requirement.specifier) or ""
    is_public = line.name in distributions.known() and "+" not in pin
    searched = [*line.searched, *(() if line.why or line.is_from_conda else in_guides)]
    for index in sorted(filter(_is_private, searched), key=lambda index: index.replaces_pypi):
        if index.is_flat and not re.match(r"https?:|\$", index.url):
            if line.name in _packages_in(index, tree):
                return index
        elif not is_public or (index.replaces_pypi and _usable_url(index)):
            return index
    return None


def _packages_in(index: PackageIndex, tree: Tree) -> set[str]:
    """Return the names of the wheels and archives in one of the repository's folders."""
    folder = Path(index.url.removeprefix("file:"))
    files = (path for path in tree.files if path.parent in (folder, index.place.file.parent / folder))
    return {canonicalize_name(re.split(r"-\d", path.name)[0]) for path in files}


def _needs_entry(name: str, index: PackageIndex) -> bool:
    if name not in distributions.known():
        return not _is_built_in(index)
    return _is_private(index) and not _comes_with_a_framework(name)


def _comes_with_a_framework(name: str) -> bool:
    """Return whether the plan chooses this package's build, to suit the target's GPU and driver."""
    return any(
        name in (framework.name, framework.binary_package, *framework.table.companions)
        for framework in FRAMEWORKS.values()
    )


def _host_and_path(index: PackageIndex) -> tuple[str, str]:
    host, _, path = without_login(index.url).partition("://")[2].partition("/")
    return host.lower(), path


def _is_built_in(index: PackageIndex) -> bool:
    """Return whether envbuild uses this index without an entry in the profile."""
    return is_pypi(index.url) or index.url.startswith((JAX_INDEX, TORCH_INDEX))


def _is_private(index: PackageIndex) -> bool:
    return not is_pypi(index.url) and not _VENDORS.fullmatch("/".join(_host_and_path(index)))


def _usable_url(index: PackageIndex) -> str | None:
    """Return its URL without a login or a token, unless that leaves no address."""
    url = without_login(index.url)
    if has_token(url):
        url = url.partition("?")[0]
    is_address = re.fullmatch(r"https?://[!-~]+", url) and not re.search(r"[${}<>\[\]]", url)
    return url if is_address and not secret_in_url(url, is_index=True) else None


def _add(result: IndexEntries, index: PackageIndex, names: list[str], is_guess: bool) -> None:
    url = _usable_url(index)
    if url is None:
        result.excluded += [Commented(name, f"needs the index at {index.place}") for name in names]
        message = (
            f"{index.place}: excluded {some_of(names)}, because their index is not a plain URL without secrets "
            "or variables, and PyPI may have unrelated projects of those names."
        )
        fix = "Move them from `exclude` to `indexes`, and put any token in ~/.netrc as the host's password."
        result.findings.append(Finding("line-dropped", "warning", message, fix))
        return
    entry = {"find_links" if index.is_flat else "url": url, "packages": names}
    result.entries.append(Commented(entry, f"from {index.place}"))
    if url != index.url:
        message = f"{index.place}: the index's login was left out of the profile."
        result.findings.append(Finding("login-needed", "warning", message, "Put it in ~/.netrc."))
    if is_guess:
        message = f"{index.place} does not say which packages are on its index, so envbuild assumed {some_of(names)}."
        fix = "Under `indexes`, remove those that come from PyPI, and add any private ones that they need."
        result.findings.append(Finding("line-changed", "warning", message, fix))
