"""Reads the syntax trees of a repository's Python, for its imports and for APIs that have been removed."""

import ast
import re
import warnings
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path

from envbuild import apis
from envbuild.machine.files import MAX_TEXT_BYTES
from envbuild.probe import notebook
from envbuild.probe.scan.guards import dotted
from envbuild.usercode.arguments import Argument, read_arguments
from envbuild.usercode.guards import ends_program, tests_support, unguarded_children
from envbuild.usercode.roles import Role, keras_backend_in, may_have_roles, read_roles
from envbuild.usercode.tree import Tree

_ImportNode = ast.Import | ast.ImportFrom
_LISTS_FOLDER = re.compile(rb"glob(?!al)|listdir|scandir|iter_modules|walk_packages")


class Need(IntEnum):
    """The likelihood that an import runs. A chain of imports is as likely as its least likely link."""

    # The code catches the import's failure.
    OPTIONAL = 0
    # The import is in a function or under a condition.
    POSSIBLE = 1
    CERTAIN = 2


@dataclass(frozen=True)
class Import:
    # `from a import b` gives "a.b", whether or not b is a module. A relative import starts with dots.
    name: str
    line: int
    need: Need

    @property
    def top(self) -> str:
        """Return the top-level module, which is empty for a relative import."""
        return self.name.partition(".")[0]


@dataclass
class Module:
    imports: list[Import] = field(default_factory=list)
    # Each removed API, with the first line that uses it.
    removed: dict[str, int] = field(default_factory=dict)
    # The removed APIs that the module puts back, as in `np.float = float`.
    restored: set[str] = field(default_factory=set)
    is_script: bool = False
    # The lines of the imports directly under `if __name__ == "__main__"`.
    script_imports: set[int] = field(default_factory=set)
    # Strings that may name folders which the module adds to sys.path.
    path_strings: list[str] = field(default_factory=list)
    # True for a package that lists its folder and imports every module in it.
    imports_siblings: bool = False
    # True if running it does more than define things, even without `if __name__ == "__main__"`.
    runs_code: bool = False
    # None for a file that cannot be parsed.
    path: Path | None = None
    # The full name behind each imported name, such as "numpy" for "np".
    aliases: dict[str, str] = field(default_factory=dict)

    @property
    def source(self) -> bytes:
        """Read the file again, since keeping every file of a large repository would take much memory."""
        return _source(self.path) if self.path else b""

    # Walking a tree costs more than parsing it again, so these are read only for the few modules that matter.
    @cached_property
    def roles(self) -> dict[tuple[str, Role], int]:
        source = self.source
        return read_roles(parse_quietly(source), self.aliases) if may_have_roles(source, self.aliases) else {}

    @cached_property
    def arguments(self) -> list[Argument]:
        return read_arguments(parse_quietly(self.source))

    @property
    def keras_backend(self) -> str | None:
        return (
            keras_backend_in(ast.unparse(parse_quietly(self.source)))
            if b"KERAS_BACKEND" in self.source
            else None
        )


def read_modules(tree: Tree, paths: Iterable[Path]) -> dict[Path, Module]:
    """Read scripts, modules and notebooks."""
    return {path: _read(tree.root / path) for path in paths}


def _source(path: Path) -> bytes:
    if path.suffix == notebook.SUFFIX:
        return notebook.Notebook(path).source().encode(errors="replace")
    with path.open("rb") as file:
        return file.read(MAX_TEXT_BYTES)


