"""Known one-line changes that let a repository's code run on the chosen stack."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from packaging.requirements import Requirement

from envbuild.catalog import distributions
from envbuild.catalog.package_schema import Rewrite
from envbuild.core import ranges
from envbuild.core.errors import InputError
from envbuild.plan.stack import Stack
from envbuild.profile.write import Commented
from envbuild.usercode.lines import Line, Place
from envbuild.usercode.tree import Tree
from envbuild.usercode.usage import Usage

# On one line, so that the file's line numbers stay.
_LEAVE_OWN_FOLDER = (
    "import os, sys; sys.path[:] = "
    "[at for at in sys.path if os.path.realpath(at) != os.path.dirname(os.path.realpath(__file__))]"
)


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
    if usage.entry:
        found.entries += _unhiding(usage.entry, tree, usage, into)
    return found


def _unhiding(entry: Path, tree: Tree, usage: Usage, into: Path) -> list[Commented]:
    """Python searches a script's folder first. In a package, an optax.py there would hide the real optax."""
    hidden = [
        use.imported.top
        for use in usage.third_party
        if use.place.file == entry.with_name(f"{use.imported.top}.py")
    ]
    imports = usage.catalogue.modules[entry].imports
    if not (hidden and str(entry).isprintable() and any(each.top == entry.parts[0] for each in imports)):
        return []
    text = tree.text(entry.relative_to(into))
    lines = re.findall(r"(?m)^(?:import|from) (?!__future__).*", text)
    first = next((line for line in lines if text.count(line) == 1), None)
    patch = {"file": entry, "replace": first, "with": f"{_LEAVE_OWN_FOLDER}; {first}"}
    return [Commented(patch, f"the {hidden[0]}.py beside it would hide the installed one")] if first else []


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
