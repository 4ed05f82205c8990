"""Reads the syntax trees of a repository's Python, for its imports and for APIs that have been removed."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from envbuild.adopt.tree import Tree
from envbuild.catalog import distributions
from envbuild.files import MAX_TEXT_BYTES

_BLOCKS = ("body", "orelse", "finalbody", "handlers")
_LIMITING = re.compile(r"hasattr|version|TYPE_CHECKING", re.IGNORECASE)


@dataclass(frozen=True)
class Import:
    # With the imported name, which may or may not be a module. Relative ones start with dots.
    name: str
    line: int
    # In a function, under a condition, or where a failure is caught.
    is_optional: bool


@dataclass
class Module:
    imports: list[Import] = field(default_factory=list)
    # Each removed API, with the first line that uses it.
    removed: dict[str, int] = field(default_factory=dict)
    is_script: bool = False
    is_readable: bool = True


def read_modules(tree: Tree) -> dict[Path, Module]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return {path: _read(tree.root / path) for path in tree.files if path.suffix == ".py"}


def _read(path: Path) -> Module:
    try:
        with path.open("rb") as file:
            source = file.read(MAX_TEXT_BYTES)
        syntax = ast.parse(source)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return Module(is_readable=False)
    module, aliases = Module(is_script=b"__main__" in source), {}
    for node, is_optional, is_guarded in _imports(syntax.body, False, False):
        prefix = (
            "." * node.level + (f"{node.module}." if node.module else "")
            if isinstance(node, ast.ImportFrom)
            else ""
        )
        for alias in node.names:
            name = prefix + alias.name
            module.imports.append(Import(name, node.lineno, is_optional or is_guarded))
            top = alias.name.partition(".")[0]
            aliases[alias.asname or top] = name if alias.asname else prefix + top
            if not is_guarded and (api := distributions.removed_api(name)):
                module.removed.setdefault(api.name, node.lineno)
    # Walking every expression costs more than parsing, so the text must first give a reason to.
    aliases.pop("*", None)
    watched = {alias: name for alias, name in aliases.items() if name.partition(".")[0] in _packages()}
    if watched and any(
        _removed(text.decode(), watched) for text in set(_mentions(tuple(watched)).findall(source))
    ):
        for name, line in _uses(syntax, watched):
            module.removed.setdefault(name, line)
    return module


@cache
def _packages() -> frozenset[str]:
    return frozenset(name.partition(".")[0] for name in distributions.removed_apis())


@cache
def _mentions(aliases: tuple[str, ...]) -> re.Pattern[bytes]:
    return re.compile(rf"(?:{'|'.join(sorted(aliases, reverse=True))})(?:\.\w+)+".encode())


def _removed(dotted: str, aliases: dict[str, str]) -> str | None:
    first, _, rest = dotted.partition(".")
    api = distributions.removed_api(f"{aliases[first]}.{rest}") if first in aliases else None
    return api.name if api else None


def _imports(
    block: list[ast.stmt], is_optional: bool, is_guarded: bool
) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool, bool]]:
    for node in block:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield node, is_optional, is_guarded
        elif hasattr(node, "body"):
            for name in _BLOCKS:
                if inner := getattr(node, name, None):
                    yield from _imports(
                        inner, True, is_guarded or isinstance(node, ast.Try) or _is_version_test(node)
                    )


def _is_version_test(node: ast.AST) -> bool:
    if not isinstance(node, ast.If | ast.IfExp) or not isinstance(
        node.test, ast.Compare | ast.Call | ast.Name
    ):
        return False
    names = (getattr(each, "id", None) or getattr(each, "attr", "") for each in ast.walk(node.test))
    return any(map(_LIMITING.search, names))


def _uses(syntax: ast.AST, aliases: dict[str, str]) -> Iterator[tuple[str, int]]:
    """Not where the code copes with the API's absence."""
    pending = [syntax]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Attribute):
            parts, inner = [node.attr], node.value
            while isinstance(inner, ast.Attribute):
                parts, inner = [inner.attr, *parts], inner.value
            name = _removed(".".join([inner.id, *parts]), aliases) if isinstance(inner, ast.Name) else None
            if name and isinstance(node.ctx, ast.Load):
                yield name, node.lineno
            pending.append(inner)
        elif not _is_version_test(node) and not _catches_absence(node):
            pending += reversed(list(ast.iter_child_nodes(node)))


def _catches_absence(node: ast.AST) -> bool:
    handlers = node.handlers if isinstance(node, ast.Try) else []
    return any(
        re.search("Attribute|Import", ast.unparse(handler.type)) for handler in handlers if handler.type
    )
