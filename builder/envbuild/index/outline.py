"""The names that a module's source defines and imports, found without running it."""

import ast
import contextlib
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

# A top-level function or class, with its decorators and its body.
_DEFINITION = re.compile(
    rb"^(?:@.*\n(?:[ )].*\n)*)*(?:async def|def|class) (\w+).*\n(?:(?:[ \t)\]#\r].*)?\n)*", re.MULTILINE
)
_DEPRECATIONS = re.compile(r"_*deprecat")
_Assignment = ast.Assign | ast.AugAssign | ast.AnnAssign
_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass
class Outline:
    names: set[str] = field(default_factory=set)
    # Its `__all__`, where that is written out as one list.
    exported: set[str] | None = None
    # Each `from module import name`. A relative module keeps its dots.
    imports: set[tuple[str, str]] = field(default_factory=set)
    # `Class#`, `Class#member`, `Class#method(keyword` and `#function(keyword`.
    details: set[str] = field(default_factory=set)


def outline(source: bytes, with_details: bool) -> Outline:
    """Leaving out the details is several times as fast. Source that does not parse defines nothing."""
    found = Outline()
    attempts = [source] if with_details else [_DEFINITION.sub(rb"\1 = 0\n", source), source]
    for text in attempts:
        with contextlib.suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            statements = list(_flattened(ast.parse(text).body))
            for statement in statements:
                _note(statement, found)
            if b"deprecat" in text:
                found.names.update(_deprecated(statements))
            break
    if not with_details:
        found.details.clear()
    return found


def _flattened(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """Statements under `if`, `try` and `with` count, whichever branch they are in."""
    for statement in body:
        if isinstance(statement, ast.If):
            yield from _flattened([*statement.body, *statement.orelse])
        elif isinstance(statement, ast.With):
            yield from _flattened(statement.body)
        elif isinstance(statement, ast.Try):
            handled = [each for handler in statement.handlers for each in handler.body]
            yield from _flattened([*statement.body, *handled, *statement.orelse])
        else:
            yield statement


def _note(statement: ast.stmt, found: Outline) -> None:
    found.names.update(_bound(statement))
    if isinstance(statement, ast.ImportFrom):
        module = "." * statement.level + (statement.module or "")
        found.imports.update((module, alias.name) for alias in statement.names)
    elif isinstance(statement, ast.Delete):
        found.names.difference_update(each.id for each in statement.targets if isinstance(each, ast.Name))
    elif isinstance(statement, ast.ClassDef):
        members = {"", *_members(statement), *_inherited(statement, found)}
        found.details.update(f"{statement.name}#{member}" for member in members)
    elif isinstance(statement, _Function):
        found.details.update(f"#{each}" for each in _signature(statement))
    elif isinstance(statement, _Assignment) and _bound(statement) == ["__all__"]:
        listed = _keys(statement.value)
        found.names |= listed
        found.exported = listed if listed and not isinstance(statement, ast.AugAssign) else None


def _deprecated(statements: list[ast.stmt]) -> Iterator[str]:
    """The names that a module still serves from a table of deprecations, without binding them."""
    tables: dict[str, set[str]] = {}
    for statement in statements:
        if isinstance(statement, _Assignment):
            for target in _targets(statement):
                if isinstance(target, ast.Name):
                    tables[target.id] = _keys(statement.value)
                    yield from tables[target.id] if _DEPRECATIONS.match(target.id) else ()
                elif isinstance(target, ast.Subscript) and _DEPRECATIONS.match(ast.unparse(target.value)):
                    yield from _texts([target.slice])
        elif isinstance(statement, ast.Expr) and _DEPRECATIONS.match(ast.unparse(statement)):
            # The table is filled from a list, as NumPy's is.
            for node in ast.walk(statement):
                if isinstance(node, ast.comprehension):
                    yield from tables.get(ast.unparse(node.iter), ())


def _keys(table: ast.expr | None) -> set[str]:
    if isinstance(table, ast.Dict):
        # JAX keeps the entry of a name that has gone, with None in the place of its value.
        entries = zip(table.keys, table.values, strict=True)
        return _texts(key for key, entry in entries if not _ends_in_none(entry))
    if isinstance(table, ast.List | ast.Tuple):
        return _texts(row.elts[0] if isinstance(row, ast.Tuple) and row.elts else row for row in table.elts)
    return set()


def _ends_in_none(entry: ast.expr) -> bool:
    return isinstance(entry, ast.Tuple) and [ast.unparse(each) for each in entry.elts[-1:]] == ["None"]


def _texts(nodes: Iterable[ast.expr | None]) -> set[str]:
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str) and value.isidentifier()}


def _bound(statement: ast.stmt) -> list[str]:
    if isinstance(statement, _Function | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [each.asname or each.name.partition(".")[0] for each in statement.names if each.name != "*"]
    return [each.id for each in _targets(statement) if isinstance(each, ast.Name)]


def _targets(statement: ast.stmt) -> list[ast.expr]:
    if isinstance(statement, ast.AnnAssign | ast.AugAssign):
        return [statement.target]
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return [each for one in targets for each in (one.elts if isinstance(one, ast.Tuple) else [one])]


def _members(definition: ast.ClassDef) -> Iterator[str]:
    for statement in _flattened(definition.body):
        yield from _bound(statement)
        if isinstance(statement, ast.AnnAssign):
            # A data class takes its fields as keywords.
            yield from (f"__init__({name}" for name in _bound(statement))
        elif isinstance(statement, _Function):
            yield from _signature(statement)
            if statement.name == "__init__":
                targets = (each for line in _flattened(statement.body) for each in _targets(line))
                yield from (each.attr for each in targets if isinstance(each, ast.Attribute))


def _inherited(definition: ast.ClassDef, found: Outline) -> list[str]:
    """From base classes in the same module, to which a member often moves before it goes."""
    named = (f"{base.id}#" for base in definition.bases if isinstance(base, ast.Name))
    bases = tuple(base for base in named if base in found.details)
    if not bases:
        return []
    return [each.partition("#")[2] for each in found.details if each.startswith(bases) and "(" not in each]


def _signature(function: _Function) -> list[str]:
    keywords = [each.arg for each in (*function.args.args, *function.args.kwonlyargs)]
    # A decorator such as deprecate_kwarg("old", new_name="new") keeps a keyword alive.
    for call in function.decorator_list:
        if isinstance(call, ast.Call) and "deprecat" in ast.unparse(call.func):
            keywords += _texts(call.args)
    return [function.name, *(f"{function.name}({each}" for each in keywords if each not in ("self", "cls"))]
