"""Reads the kinds of dependency file that are used only when they are named, and refuses a file that is none."""

from pathlib import Path

from envbuild.adopt.declared import Declared
from envbuild.adopt.dockerfile import Dockerfile, is_dockerfile
from envbuild.adopt.notebooks import read_notebook
from envbuild.adopt.script_metadata import has_script_metadata, read_script_metadata
from envbuild.core.errors import InputError
from envbuild.core.platforms import Platform
from envbuild.probe import notebook
from envbuild.usercode.tree import Tree


def read_standalone(tree: Tree, path: Path, platform: Platform) -> Declared | None:
    """Read a Dockerfile, a notebook or a script with PEP 723 metadata. Return None for any other file."""
    declared = Declared(platform)
    if is_dockerfile(path):
        Dockerfile(tree, path, declared)
    elif path.suffix == notebook.SUFFIX:
        read_notebook(tree, path, declared)
    elif has_script_metadata(tree, path):
        read_script_metadata(tree, path, declared)
        declared.apply_indexes()
    else:
        return None
    return declared


def require_readable(path: Path, declared: Declared) -> None:
    """Refuse the file of --file if it gave nothing, or more faulty lines than packages."""
    faults = [note for note in declared.notes.all if note.fix]
    lists = (declared.packages, declared.unknown_conda, *declared.extras.values())
    count = sum(map(len, lists)) + len(declared.local) + len(declared.conda)
    is_list = path.suffix in (".txt", ".in")
    if len(faults) > count or not (count or is_list or declared.python):
        reason = f"{faults[0].place}: {faults[0].why}" if faults else "it lists no packages"
        fix = (
            "Name a requirements file, environment.yml, pyproject.toml, pixi.toml, Pipfile, setup.py, setup.cfg, "
            "Dockerfile, notebook, or script with PEP 723 metadata."
        )
        raise InputError(f"--file: {path} cannot be read as a dependency file ({reason})", fix)
