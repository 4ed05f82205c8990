"""Reads the dependencies that a script lists in its own comments (PEP 723)."""

import contextlib
import re
from dataclasses import dataclass
from pathlib import Path

from envbuild.adopt.declared import Declared
from envbuild.adopt.project_files import read_pyproject
from envbuild.core.errors import InputError
from envbuild.usercode.tree import Tree

_START = re.compile(r"(?m)^# /// script[ \t]*$")
_BODY = re.compile(r"(?m)(?:\n#(?:[ \t].*)?$)*(?=\n# ///[ \t]*$)")


@dataclass(frozen=True)
class _ScriptAsProject(Tree):
    """A repository in which a script reads as the pyproject.toml that its metadata stands for, line for line."""

    script: Path

    def text(self, path: Path) -> str:
        text = super().text(path)
        start = _START.search(text) if path == self.script else None
        if start is None:
            return text
        earlier_lines = text.count("\n", 0, start.start())
        body = _BODY.match(text, start.end())
        if body is None:
            problem = f"{path}:{earlier_lines + 1}: the `# /// script` block has no end"
            raise InputError(problem, "Start each of its lines with `# `, and end it with `# ///`.")
        return "\n" * earlier_lines + "[project]" + re.sub(r"\n# ?", "\n", body[0])


def has_script_metadata(tree: Tree, path: Path) -> bool:
    with contextlib.suppress(InputError):
        return path.suffix == ".py" and bool(_START.search(tree.text(path)))
    return False


def read_script_metadata(tree: Tree, path: Path, declared: Declared) -> None:
    read_pyproject(_ScriptAsProject(tree.root, path), path, declared)
