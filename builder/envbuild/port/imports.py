"""Rewrites import statements whose names have moved or gone."""

import keyword
import re
from collections import defaultdict
from collections.abc import Mapping

from ast_grep_py import SgNode

from envbuild.port.edits import Edit, items_of, removing, replacing, span_of, starts_line, statement_break
from envbuild.port.module import Import, Module, dotted_name


def is_name(target: str) -> bool:
    """Return whether a rename's target is a dotted name, and not an expression such as `True`."""
    return re.fullmatch(r"[\w.:]+", target) is not None and not keyword.iskeyword(target)


def with_moved(statement: SgNode, targets: Mapping[str, str | None], module: Module) -> Edit:
    """Return an edit that imports moved names from their new places.

    `targets` maps an old dotted name to its replacement, or to None if the import is to be removed.
    """
    text = module.text
    start = span_of(statement)[0]
    # The statement's entries, by the module after `from`, which is "" for a plain import.
    groups: dict[str, list[str]] = defaultdict(list)
    assignments = []
    for entry in (entry for entry in module.imports if span_of(entry.statement)[0] == start):
        target = targets.get(entry.dotted)
        if entry.dotted not in targets:
            groups[items_of(statement)[0].text() if entry.is_from else ""].append(entry.node.text())
        elif target and (not is_name(target) or target.startswith("builtins.")):
            assignments.append(f"{entry.variable} = {target.removeprefix('builtins.')}")
        elif target:
            parent, written = _entry_for(entry, target)
            groups[parent].append(written)
    lines = [
        f"from {parent} " * bool(parent) + f"import {', '.join(names)}" for parent, names in groups.items()
    ]
    if lines or assignments:
        return replacing(statement, statement_break(text, start).join(lines + assignments))
    block = statement.ancestors()[0]
    has_own_line = starts_line(text, start) and not text[span_of(statement)[1] :].lstrip(" ").startswith(";")
    # A block must keep a statement, and its other imports may be removed at the same time.
    keeps_statement = block.kind() == "module" or any("import" not in item.kind() for item in items_of(block))
    return (
        removing(span_of(statement), text)
        if has_own_line and keeps_statement
        else replacing(statement, "pass")
    )


def _entry_for(entry: Import, target: str) -> tuple[str, str]:
    """Return the module after `from`, if there is to be one, and the text after `import`."""
    dotted = dotted_name(target)
    if not entry.is_from and not entry.alias:
        return "", dotted
    parent, _, last = dotted.rpartition(".")
    return parent, last if last == entry.variable else f"{last} as {entry.variable}"
