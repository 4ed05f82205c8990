"""Recognises code that already handles several library versions, so that porting rules leave it alone.

`usercode.guards` answers the wider question of whether a failure would be fatal. Here, a catch-all `except`
counts as a guard only around an import. Elsewhere it would hide the failure of a line that used to work.
"""

import re
from itertools import pairwise

from ast_grep_py import SgNode

from envbuild.port.edits import items_of, span_of
from envbuild.port.module import Module, is_field

_TESTS_VERSION = re.compile(
    r"__version__|version_info|Version\(|version\.parse|parse_version|\bPY[23]\b"
    r"|(?i:\b_?(is_)?(torch|pytorch|tf|tensorflow|keras|jax|numpy|np|gym|python)\w*_(version|major|minor|\d))"
)
_CATCHES_IMPORT = re.compile(r"ImportError|ModuleNotFoundError|\b(Base)?Exception\b|^$")
_CATCHES_USE = re.compile(r"AttributeError")
_ENDS_PROGRAM = re.compile(r"raise\b|(sys\.|os\._)?exit\(|quit\(")
_EARLY_EXITS = ("return_statement", "continue_statement", "break_statement")


def is_guarded(node: SgNode, module: Module) -> bool:
    if node.kind() == "comparison_operator" and _TESTS_VERSION.search(node.text()):
        # A test for a version that is itself wrong has to be corrected in every branch.
        return False
    chain = [node, *node.ancestors()]
    is_import = any(link.kind() in ("import_statement", "import_from_statement") for link in chain)
    catches = _CATCHES_IMPORT if is_import else _CATCHES_USE
    for child, parent in pairwise(chain):
        if any(_is_version_check(test, node, module) for test in _conditions_of(child, parent)):
            return True
        if parent.kind() == "try_statement" and _is_caught(child, parent, catches):
            return True
        if parent.kind() == "with_statement" and is_field(child, "body"):
            manager = items_of(parent)[0].text()
            if "suppress(" in manager and catches.search(manager):
                return True
    return False


def _conditions_of(child: SgNode, parent: SgNode) -> list[SgNode]:
    """Return the conditions in a node that decide whether one of its children runs."""
    earlier = [sibling for sibling in items_of(parent) if span_of(sibling)[1] <= span_of(child)[0]]
    match parent.kind():
        case "if_statement" | "elif_clause":
            branches = [items_of(sibling)[0] for sibling in earlier if sibling.kind() == "elif_clause"]
            return earlier[:1] + branches
        case "boolean_operator":
            return earlier
        case "conditional_expression":
            test = items_of(parent)[1]
            return [] if span_of(test) == span_of(child) else [test]
        case "block":
            return [items_of(statement)[0] for statement in earlier if _exits_early(statement)]
    return []


def _exits_early(statement: SgNode) -> bool:
    body = statement.field("consequence") if statement.kind() == "if_statement" else None
    return body is not None and any(last.kind() in _EARLY_EXITS for last in items_of(body)[-1:])


def _is_version_check(test: SgNode, guarded: SgNode, module: Module) -> bool:
    if _TESTS_VERSION.search(test.text()):
        return True
    calls = test.find_all(pattern="hasattr($OWNER, $NAME)") if "hasattr" in test.text() else []
    return any(
        module.dotted(call["OWNER"]) or f".{call['NAME'].text()[1:-1]}" in guarded.text() for call in calls
    )


def _is_caught(child: SgNode, statement: SgNode, catches: re.Pattern[str]) -> bool:
    """Return whether `child` is a matching `except` clause that recovers, or the `try` body that it protects."""
    for handler in (clause for clause in items_of(statement) if clause.kind() == "except_clause"):
        *caught, body = items_of(handler)
        recovers = not any(_ENDS_PROGRAM.match(last.text()) for last in items_of(body)[-1:])
        is_involved = is_field(child, "body") or span_of(child) == span_of(handler)
        if is_involved and recovers and catches.search(" ".join(node.text() for node in caught)):
            return True
    return False
