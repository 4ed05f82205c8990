"""Known one-line changes that let a repository's code run on the chosen stack."""

import contextlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from packaging.requirements import Requirement

from envbuild.catalog import distributions
from envbuild.catalog.package_schema import Rewrite
from envbuild.core import ranges
from envbuild.core.errors import InputError
from envbuild.plan.stack import Stack
from envbuild.probe import notebook
from envbuild.profile.write import Commented
from envbuild.usercode.lines import Line, Place
from envbuild.usercode.tree import Tree
from envbuild.usercode.usage import Usage

# This is one line, so that the file's line numbers do not change. Profiles and locks hold its exact text.
_LEAVE_OWN_FOLDER = (
    "import os, sys; sys.path[:] = "
    "[at for at in sys.path if os.path.realpath(at) != os.path.dirname(os.path.realpath(__file__))]"
)


@dataclass
class Patches:
    entries: list[Commented] = field(default_factory=list)
    places: set[Place] = field(default_factory=set)


def find_patches(
    tree: Tree, usage: Usage, lines: list[Line], stack: Stack, into: Path, will_port: bool
) -> Patches:
    """With `will_port`, the source's removed APIs are left to the port, which writes them all into one diff."""
    patches = Patches()
    for line in lines:
        for row in distributions.named(line.name).rewrites:
            is_affected = ranges.ends_within(line.requirement.specifier, row.releases)
            if row.file and is_affected and _applies(row, stack):
                entry = {"package": line.name, "file": row.file, "replace": row.old, "with": row.new}
                patches.entries.append(Commented(entry, f"{line.text} fails with {row.when}"))
    records = distributions.known().values()
    rows = [row for record in records for row in record.rewrites if not row.file and _applies(row, stack)]
    rows = [] if will_port else rows
    tops = {Requirement(row.when).name for row in rows}
    paths = (use.place.file for use in usage.third_party if use.imported.top.startswith(tuple(tops)))
    for path in dict.fromkeys(path for path in paths if str(path).isprintable()):
        with contextlib.suppress(InputError):
            _patch_source(path, tree.text(path.relative_to(into)), rows, patches)
    if usage.entry and usage.entry.suffix != notebook.SUFFIX:
        patches.entries += _unshadowing_patch(usage.entry, tree, usage, into)
    return patches


def _unshadowing_patch(entry: Path, tree: Tree, usage: Usage, into: Path) -> list[Commented]:
    """Take the script's folder off sys.path if a file in it, such as optax.py, would shadow a library."""
    hidden = [
        use.imported.top
        for use in usage.third_party
        if use.place.file == entry.with_name(f"{use.imported.top}.py")
    ]
    imports = usage.catalogue.modules[entry].imports
    if not (hidden and str(entry).isprintable() and any(item.top == entry.parts[0] for item in imports)):
        return []
    text = tree.text(entry.relative_to(into))
    lines = re.findall(r"(?m)^(?:import|from) (?!__future__).*", text)
    first = next((line for line in lines if text.count(line) == 1), None)
    patch = {"file": entry, "replace": first, "with": f"{_LEAVE_OWN_FOLDER}; {first}"}
    return [Commented(patch, f"the {hidden[0]}.py beside it would hide the installed one")] if first else []


def _applies(row: Rewrite, stack: Stack) -> bool:
    when = Requirement(row.when)
    return when.name == stack.framework and when.specifier.contains(stack.version)


def _as_stored(code: str, path: Path) -> str:
    """Return code as the file holds it. A notebook holds it inside a JSON string."""
    return json.dumps(code)[1:-1] if path.suffix == notebook.SUFFIX else code


def _patch_source(path: Path, text: str, rows: list[Rewrite], patches: Patches) -> None:
    for row in rows:
        old = _as_stored(row.old, path)
        # A patch replaces every occurrence, so none may be the start of something longer.
        matches = list(re.finditer(rf"{re.escape(old)}(?![\w,]| as )", text))
        if matches and len(matches) == text.count(old):
            count = len(matches) if len(matches) > 1 else None
            entry = {"file": path, "replace": old, "with": _as_stored(row.new, path), "count": count}
            patches.entries.append(Commented(entry, f"this fails with {row.when}"))
            patches.places |= {Place(path, text.count("\n", 0, match.start()) + 1) for match in matches}