def parse_quietly(source: bytes | str) -> ast.Module:
    """Parse Python without printing the warnings that old code causes, such as for invalid escapes."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source)


def _read(path: Path) -> Module:
    try:
        source = _source(path)
        syntax = parse_quietly(source)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return Module()
    is_script = b"__main__" in source or path.stem == "__main__" or path.suffix == notebook.SUFFIX
    module = Module(is_script=is_script, path=path)
    module.runs_code = module.is_script or any(map(_runs_code, syntax.body))
    aliases = module.aliases
    for block in syntax.body if module.is_script else ():
        if isinstance(block, ast.If) and "__main__" in ast.unparse(block.test):
            module.script_imports |= {node.lineno for node in block.body if isinstance(node, _ImportNode)}
    if b"sys.path" in source:
        module.path_strings = _path_strings(syntax)
    if path.name == "__init__.py" and _LISTS_FOLDER.search(source):
        module.imports_siblings = bool(re.search(rb"__all__ = \[\s*\w|import_module|__import__", source))
    for node, need in _imports(syntax.body, Need.CERTAIN):
        prefix = ""
        if isinstance(node, ast.ImportFrom):
            prefix = "." * node.level + (f"{node.module}." if node.module else "")
        for alias in node.names:
            name = prefix + alias.name
            module.imports.append(Import(name, node.lineno, need))
            top = alias.name.partition(".")[0]
            aliases[alias.asname or top] = name if alias.asname else prefix + top
            if need > Need.OPTIONAL and (api := apis.removed_api(name)):
                module.removed.setdefault(api.name, node.lineno)
    # Walking every expression costs more than parsing, so search the text for a removed name first.
    aliases.pop("*", None)
    libraries = apis.modules_with_removals()
    watched = {alias: name for alias, name in aliases.items() if name.partition(".")[0] in libraries}
    if watched and any(
        _removed(text.decode(), watched) for text in set(_mentions(tuple(watched)).findall(source))
    ):
        for name, line in _uses(syntax, watched, aliases):
            module.removed.setdefault(name, line)
        module.restored = set(_restored(syntax, watched))
    return module


def _runs_code(statement: ast.stmt) -> bool:
    is_call = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
    return is_call or isinstance(statement, ast.For | ast.While | ast.With)


@cache
def _mentions(aliases: tuple[str, ...]) -> re.Pattern[bytes]:
    return re.compile(rf"(?:{'|'.join(sorted(aliases, reverse=True))})(?:\.\w+)+".encode())


def _removed(name: str, aliases: dict[str, str]) -> str | None:
    first, _, rest = name.partition(".")
    api = apis.removed_api(f"{aliases[first]}.{rest}") if first in aliases else None
    return api.name if api else None


def _path_strings(syntax: ast.Module) -> list[str]:
    """Return the strings in calls that change sys.path, and in assignments to names such as `lib_path`."""
    statements = [
        node
        for node in ast.walk(syntax)
        if (isinstance(node, ast.Call) and re.search(r"sys\.path|add_\w*path", ast.unparse(node.func)))
        or (isinstance(node, ast.Assign) and node in syntax.body and _names_a_folder(node.targets[0]))
    ]
    nodes = (node for statement in statements for node in ast.walk(statement))
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _names_a_folder(target: ast.expr) -> bool:
    return bool(re.search(r"(?i)path|dir|root", ast.unparse(target)))


def _imports(block: list[ast.stmt], need: Need) -> Iterator[tuple[_ImportNode, Need]]:
    for node in block:
        if isinstance(node, _ImportNode):
            yield node, need
        elif isinstance(node, ast.Try):
            is_fatal = all(map(ends_program, node.handlers))
            yield from _imports(node.body + node.orelse, need if is_fatal else Need.OPTIONAL)
            for handler in node.handlers:
                yield from _imports(handler.body, Need.OPTIONAL)
            yield from _imports(node.finalbody, need)
        elif hasattr(node, "body"):
            inner = [*node.body, *getattr(node, "orelse", ())]
            yield from _imports(inner, min(need, _need_inside(node)))


def _need_inside(node: ast.stmt) -> Need:
    if isinstance(node, ast.With | ast.ClassDef):
        return Need.CERTAIN
    return Need.OPTIONAL if isinstance(node, ast.If) and tests_support(node.test) else Need.POSSIBLE


def _uses(syntax: ast.AST, watched: dict[str, str], imported: Container[str]) -> Iterator[tuple[str, int]]:
    """Yield each use of a removed API with its line, except where the code handles its absence."""
    pending = [syntax]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Attribute) and (chain := dotted(node)):
            if isinstance(node.ctx, ast.Load) and (name := _removed(chain, watched)):
                yield name, node.lineno
        else:
            pending += reversed(list(unguarded_children(node, imported)))


def _restored(syntax: ast.AST, watched: dict[str, str]) -> Iterator[str]:
    for node in ast.walk(syntax):
        match node:
            case ast.Attribute(ctx=ast.Store()):
                chain = dotted(node)
            case ast.Call(func=ast.Name(id="setattr"), args=[owner, ast.Constant(value=str(attribute)), _]):
                chain = f"{dotted(owner)}.{attribute}"
            case _:
                continue
        if name := _removed(chain, watched):
            yield name
