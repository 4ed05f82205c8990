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
    # The module's `__all__`, if that is a single literal list.
    exported: set[str] | None = None
    # Each `from module import name`. A relative module keeps its dots.
    imports: set[tuple[str, str]] = field(default_factory=set)
    # Class members and keyword arguments, as `Class#`, `Class#member`, `Class#method(keyword` or `#function(keyword`.
    details: set[str] = field(default_factory=set)


def parse_quietly(source: str | bytes) -> ast.Module | None:
    """Parse another project's source without printing its warnings. Return None if it is not valid Python."""
    with contextlib.suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source)
    return None


def outline(source: bytes, with_details: bool) -> Outline:
    """Return the outline, which is empty if the source does not parse. `with_details` is several times slower."""
    result = Outline()
    without_bodies = None if with_details else parse_quietly(_DEFINITION.sub(rb"\1 = 0\n", source))
    module = without_bodies or parse_quietly(source)
    # A very deeply nested expression can exhaust the stack.
    with contextlib.suppress(RecursionError, ValueError):
        statements = list(_flattened(module.body if module else []))
        for statement in statements:
            _record(statement, result)
        if b"deprecat" in source:
            result.names.update(_deprecated(statements))
    if not with_details:
        result.details.clear()
    return result


def _flattened(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements, including those in any branch of an `if`, `try` or `with`."""
    for statement in body:
        if isinstance(statement, ast.If):
            yield from _flattened([*statement.body, *statement.orelse])
        elif isinstance(statement, ast.With):
            yield from _flattened(statement.body)
        elif isinstance(statement, ast.Try):
            handled = [inner for handler in statement.handlers for inner in handler.body]
            yield from _flattened([*statement.body, *handled, *statement.orelse])
        else:
            yield statement


def _record(statement: ast.stmt, result: Outline) -> None:
    result.names.update(_bound(statement))
    if isinstance(statement, ast.ImportFrom):
        module = "." * statement.level + (statement.module or "")
        result.imports.update((module, alias.name) for alias in statement.names)
    elif isinstance(statement, ast.Delete):
        result.names.difference_update(name.id for name in statement.targets if isinstance(name, ast.Name))
    elif isinstance(statement, ast.ClassDef):
        members = {"", *_members(statement), *_inherited(statement, result)}
        result.details.update(f"{statement.name}#{member}" for member in members)
    elif isinstance(statement, _Function):
        result.details.update(f"#{detail}" for detail in _signature(statement))
    elif isinstance(statement, _Assignment) and _bound(statement) == ["__all__"]:
        listed = _keys(statement.value)
        result.names |= listed
        result.exported = listed if listed and not isinstance(statement, ast.AugAssign) else None


def _deprecated(statements: list[ast.stmt]) -> Iterator[str]:
    """Yield the deprecated names that a module does not define, but still provides through a lookup table."""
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
        # Skip entries that end in None, which is how JAX's table marks a name that has been removed.
        entries = zip(table.keys, table.values, strict=True)
        return _texts(key for key, entry in entries if not _ends_in_none(entry))
    if isinstance(table, ast.List | ast.Tuple):
        return _texts(row.elts[0] if isinstance(row, ast.Tuple) and row.elts else row for row in table.elts)
    return set()


def _ends_in_none(entry: ast.expr) -> bool:
    return isinstance(entry, ast.Tuple) and [ast.unparse(last) for last in entry.elts[-1:]] == ["None"]


def _texts(nodes: Iterable[ast.expr | None]) -> set[str]:
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str) and value.isidentifier()}


def _bound(statement: ast.stmt) -> list[str]:
    if isinstance(statement, _Function | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Import | ast.ImportFrom):
        aliases = (alias for alias in statement.names if alias.name != "*")
        return [alias.asname or alias.name.partition(".")[0] for alias in aliases]
    return [target.id for target in _targets(statement) if isinstance(target, ast.Name)]


def _targets(statement: ast.stmt) -> list[ast.expr]:
    if isinstance(statement, ast.AnnAssign | ast.AugAssign):
        return [statement.target]
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return [part for node in targets for part in (node.elts if isinstance(node, ast.Tuple) else [node])]


def _members(definition: ast.ClassDef) -> Iterator[str]:
    for statement in _flattened(definition.body):
        yield from _bound(statement)
        if isinstance(statement, ast.AnnAssign):
            # A data class takes its fields as keywords.
            yield from (f"__init__({name}" for name in _bound(statement))
        elif isinstance(statement, _Function):
            yield from _signature(statement)
            if statement.name == "__init__":
                targets = (target for line in _flattened(statement.body) for target in _targets(line))
                yield from (target.attr for target in targets if isinstance(target, ast.Attribute))
            yield from _assigned_to_self(statement.body)


def _assigned_to_self(body: list[ast.stmt]) -> Iterator[str]:
    """Yield the attributes that a method sets on its own object, in any branch or loop."""
    for statement in _flattened(body):
        if isinstance(statement, ast.For | ast.While):
            yield from _assigned_to_self(statement.body)
        for target in _targets(statement):
            if isinstance(target, ast.Attribute) and ast.unparse(target.value) == "self":
                yield target.attr


def _inherited(definition: ast.ClassDef, result: Outline) -> list[str]:
    """Return the members of base classes in the same module. A member often moves there before it is removed."""
    named = (f"{base.id}#" for base in definition.bases if isinstance(base, ast.Name))
    bases = tuple(base for base in named if base in result.details)
    if not bases:
        return []
    return [key.partition("#")[2] for key in result.details if key.startswith(bases) and "(" not in key]


def _signature(function: _Function) -> list[str]:
    keywords = [argument.arg for argument in (*function.args.args, *function.args.kwonlyargs)]
    # A decorator such as deprecate_kwarg("old", new_name="new") keeps a keyword alive.
    for call in function.decorator_list:
        if isinstance(call, ast.Call) and "deprecat" in ast.unparse(call.func):
            keywords += _texts(call.args)
    return [function.name, *(f"{function.name}({name}" for name in keywords if name not in ("self", "cls"))]
