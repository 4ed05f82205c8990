"""Recognises code that copes with the absence of a module or an attribute."""

from __future__ import annotations

import ast
import re
from typing import Container

_ASKS_FOR_SUPPORT = re.compile(
    r"(?i:version|TYPE_CHECKING|is_\w+_available|find_spec|signature)|^(PY[23]|platform)$|_(MAJOR|MINOR|AVAILABLE)$|^_?HAS_"
)
_CATCHES = ("AttributeError", "ImportError", "ModuleNotFoundError", "TypeError", "Exception", "BaseException")
_EXITS = ("sys.exit", "exit", "quit", "os._exit")


def dotted(node: ast.AST | None) -> str:
    """Return a chain of attributes such as `np.random.seed`, or nothing for any other expression."""
    if isinstance(node, ast.Attribute):
        owner = dotted(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def is_exit(statement: ast.AST) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and dotted(call.func) in _EXITS


def tests_support(test: ast.AST, variables: Container[str]) -> bool:
    """Tell whether a condition checks for a library's version or feature.

    `hasattr` on one of `variables` does not count, since those are the code's own objects.
    """
    for node in ast.walk(test):
        if isinstance(node, ast.Call) and dotted(node.func) == "hasattr" and node.args:
            if dotted(node.args[0]).partition(".")[0] not in variables:
                return True
        elif _ASKS_FOR_SUPPORT.search(getattr(node, "id", None) or getattr(node, "attr", "")):
            return True
    return False


def is_guard(node: ast.AST, variables: Container[str]) -> bool:
    """Tell whether the code inside a node is prepared for another release of a library."""
    if isinstance(node, (ast.If, ast.IfExp)):
        return tests_support(node.test, variables)
    if isinstance(node, ast.BoolOp):
        return tests_support(node.values[0], variables)
    if isinstance(node, ast.With):
        return any("suppress" in dotted(getattr(item.context_expr, "func", None)) for item in node.items)
    return isinstance(node, ast.Try) and any(map(_recovers, node.handlers))


def _recovers(handler: ast.ExceptHandler) -> bool:
    last = handler.body[-1]
    if isinstance(last, ast.Raise) or is_exit(last):
        return False
    return handler.type is None or any(dotted(node) in _CATCHES for node in ast.walk(handler.type))
