"""Known one-line changes that let older code run on the chosen release of its framework."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from packaging.requirements import Requirement

from envbuild.adopt import ranges
from envbuild.adopt.lines import Line, Place
from envbuild.adopt.tree import Tree
from envbuild.adopt.usage import Usage
from envbuild.catalog import distributions
from envbuild.catalog.package_schema import Rewrite
from envbuild.errors import InputError
from envbuild.plan.stack import Stack
from envbuild.profile.write import Commented


@dataclass
class Patches:
    entries: list[Commented] = field(default_factory=list)
    places: set[Place] = field(default_factory=set)


def find_patches(tree: Tree, usage: Usage, lines: list[Line], stack: Stack, into: Path) -> Patches:
    found = Patches()
    for line in lines:
        for row in distributions.named(line.name).rewrites:
            if (
                row.file
                and _applies(row, stack)
                and ranges.ends_within(line.requirement.specifier, row.releases)
            ):
                entry = {"package": line.name, "file": row.file, "replace": row.old, "with": row.new}
                found.entries.append(Commented(entry, f"{line.text} fails with {row.when}"))
    records = distributions.known().values()
    rows = [row for record in records for row in record.rewrites if not row.file and _applies(row, stack)]
    tops = {Requirement(row.when).name for row in rows}
    paths = (use.place.file for use in usage.third_party if use.imported.top.startswith(tuple(tops)))
    for path in dict.fromkeys(path for path in paths if str(path).isprintable()):
        try:
            _patch_source(path, tree.text(path.relative_to(into)), rows, found)
        except InputError:
            continue
    return found


def _applies(row: Rewrite, stack: Stack) -> bool:
    when = Requirement(row.when)
    return when.name == stack.framework and when.specifier.contains(stack.version)


def _patch_source(path: Path, text: str, rows: list[Rewrite], found: Patches) -> None:
    for row in (row for row in rows if row.old in text):
        # A patch replaces every occurrence, so none may be the start of something longer.
        whole = list(re.finditer(rf"{re.escape(row.old)}(?![\w,]| as )", text))
        if len(whole) == text.count(row.old):
            count = len(whole) if len(whole) > 1 else None
            entry = {"file": path, "replace": row.old, "with": row.new, "count": count}
            found.entries.append(Commented(entry, f"this fails with {row.when}"))
            found.places |= {Place(path, text.count("\n", 0, each.start()) + 1) for each in whole}
