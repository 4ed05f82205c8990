"""Reads pyproject.toml, setup.cfg and the literal parts of setup.py."""

import ast
import configparser
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from envbuild.adopt.declared import Declared, Line
from envbuild.adopt.pip_files import note_cuda
from envbuild.adopt.tree import Tree
from envbuild.errors import InputError
from envbuild.files import parse_toml


def read_pyproject(tree: Tree, path: Path, found: Declared) -> None:
    text = tree.text(path)
    try:
        data = parse_toml(text)
    except ValueError as error:
        raise InputError(
            f"{path}: not valid TOML: {error}", "Correct it, or name another with --file."
        ) from error
    listed = _inner(data, "project", "dependencies")
    python = _inner(data, "project", "requires-python")
    poetry = _inner(data, "tool", "poetry", "dependencies")
    written = _strings(listed)
    written += (
        []
        if _names_a_framework(written)
        else _training_extra(_inner(data, "project", "optional-dependencies"))
    )
    texts = [(_with_uv_source(each, _inner(data, "tool", "uv", "sources")), each) for each in written]
    note_cuda(text, _place(path, text, "whl/cu"), found)
    for name, wanted in poetry.items() if isinstance(poetry, dict) else ():
        if name == "python":
            python = _from_poetry("", wanted)
        elif not _inner(wanted, "optional"):
            texts.append((_from_poetry(name, wanted), f"\n{name} "))
    for requirement, words in texts:
        found.add(requirement, _place(path, text, words))
    found.python += [Line(str(python), _place(path, text, "python ="))] if python else []


def _strings(listed: Any) -> list[str]:
    return [each for each in listed if isinstance(each, str)] if isinstance(listed, list) else []


def _names_a_framework(requirements: list[str]) -> bool:
    return any(re.match(r"(jax|torch|tensorflow)(?![\w-])", each) for each in requirements)


def _training_extra(extras: Any) -> list[str]:
    """The one that names a framework, and for choice a GPU."""
    named = {name: _strings(each) for name, each in extras.items()} if isinstance(extras, dict) else {}
    fitting = [name for name, each in named.items() if _names_a_framework(each)]
    return named[min(fitting, key=lambda name: not re.search("gpu|cu", name))] if fitting else []


def _with_uv_source(requirement: str, sources: Any) -> str:
    """Without this, a package from git or a folder would be looked for on PyPI by its name."""
    name = re.split(r"[^\w.-]", requirement)[0]
    source = _inner(sources, name)
    source = source[0] if source and isinstance(source, list) else source
    if _inner(source, "workspace"):
        return f"./{name}"
    return (
        _from_poetry(name, source)
        if any(_inner(source, key) for key in ("git", "url", "path"))
        else requirement
    )


def _inner(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _from_poetry(name: str, wanted: Any) -> str:
    wanted = wanted[0] if wanted and isinstance(wanted, list) else wanted
    table = wanted if isinstance(wanted, dict) else {"version": wanted}
    name += f"[{','.join(map(str, table['extras']))}]" if isinstance(table.get("extras"), list) else ""
    if "git" in table:
        rev = table.get("rev") or table.get("tag") or table.get("branch")
        return f"{name} @ git+{table['git']}" + (f"@{rev}" if rev else "")
    if "url" in table or "path" in table:
        return f"{name} @ {table['url']}" if "url" in table else f"./{table['path']}"
    version = str(table.get("version", "*")).replace(" ", "")
    match = re.fullmatch(r"([\^~]?)(\d+(?:\.\d+)*)", version)
    if match is None or not match[1]:
        return name + ("" if version == "*" else f"=={version}" if version[:1].isdecimal() else version)
    parts = [int(part) for part in match[2].split(".")]
    # ^ keeps the first number that is not zero, and ~ the minor version.
    kept = (
        next((at for at, part in enumerate(parts) if part), len(parts) - 1)
        if match[1] == "^"
        else min(1, len(parts) - 1)
    )
    return f"{name}>={match[2]},<{'.'.join(map(str, [*parts[:kept], parts[kept] + 1]))}"


def read_setup_cfg(tree: Tree, path: Path, found: Declared) -> None:
    text, config = tree.text(path), configparser.ConfigParser(interpolation=None, inline_comment_prefixes="#")
    try:
        config.read_string(text)
    except configparser.Error as error:
        raise InputError(
            f"{path}: not a valid setup.cfg: {error}", "Correct it, or name another with --file."
        ) from error
    for line in filter(None, config.get("options", "install_requires", fallback="").split("\n")):
        found.add(line, _place(path, text, line))
    if python := config.get("options", "python_requires", fallback=""):
        found.python.append(Line(python, _place(path, text, "python_requires")))


def read_setup_py(tree: Tree, path: Path, found: Declared) -> None:
    try:
        nodes = list(ast.walk(ast.parse(tree.text(path))))
    except (SyntaxError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid Python 3: {error}", "Name another file with --file.") from error
    assigned = {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    for node in (node for node in nodes if isinstance(node, ast.keyword)):
        value = assigned.get(node.value.id, node.value) if isinstance(node.value, ast.Name) else node.value
        if node.arg == "python_requires" and isinstance(value, ast.Constant):
            found.python.append(Line(str(value.value), f"{path}:{value.lineno}"))
        items = (
            [*getattr(value, "elts", [value]), *_added_to(node.value, nodes)]
            if node.arg == "install_requires"
            else []
        )
        for item in items:
            if isinstance(item, ast.Constant):
                found.add(str(item.value), f"{path}:{item.lineno}")
            else:
                fix = "Add what it gives to `packages`, or name another file with --file."
                found.dropped(f"{path}:{item.lineno}", "an expression", "setup.py is not run", fix)


def _added_to(variable: ast.expr, nodes: list[ast.AST]) -> Iterator[ast.expr]:
    """By `+=`, `append` and `extend`."""
    name = getattr(variable, "id", "")
    for node in nodes:
        added = []
        if isinstance(node, ast.AugAssign) and getattr(node.target, "id", None) == name:
            added = [node.value]
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in (f"{name}.append", f"{name}.extend"):
            added = node.args
        yield from (item for each in added for item in getattr(each, "elts", [each]))


def _place(path: Path, text: str, written: str) -> str:
    before = text[: max(text.find(written), 0) + 1]
    return f"{path}:{before.count(chr(10)) + 1}"
