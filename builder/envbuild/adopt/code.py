"""Reads the syntax trees of a repository's Python, for its imports and for APIs that have been removed."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from pathlib import Path

from envbuild.adopt.tree import Tree
from envbuild.catalog import distributions
from envbuild.files import MAX_TEXT_BYTES

_TESTS_FOR_SUPPORT = re.compile(r"hasattr|version|TYPE_CHECKING|is_\w+_available", re.IGNORECASE)


class Need(IntEnum):
    """How surely an import is run. Along a chain of imports, the weakest link counts."""

    # The code copes with its failure.
    OPTIONAL = 0
    # It is in a function or under a condition.
    POSSIBLE = 1
    CERTAIN = 2


@dataclass(frozen=True)
class Import:
    # With the imported name, which may or may not be a module. Relative ones start with dots.
    name: str
    line: int
    need: Need

    @property
    def top(self) -> str:
        """The top-level module, which is empty for a relative import."""
        return self.name.partition(".")[0]


@dataclass
class Module:
    imports: list[Import] = field(default_factory=list)
    # Each removed API, with the first line that uses it.
    removed: dict[str, int] = field(default_factory=dict)
    is_script: bool = False
    # The lines of the imports directly under `if __name__ == "__main__"`.
    script_imports: set[int] = field(default_factory=set)
    is_readable: bool = True
    # Strings that may name folders which it adds to sys.path.
    path_words: list[str] = field(default_factory=list)
    # It is a package that lists its folder and imports all that is there.
    imports_siblings: bool = False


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
    for block in syntax.body if module.is_script else ():
        if isinstance(block, ast.If) and "__main__" in ast.unparse(block.test):
            module.script_imports |= {
                at.lineno for at in block.body if isinstance(at, ast.Import | ast.ImportFrom)
            }
    if b"sys.path" in source:
        module.path_words = _path_words(syntax)
    if path.name == "__init__.py" and re.search(rb"glob|listdir|scandir|iter_modules|walk_packages", source):
        module.imports_siblings = bool(re.search(rb"__all__ = \[\s*\w|import_module|__import__", source))
    for node, need in _imports(syntax.body, Need.CERTAIN):
        prefix = (
            "." * node.level + (f"{node.module}." if node.module else "")
            if isinstance(node, ast.ImportFrom)
            else ""
        )
        for alias in node.names:
            name = prefix + alias.name
            module.imports.append(Import(name, node.lineno, need))
            top = alias.name.partition(".")[0]
            aliases[alias.asname or top] = name if alias.asname else prefix + top
            if need > Need.OPTIONAL and (api := distributions.removed_api(name)):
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


def _path_words(syntax: ast.Module) -> list[str]:
    """The strings in statements on sys.path, and in assignments to names such as `lib_path`."""
    statements = [
        node
        for node in ast.walk(syntax)
        if (isinstance(node, ast.Call) and re.search(r"sys\.path|add_\w*path", ast.unparse(node.func)))
        or (isinstance(node, ast.Assign) and node in syntax.body and _names_a_folder(node.targets[0]))
    ]
    constants = (each for node in statements for each in ast.walk(node) if isinstance(each, ast.Constant))
    return [each.value for each in constants if isinstance(each.value, str)]


def _names_a_folder(target: ast.expr) -> bool:
    return bool(re.search(r"(?i)path|dir|root", ast.unparse(target)))


def _imports(block: list[ast.stmt], need: Need) -> Iterator[tuple[ast.Import | ast.ImportFrom, Need]]:
    for node in block:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield node, need
        elif isinstance(node, ast.Try):
            yield from _imports(node.body + node.orelse, need if _gives_up(node) else Need.OPTIONAL)
            for handler in node.handlers:
                yield from _imports(handler.body, Need.OPTIONAL)
            yield from _imports(node.finalbody, need)
        elif hasattr(node, "body"):
            inner = [*node.body, *getattr(node, "orelse", ())]
            yield from _imports(inner, min(need, _need_inside(node)))


def _gives_up(node: ast.Try) -> bool:
    """Whether a failure in it still ends the program."""
    return all(isinstance(handler.body[-1], ast.Raise) for handler in node.handlers)


def _need_inside(node: ast.stmt) -> Need:
    if isinstance(node, ast.With | ast.ClassDef):
        return Need.CERTAIN
    return Need.OPTIONAL if _is_version_test(node) else Need.POSSIBLE


def _is_version_test(node: ast.AST) -> bool:
    if not isinstance(node, ast.If | ast.IfExp) or not isinstance(
        node.test, ast.Compare | ast.Call | ast.Name | ast.Attribute
    ):
        return False
    names = (getattr(each, "id", None) or getattr(each, "attr", "") for each in ast.walk(node.test))
    return any(map(_TESTS_FOR_SUPPORT.search, names))


def _uses(syntax: ast.AST, aliases: dict[str, str]) -> Iterator[tuple[str, int]]:
    """Each use of a removed API with its line, except where the code copes with its absence."""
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
