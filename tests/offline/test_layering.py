"""The shape that docs/architecture.md describes."""

import ast
from pathlib import Path

import envbuild

PACKAGE = Path(envbuild.__file__).parent
# Each may import those before it.
LAYERS = ["plan", "source", "lock", "render", "engine", "verify", "workflow", "cli"]


def imports():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    [node.module or ""] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
                )
                yield from ((path.relative_to(PACKAGE).as_posix(), name) for name in names)


def importers(prefix):
    return {path for path, name in imports() if f"{name}.".startswith(f"{prefix}.")}


def test_imports_point_one_way():
    for at, layer in enumerate(LAYERS):
        below = {path for path in importers(f"envbuild.{layer}") if path.partition("/")[0] in LAYERS[:at]}
        assert below == set(), f"these import {layer}"


def test_the_engine_is_chosen_in_one_place():
    outside = {
        path for path in importers("envbuild.engine.docker") | importers("docker") if "docker/" not in path
    }
    assert outside == {"workflow/tools.py"}


def test_only_the_command_line_uses_click():
    assert {path.partition("/")[0] for path in importers("click")} == {"cli"}
