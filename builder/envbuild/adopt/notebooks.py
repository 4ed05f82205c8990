"""Reads what a notebook needs: the packages that its cells install, and its Python."""

import re
from pathlib import Path

from envbuild.adopt.declared import Declared
from envbuild.adopt.install_commands import Installs
from envbuild.core.errors import InputError
from envbuild.probe.notebook import Notebook
from envbuild.usercode.lines import Hint, Line, Place
from envbuild.usercode.tree import Tree


def open_notebook(tree: Tree, path: Path) -> Notebook:
    try:
        return Notebook(tree.root / path)
    except (OSError, ValueError) as error:
        fix = "Check that it is a Python notebook, and save it again in Jupyter."
        raise InputError(f"{path}: cannot be read as a notebook: {error}", fix) from error


def read_notebook(tree: Tree, path: Path, declared: Declared) -> list[str]:
    """Add the notebook's Python packages to `declared`, and return its system packages."""
    notebook = open_notebook(tree, path)
    installs = Installs(tree, declared)
    for number, command in notebook.installs:
        installs.read(command, Place(path, number))
    if re.fullmatch(r"3\.\d+(\.\d+)?", notebook.python_version):
        declared.python.append(Hint(notebook.python_version, f"the kernel that last ran {path}"))
    lines = enumerate(notebook.source().split("\n"), 1)
    first_magic = next((number for number, line in lines if "get_ipython()" in line), None)
    if first_magic and all(line.name != "ipython" for line in declared.packages):
        place = Place(path, first_magic)
        declared.packages.append(Line("ipython", place, why=f"{place} has a magic or a shell command"))
    return installs.apt
