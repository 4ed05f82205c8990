"""Reads requirements files as pip would, and notes what cannot be kept where a profile's reader refuses it."""

import re
from pathlib import Path

from envbuild.adopt.declared import Declared, Line
from envbuild.adopt.tree import Tree
from envbuild.profile import requirements_file as pip
from envbuild.settings import JAX_INDEX, TORCH_INDEX
from envbuild.urls import redacted


def read_pip_file(
    tree: Tree, path: Path, found: Declared, is_constraint: bool = False, outer: tuple[Path, ...] = ()
) -> None:
    for number, line in pip.logical_lines(tree.text(path)):
        read_pip_line(tree, path, line, f"{path}:{number}", found, is_constraint, (*outer, path))


def read_pip_line(
    tree: Tree,
    path: Path,
    line: str,
    place: str,
    found: Declared,
    is_constraint: bool = False,
    outer: tuple[Path, ...] = (),
) -> None:
    option, value = pip.option_of(line)
    if option in ("", *pip.EDITABLE):
        found.add(re.split(r"(?<!\s)\s+--?[a-z]", value)[0], place, is_constraint)
        # An index after the requirement, as conda's pip sections often have it.
        note_cuda(value, place, found)
    elif option in (*pip.INCLUDES, *pip.CONSTRAINTS):
        full = (tree.root / path.parent / value.removeprefix("file:")).resolve()
        inner = full.relative_to(tree.root) if full.is_relative_to(tree.root) and full.is_file() else None
        as_constraints = is_constraint or option in pip.CONSTRAINTS
        if inner is None:
            found.dropped(place, line, "the repository has no such file", "Add its packages to `packages`.")
        elif len(outer) > pip.MAX_INCLUDE_DEPTH:
            found.dropped(place, line, "it is nested too deeply", "Add its packages to `packages`.")
        elif inner not in outer and (inner, as_constraints) not in found.included:
            found.included.add((inner, as_constraints))
            read_pip_file(tree, inner, found, as_constraints, outer)
    elif option in pip.INDEXES and value.startswith((JAX_INDEX, TORCH_INDEX)):
        note_cuda(value, place, found)
    elif option in pip.INDEXES:
        fix = "If it has packages that PyPI lacks, name it and them under `indexes`."
        found.dropped(place, redacted(line), "each package is taken from one index", fix)
    elif option not in pip.HARMLESS:
        found.dropped(place, option, "a lock has no such option")


def note_cuda(text: str, place: str, found: Declared) -> None:
    """From the name of one of PyTorch's indexes."""
    if match := re.search(r"whl/cu(\d\d)(\d)\b", text):
        found.cuda.append(Line(f"{match[1]}.{match[2]}", place))
