"""Reads environment.yml, written by hand or exported. Python packages are taken from PyPI."""

import re
from pathlib import Path

from packaging.utils import canonicalize_name

from envbuild import yamlfile
from envbuild.adopt.declared import Declared, Line, is_one_of
from envbuild.adopt.pip_files import read_pip_line
from envbuild.adopt.tree import Tree
from envbuild.catalog import distributions
from envbuild.profile.requirements_file import logical_lines

# channel::name, then a version, then a build string.
_SPEC = re.compile(
    r"(?:\S+::)?([\w.-]+)\s*((?:[<>=!~]=?\s*)?\d[\w.*+!]*(?:\s*,\s*[<>=!]=?\s*\d[\w.*]*)*)?(?:[= ](\S+))?"
)
# Their build strings, unlike those of other Python packages, may not mention Python.
_METAPACKAGES = ("tensorflow", "keras", "jax")
_CUDA = ("cudatoolkit", "pytorch-cuda", "cuda-version", "cuda-toolkit", "cuda")


def read_conda_list(tree: Tree, path: Path, found: Declared) -> None:
    """What `conda list --export` prints."""
    for number, line in logical_lines(tree.text(path)):
        _read_spec(line, f"{path}:{number}", found)


def read_conda_file(tree: Tree, path: Path, found: Declared) -> None:
    document = yamlfile.read(tree.root / path)
    entries = document.data.get("dependencies")
    for index, entry in enumerate(entries if isinstance(entries, list) else ()):
        if isinstance(entry, str):
            _read_spec(entry, f"{path}:{document.lines['dependencies', index]}", found)
        elif isinstance(entry, dict) and isinstance(entry.get("pip"), list):
            for inner, line in enumerate(entry["pip"]):
                place = f"{path}:{document.lines['dependencies', index, 'pip', inner]}"
                read_pip_line(tree, path, str(line), place, found)


def _read_spec(text: str, place: str, found: Declared) -> None:
    spec = _SPEC.fullmatch(text.strip())
    if spec is None:
        return found.dropped(
            place, repr(text), "it is not a conda package", "Add it to `packages` or `conda`."
        )
    name, build, table = canonicalize_name(spec[1]), spec[3] or "", distributions.repositories()
    versions = _in_pips_syntax(spec[2] or "", is_exact=bool(build))
    if match := re.search(r"cuda(\d\d)\.?(\d)", build):
        found.cuda.append(Line(f"{match[1]}.{match[2]}", place))
    if name == "python":
        found.python += [Line(versions.removeprefix("==").removesuffix(".*"), place)] * bool(versions)
    elif name in _CUDA and (match := re.match(r"==(\d+\.\d+)", versions)):
        found.cuda.insert(0, Line(match[1], place))
        found.dropped(place, name, "the plan supplies CUDA")
    elif name in table.conda_programs:
        found.conda.append(Line(name, place))
        if versions:
            found.changed(place, name, "it is taken from conda-forge, in the version that fits")
    elif renamed := distributions.from_conda_name(name):
        # OpenCV's wheels have a fourth number, and are not made for every release.
        found.add(renamed + versions * ("opencv" not in renamed), place)
        unpinned = ", and is not pinned" * bool(versions and "opencv" in renamed)
        found.changed(place, name, f"it is {renamed} on PyPI{unpinned}")
    elif is_one_of(name, table.conda_libraries) or (
        build and "py" not in build and not name.startswith(_METAPACKAGES)
    ):
        found.dropped(place, spec[1], "wheels bring their own libraries")
    else:
        found.add(name + versions, place)
    return None


def _in_pips_syntax(versions: str, is_exact: bool) -> str:
    versions = versions.replace(" ", "")
    loose = re.fullmatch(r"=?(\d[\w.+!]*?)(\.?\*)?", versions)
    if loose is None:
        return versions
    # In conda, =1.19 is any 1.19.x.
    is_prefix = bool(loose[2]) or (not is_exact and loose[1].count(".") < 2)
    return f"=={loose[1]}{'.*' * is_prefix}"
