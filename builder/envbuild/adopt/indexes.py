"""Ties packages to the indexes that the repository names, so that no private name is looked for on PyPI."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from packaging.utils import canonicalize_name

from envbuild.adopt.dependency_files import Dependencies
from envbuild.adopt.named_indexes import pypi_url
from envbuild.adopt.notes import some_of
from envbuild.catalog import distributions
from envbuild.core.findings import Finding
from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX
from envbuild.machine.urls import has_token, without_login
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import exact_pin
from envbuild.profile.secrets import secret_in_url
from envbuild.profile.write import Commented
from envbuild.usercode.lines import Line, PackageIndex
from envbuild.usercode.tree import Tree

# Public copies of PyPI, and its older address. Which copy to use is a setting of the machine.
_MIRRORS = re.compile(
    r"(?:.*\.)?(?:python\.org|tsinghua\.edu\.cn|douban(?:io)?\.com)"
    r"|(?:.*\.)?mirrors?\.(?:.*\.edu\.cn|(?:aliyun|(?:cloud\.)?tencent|huaweicloud|baidu|163)\.com)"
)
# Public pages of builds for one framework and CUDA version. The lock finds or compiles the fitting builds.
_VENDORS = re.compile(
    r"(?:.*\.)?(?:pytorch\.org|pyg\.org|pytorch-geometric\.com|openmmlab\.com|dgl\.ai|nvidia\.com"
    r"|fbaipublicfiles\.com)/.*|storage\.googleapis\.com/(?:jax|libtpu)-.*"
)


@dataclass
class Ties:
    # The entries of `indexes`.
    entries: list[Commented] = field(default_factory=list)
    # Packages whose index cannot be written down. They are excluded, so that nothing takes them from PyPI.
    excluded: list[Commented] = field(default_factory=list)
    # The locked versions of indirect needs. Without them these would be the newest, as `as_of` spares other indexes.
    constraints: list[Commented] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def tie_to_indexes(
    lines: list[Line], dependencies: Dependencies, in_pages: list[PackageIndex], tree: Tree
) -> Ties:
    """Return the index of each package that is not from PyPI.

    `in_pages` has the indexes that the README gives for the whole dependency file.
    """
    locked = dependencies.locked
    in_lock = {line.name: line.index for line in locked}
    listed = {line.name for line in lines}
    # A lock also knows the private packages that the listed ones need.
    indirect = [line for line in locked if line.name not in listed and line.name not in distributions.known()]
    indirect = [line for line in indirect if line.index and _is_private(line.index)]
    groups: dict[PackageIndex, list[str]] = {}
    guessed = set()
    for line in [*lines, *indirect]:
        stated = line.index or in_lock.get(line.name)
        index = stated or _likely_index(line, in_pages, tree)
        if index and not line.requirement.url and _needs_tie(line.name, index):
            groups.setdefault(index, []).append(line.name)
            if not stated:
                guessed.add(index)
    ties = Ties(constraints=[Commented(line.text, str(line.place)) for line in indirect])
    for index, names in groups.items():
        _add(ties, index, names, is_guess=index in guessed)
    for index in dict.fromkeys(dependencies.declared.indexes):
        if index not in groups and not _is_pypi(index) and not _is_planned(index):
            message = f"{index.place}: dropped an index, since no package is known to come from it."
            fix = "If it has packages that PyPI lacks, name it and them under `indexes`."
            ties.findings.append(Finding("line-dropped", "warning", message, fix))
    for line in dependencies.declared.packages:
        if line.index and _is_private(line.index) and _comes_with_a_framework(line.name):
            message = (
                f"{line.place}: {line.name} is not taken from its index, since the plan chooses its build."
            )
            fix = "To install that index's build, name it under `indexes`."
            ties.findings.append(Finding("line-changed", "warning", message, fix))
    return ties


def _likely_index(line: Line, in_pages: list[PackageIndex], tree: Tree) -> PackageIndex | None:
    """Choose among the indexes that an installer would search. No index is asked, so this errs away from PyPI."""
    pin = exact_pin(line.requirement.specifier) or ""
    is_public = line.name in distributions.known() and "+" not in pin
    searched = [*line.searched, *(() if line.why or line.is_from_conda else in_pages)]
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


def _needs_tie(name: str, index: PackageIndex) -> bool:
    if name not in distributions.known():
        return not _is_pypi(index) and not _is_planned(index)
    return _is_private(index) and not _comes_with_a_framework(name)


def _comes_with_a_framework(name: str) -> bool:
    """The plan chooses these builds, by the target's GPU and driver."""
    return any(
        name in (framework.name, framework.binary_package, *framework.table.companions)
        for framework in FRAMEWORKS.values()
    )


def _host_and_path(index: PackageIndex) -> tuple[str, str]:
    host, _, path = without_login(index.url).partition("://")[2].partition("/")
    return host.lower(), path


def _is_pypi(index: PackageIndex) -> bool:
    host, _ = _host_and_path(index)
    return host == urlsplit(pypi_url()).hostname or bool(_MIRRORS.fullmatch(host))


def _is_planned(index: PackageIndex) -> bool:
    return index.url.startswith((JAX_INDEX, TORCH_INDEX))


def _is_private(index: PackageIndex) -> bool:
    return not _is_pypi(index) and not _VENDORS.fullmatch("/".join(_host_and_path(index)))


def _usable_url(index: PackageIndex) -> str | None:
    """Return its URL without a login or a token, unless that leaves no address."""
    url = without_login(index.url)
    if has_token(url):
        url = url.partition("?")[0]
    is_address = re.fullmatch(r"https?://[!-~]+", url) and not re.search(r"[${}<>\[\]]", url)
    return url if is_address and not secret_in_url(url, is_index=True) else None


def _add(ties: Ties, index: PackageIndex, names: list[str], is_guess: bool) -> None:
    url = _usable_url(index)
    if url is None:
        ties.excluded += [Commented(name, f"its index, at {index.place}, is not known") for name in names]
        message = (
            f"{index.place}: the index of {some_of(names)} has no web address that is free of secrets and "
            "variables. They are excluded, since PyPI may have other projects under those names."
        )
        fix = "Move them from `exclude` to `indexes`, and put any token in ~/.netrc as the host's password."
        ties.findings.append(Finding("line-dropped", "warning", message, fix))
        return
    entry = {"find_links" if index.is_flat else "url": url, "packages": names}
    ties.entries.append(Commented(entry, f"from {index.place}"))
    if url != index.url:
        message = f"{index.place}: the index's login was left out of the profile."
        ties.findings.append(Finding("login-needed", "warning", message, "Put it in ~/.netrc."))
    if is_guess:
        message = f"{index.place} does not say which packages are on its index, so {some_of(names)} are taken from it."
        fix = "Under `indexes`, remove those that come from PyPI, and add any private ones that they need."
        ties.findings.append(Finding("line-changed", "warning", message, fix))
