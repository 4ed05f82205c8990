"""Reads pyproject.toml, setup.cfg and the literal parts of setup.py."""

import ast
import configparser
import re
from pathlib import Path
from typing import Any

from envbuild.adopt.declared import Declared, Line
from envbuild.adopt.tree import Tree
from envbuild.errors import InputError
from envbuild.files import tomllib


def read_pyproject(tree: Tree, path: Path, found: Declared) -> None:
    text = tree.text(path)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path}: not valid TOML: {error}", "Correct it, or name another with --file."
        ) from error
    listed = _inner(data, "project", "dependencies")
    python = _inner(data, "project", "requires-python")
    poetry = _inner(data, "tool", "poetry", "dependencies")
    texts = [(each, each) for each in listed if isinstance(each, str)] if isinstance(listed, list) else []
    for name, wanted in poetry.items() if isinstance(poetry, dict) else ():
        if name == "python":
            python = _from_poetry("", wanted)
        elif not _inner(wanted, "optional"):
            texts.append((_from_poetry(name, wanted), f"\n{name} "))
    for requirement, written in texts:
        found.add(requirement, _place(path, text, written))
    found.python += [Line(str(python), _place(path, text, "python ="))] if python else []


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
        for item in getattr(value, "elts", [value]) if node.arg == "install_requires" else ():
            if isinstance(item, ast.Constant):
                found.add(str(item.value), f"{path}:{item.lineno}")
            else:
                fix = "Add what it gives to `packages`, or name another file with --file."
                found.dropped(f"{path}:{item.lineno}", "an expression", "setup.py is not run", fix)


def _place(path: Path, text: str, written: str) -> str:
    before = text[: max(text.find(written), 0) + 1]
    return f"{path}:{before.count(chr(10)) + 1}"
