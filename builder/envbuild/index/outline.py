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
            for statement in _flattened(ast.parse(text).body):
                _note(statement, found)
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
        found.details.update(f"{statement.name}#{member}" for member in ["", *_members(statement)])
    elif isinstance(statement, _Function):
        found.details.update(f"#{each}" for each in _signature(statement))
    elif isinstance(statement, ast.Assign | ast.AugAssign | ast.AnnAssign):
        _note_listed(statement, found)


def _note_listed(statement: ast.Assign | ast.AugAssign | ast.AnnAssign, found: Outline) -> None:
    """Modules serve names that they do not bind: those in `__all__`, and in a table of deprecations."""
    target, value = next(iter(_bound(statement)), ""), statement.value
    if target == "__all__":
        is_list = isinstance(value, ast.List | ast.Tuple)
        listed = _texts(value.elts) if isinstance(value, ast.List | ast.Tuple) else set()
        found.names |= listed
        found.exported = listed if is_list and not isinstance(statement, ast.AugAssign) and listed else None
    elif target == "_deprecations" and isinstance(value, ast.Dict):
        # JAX keeps the entry of a name that has gone, with None in the place of its value.
        entries = zip(value.keys, value.values, strict=True)
        found.names |= _texts(key for key, entry in entries if not ast.unparse(entry).endswith(", None)"))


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


def _signature(function: _Function) -> list[str]:
    keywords = [each.arg for each in (*function.args.args, *function.args.kwonlyargs)]
    return [function.name, *(f"{function.name}({each}" for each in keywords if each not in ("self", "cls"))]
