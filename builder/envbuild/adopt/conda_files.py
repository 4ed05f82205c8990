"""Reads environment.yml, written by hand or exported. Python packages are taken from PyPI."""

import re
from pathlib import Path

from packaging.utils import canonicalize_name

from envbuild.adopt.declared import Declared
from envbuild.catalog import distributions
from envbuild.machine import yamlfile
from envbuild.profile.requirements_file import Reader, logical_lines
from envbuild.usercode.lines import Hint, Place, is_one_of
from envbuild.usercode.tree import Tree

# channel::name, then a version, then a build string.
_SPEC = re.compile(
    r"(?:\S+::)?([\w.-]+)\s*((?:[<>=!~]=?\s*)?\d[\w.*+!]*(?:\s*,\s*[<>=!]=?\s*\d[\w.*]*)*|=\*)?(?:[= ](\S+))?"
)
_PUBLIC_CHANNEL = re.compile(
    r"(?:conda-forge|defaults|main|free|anaconda|bioconda|pytorch|nvidia|pyg|huggingface)[:/]"
)


def read_conda_list(tree: Tree, path: Path, found: Declared) -> None:
    """Reads what `conda list --export` prints."""
    for number, line in logical_lines(tree.text(path)):
        read_conda_spec(line, Place(path, number), found)


def read_conda_file(tree: Tree, path: Path, found: Declared) -> None:
    document, pip = yamlfile.read(tree.root / path), Reader(tree.root)
    entries = document.data.get("dependencies")
    for index, entry in enumerate(entries if isinstance(entries, list) else ()):
        if isinstance(entry, str):
            read_conda_spec(entry, Place(path, document.lines["dependencies", index]), found)
        elif isinstance(entry, dict) and isinstance(entry.get("pip"), list):
            for inner, line in enumerate(entry["pip"]):
                found.take(pip.line(path, document.lines["dependencies", index, "pip", inner], str(line)))
    channels = document.data.get("channels")
    if isinstance(channels, list) and any(_is_private_channel(str(channel)) for channel in channels):
        for line in found.unknown_conda:
            _drop_as_private(line.name, line.place, found)
        found.unknown_conda.clear()


def _is_private_channel(channel: str) -> bool:
    """A lab's own channel is named by its URL. A mirror's URL ends in the name of a public channel."""
    return "://" in channel and not _PUBLIC_CHANNEL.match(f"{channel.rstrip('/').rpartition('/')[2]}/")


def _drop_as_private(name: str, place: Place, found: Declared) -> None:
    why = "it may be from a private channel, and PyPI may have another project under its name"
    found.notes.dropped(
        place, name, why, "Add it to `packages` or `conda` if it is public, or else to `indexes`."
    )


def read_conda_spec(text: str, place: Place, found: Declared) -> None:
    spec = _SPEC.fullmatch(text.strip())
    if spec is None:
        found.notes.dropped(
            place, repr(text), "it is not a conda package", "Add it to `packages` or `conda`."
        )
        return
    name, build, table = canonicalize_name(spec[1]), spec[3] or "", distributions.repositories()
    versions = _in_pips_syntax(spec[2] or "", is_exact=bool(build))
    if match := re.search(r"cuda(\d\d)\.?(\d)", build):
        found.cuda.append(Hint(f"{match[1]}.{match[2]}", str(place)))
    if name == "python":
        if versions:
            found.python.append(Hint(versions.removeprefix("==").removesuffix(".*"), str(place)))
    elif is_one_of(name, table.cuda):
        if name in table.cuda_toolkits and (match := re.match(r"==(\d+\.\d+)", versions)):
            found.cuda.insert(0, Hint(match[1], str(place)))
        found.notes.dropped(place, name, "the plan supplies CUDA")
    elif name in table.conda_programs:
        found.conda.append(name)
        if versions:
            found.notes.changed(place, name, "it is taken from conda-forge, in the version that fits")
    elif "::" in text and not _PUBLIC_CHANNEL.match(text.strip()) and name not in distributions.known():
        _drop_as_private(name, place, found)
    else:
        _add_from_pypi(name, versions, build, place, found)


def _add_from_pypi(conda_name: str, versions: str, build: str, place: Place, found: Declared) -> None:
    name = distributions.from_conda_name(conda_name) or conda_name
    if name != conda_name:
        found.notes.changed(place, f"{conda_name} to {name}", "the distribution has another name")
    if versions and distributions.named(name).conda_versions_differ:
        found.notes.changed(place, name, "PyPI's releases are numbered differently, so it is not pinned")
        versions = ""
    if name in distributions.known() or distributions.misnamed_as(name):
        found.add(name + versions, place, is_from_conda=True)
    elif is_one_of(name, distributions.repositories().conda_libraries) or (build and "py" not in build):
        found.notes.dropped(place, conda_name.strip("-"), "wheels bring their own libraries")
    else:
        # An export marks with this build string what pip installed.
        into = found.packages if build == "pypi_0" else found.unknown_conda
        found.add(name + versions, place, into, is_from_conda=True)


def _in_pips_syntax(versions: str, is_exact: bool) -> str:
    versions = versions.replace(" ", "")
    if versions == "=*":
        return ""
    loose = re.fullmatch(r"=?(\d[\w.+!]*?)(\.?\*)?", versions)
    if loose is None:
        return versions
    # In conda, =1.19 is any 1.19.x.
    is_prefix = bool(loose[2]) or (not is_exact and loose[1].count(".") < 2)
    return f"=={loose[1]}.*" if is_prefix else f"=={loose[1]}"
