"""Recognises code that handles a missing module or attribute."""

import ast
import re
from collections.abc import Container, Iterator

from envbuild.probe.scan.guards import dotted, is_exit

_TESTS_FOR_SUPPORT = re.compile(r"version|TYPE_CHECKING|is_\w+_available", re.IGNORECASE)
_CATCHES_ATTRIBUTE_ERROR = re.compile(r"\b(AttributeError|Exception|BaseException)\b")


def ends_program(handler: ast.ExceptHandler) -> bool:
    return isinstance(handler.body[-1], ast.Raise) or is_exit(handler.body[-1])


def tests_support(test: ast.expr, modules: Container[str] | None = None) -> bool:
    """Return whether a condition asks for a version or a feature.

    If `modules` is given, `hasattr` counts only when it asks about one of those names.
    """
    for node in ast.walk(test):
        if isinstance(node, ast.Call) and dotted(node.func) == "hasattr" and node.args:
            if modules is None or dotted(node.args[0]).partition(".")[0] in modules:
                return True
        elif _TESTS_FOR_SUPPORT.search(getattr(node, "id", None) or getattr(node, "attr", "")):
            return True
    return False


def unguarded_children(node: ast.AST, modules: Container[str]) -> Iterator[ast.AST]:
    """Yield the parts of a node in which a missing attribute of one of `modules` would be fatal."""
    if isinstance(node, ast.Try):
        yield from _unguarded_in_try(node)
    elif not _is_guard(node, modules):
        for _, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield child
                    if _leaves_early(child, modules):
                        break


def _unguarded_in_try(node: ast.Try) -> Iterator[ast.AST]:
    caught = {
        handler: ast.unparse(handler.type) if handler.type else "BaseException" for handler in node.handlers
    }
    if all(ends_program(handler) for handler in caught if _CATCHES_ATTRIBUTE_ERROR.search(caught[handler])):
        yield from node.body
        # A handler of ImportError holds the fallback for another release.
        yield from (handler for handler in caught if not re.search("Import|ModuleNotFound", caught[handler]))
    yield from (*node.orelse, *node.finalbody)


def _is_guard(node: ast.AST, modules: Container[str]) -> bool:
    if isinstance(node, ast.If | ast.IfExp):
        return tests_support(node.test, modules)
    if isinstance(node, ast.BoolOp):
        return tests_support(node.values[0], modules)
    if isinstance(node, ast.With):
        managers = (ast.unparse(item.context_expr) for item in node.items)
        return any("suppress(" in text and _CATCHES_ATTRIBUTE_ERROR.search(text) for text in managers)
    return False


def _leaves_early(node: ast.AST, modules: Container[str]) -> bool:
    """Return whether this is an `if not hasattr(…): return`, which guards the rest of its block."""
    return (
        isinstance(node, ast.If)
        and isinstance(node.body[-1], ast.Return | ast.Continue | ast.Break)
        and tests_support(node.test, modules)
    )
