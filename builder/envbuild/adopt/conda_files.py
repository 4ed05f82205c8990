"""Reads environment.yml, written by hand or exported. Python packages are taken from PyPI."""

import re
from pathlib import Path

from packaging.utils import canonicalize_name

from envbuild.adopt.declared import Declared
from envbuild.adopt.project_files import pip_specifier
from envbuild.catalog import distributions
from envbuild.machine import yamlfile
from envbuild.machine.urls import redacted
from envbuild.profile.requirements_file import Reader
from envbuild.usercode.lines import Hint, Place, is_one_of
from envbuild.usercode.tree import Tree

_PUBLIC_CHANNELS = (
    *("conda-forge", "defaults", "main", "free", "anaconda", "bioconda"),
    *("pytorch", "nvidia", "pyg", "huggingface"),
)


def read_conda_file(tree: Tree, path: Path, declared: Declared) -> None:
    document = yamlfile.read(tree.root / path)
    pip = Reader(tree.root)
    entries = document.data.get("dependencies")
    for index, entry in enumerate(entries if isinstance(entries, list) else ()):
        if isinstance(entry, str):
            read_conda_spec(entry, Place(path, document.lines["dependencies", index]), declared)
        elif isinstance(entry, dict) and isinstance(entry.get("pip"), list):
            for inner, line in enumerate(entry["pip"]):
                declared.take(pip.line(path, document.lines["dependencies", index, "pip", inner], str(line)))
    drop_private_packages(document.data.get("channels"), declared)


def drop_private_packages(channels: object, declared: Declared) -> None:
    """Drop the packages that the catalog lacks, if one of the file's channels is private."""
    if isinstance(channels, list) and any(_is_private_channel(str(channel)) for channel in channels):
        for line in declared.unknown_conda:
            _drop_as_private(line.name, line.place, declared)
        declared.unknown_conda.clear()


def _is_private_channel(channel: str) -> bool:
    """Return whether a channel is a URL. One that ends in a public channel's name is a mirror."""
    return "://" in channel and channel.rstrip("/").rpartition("/")[2] not in _PUBLIC_CHANNELS


def _drop_as_private(name: str, place: Place, declared: Declared) -> None:
    why = "it may be from a private conda channel, and PyPI may have an unrelated project of that name"
    fix = (
        "If it is public, add it to `packages` or `conda`. If it is private, name its index under `indexes`."
    )
    declared.notes.dropped(place, name, why, fix)


def read_conda_spec(text: str, place: Place, declared: Declared) -> None:
    # Imported late, since most repositories do not use conda.
    from rattler import MatchSpec, exceptions

    try:
        spec = MatchSpec(text)
        name = canonicalize_name(str(spec.name.normalized))
        versions = _pip_versions(spec.version or "*", text)
    except (exceptions.InvalidMatchSpecError, ValueError):
        spec = None
    # MatchSpec also accepts a package's URL, and reads any further words as its build string.
    if spec is None or text.endswith((".conda", ".tar.bz2")) or " " in (spec.build or ""):
        why = "it cannot be read as a conda package's name and version"
        declared.notes.dropped(place, repr(redacted(text)), why, "Add the package to `packages` or `conda`.")
        return
    build = spec.build or ""
    channel = (spec.channel.name or "").partition("/")[0] if spec.channel else "defaults"
    table = distributions.repositories()
    if match := re.search(r"cuda(\d\d)\.?(\d)", build):
        declared.cuda.append(Hint(f"{match[1]}.{match[2]}", place))
    if name == "python":
        if versions:
            declared.python.append(Hint(versions.removeprefix("==").removesuffix(".*"), place))
    elif is_one_of(name, table.cuda):
        if name in table.cuda_toolkits and (match := re.match(r"==(\d+\.\d+)", versions)):
            declared.cuda.insert(0, Hint(match[1], place))
        declared.notes.dropped(place, name, "envbuild installs the CUDA libraries itself")
    elif name in table.conda_programs:
        declared.conda.append(name)
        if versions:
            declared.notes.changed(place, name, "it is installed from conda-forge, without its version pin")
    elif ("://" in text or channel not in _PUBLIC_CHANNELS) and name not in distributions.known():
        _drop_as_private(name, place, declared)
    else:
        _add_from_pypi(name, versions, build, place, declared)


def _add_from_pypi(conda_name: str, versions: str, build: str, place: Place, declared: Declared) -> None:
    name = distributions.from_conda_name(conda_name) or conda_name
    if name != conda_name:
        declared.notes.changed(place, f"{conda_name} to {name}", "that is the package's name on PyPI")
    if versions and distributions.named(name).conda_versions_differ:
        declared.notes.changed(place, name, "its pin was removed, as conda and PyPI number it differently")
        versions = ""
    if name in distributions.known() or distributions.misnamed_as(name):
        declared.add(name + versions, place, is_from_conda=True)
    elif is_one_of(name, distributions.repositories().conda_libraries) or (build and "py" not in build):
        declared.notes.dropped(place, conda_name.strip("-"), "PyPI's wheels include the libraries they need")
    else:
        # `conda env export` gives this build string to the packages that pip installed.
        target = declared.packages if build == "pypi_0" else declared.unknown_conda
        declared.add(name + versions, place, target, is_from_conda=True)


def _pip_versions(versions: str, spec: str) -> str:
    """Convert the versions that MatchSpec read from `spec` to pip's syntax."""
    if "|" in versions:
        return pip_specifier(versions)
    # conda reads =1.19 as 1.19.*, and =1.19.2 as 1.19.2.*, but the second is meant as a pin.
    if "*" not in spec and not re.fullmatch(r"\d+(\.\d+)?\.\*", versions):
        versions = versions.removesuffix(".*")
    return "" if versions == "*" else re.sub(r"(^|,)(?=\d)", r"\1==", versions)
