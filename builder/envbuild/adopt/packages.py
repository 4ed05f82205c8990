"""Adapts the repository's packages to the chosen stack and to each other."""

import datetime
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from envbuild.adopt import bounds
from envbuild.adopt.declared import Declared
from envbuild.adopt.notes import Notes
from envbuild.adopt.stack import FittedStack
from envbuild.catalog import distributions
from envbuild.core import ranges
from envbuild.core.versions import v
from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX
from envbuild.plan.companions import companion_bounds
from envbuild.plan.conflicts import conflict
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan
from envbuild.plan.request import exact_pin, framework_of
from envbuild.plan.stack import Stack
from envbuild.profile.write import Commented, Entry
from envbuild.usercode.lines import Line, is_one_of


def adapt_to_stack(declared: Declared, fitted: FittedStack, plan: Plan) -> list[Line]:
    """Return the packages for the profile, and record each change in `declared.notes`."""
    python = fitted.stack.python
    notes = declared.notes
    applicable = (line for line in declared.packages if line.applies(python, plan.platform))
    lines = filter(None, (_for_stack(line, fitted, notes) for line in applicable))
    usable = [bounds.with_wheels(_installable(line, notes), python, notes) for line in lines]
    planned = {bound.name: bound.specifier for bound in map(Requirement, companion_bounds(plan))}
    for position, line in enumerate(usable):
        if not ranges.overlap(line.requirement.specifier, planned.get(line.name, SpecifierSet())):
            why = f"that version is not built for {plan.framework.name} {plan.framework.version}"
            usable[position] = notes.replaced(line, _with_versions(line, ""), why)
    return _merge_duplicates(usable, notes)


def limiting_entries(lines: list[Line], fitted: FittedStack, notes: Notes) -> list[Commented]:
    """Return the repository's constraints or overrides, without those that would undo a move of the framework."""
    stack = fitted.stack
    tied = (stack.framework, *distributions.repositories().frameworks[stack.framework].tied)
    entries = []
    for line in lines:
        is_in_the_way = is_one_of(line.name, tied) or conflict(line.name, line.requirement.specifier, stack)
        if fitted.has_moved and is_in_the_way:
            notes.dropped(line.place, line.text, f"it was chosen for another release than {stack.release}")
        else:
            entries.append(Commented(line.text, f"from {line.place}"))
    return entries


def _with_versions(line: Line, versions: str) -> str:
    requirement = line.requirement
    requirement.specifier = SpecifierSet(versions)
    return str(requirement)


def _for_stack(line: Line, fitted: FittedStack, notes: Notes) -> Line | None:
    """Return the line to install with this stack, or None if the plan supplies the package."""
    stack = fitted.stack
    framework = FRAMEWORKS[stack.framework]
    requirement = line.requirement
    requirement.marker = None
    line = replace(line, text=str(requirement))
    name = framework_of(requirement)
    pin = exact_pin(requirement.specifier)
    if name in (framework.name, *framework.cpu_twins):
        if stack.cuda and (name in framework.cpu_twins or (pin and v(pin).local == "cpu")):
            notes.changed(line.place, line.text, "the CUDA build is installed instead of the CPU build")
        return None
    if name == framework.binary_package:
        usual = [framework.binary_of(row) for row in framework.releases() if row.version == stack.version]
        return None if stack.binary in usual else replace(line, text=f"{name}=={stack.binary.version}")
    is_tied = is_one_of(name, distributions.repositories().frameworks[framework.name].tied)
    if fitted.has_moved and requirement.specifier and is_tied:
        why = (
            f"the version was chosen for another {framework.name} release than the profile's {stack.version}"
        )
        return notes.replaced(line, _with_versions(line, _versions_after_move(line, stack)), why)
    if any(name in (other.name, other.binary_package) for other in FRAMEWORKS.values()):
        return _for_the_cpu(line, stack, notes)
    if pin and v(pin).local:
        return notes.replaced(
            line, _with_versions(line, f"=={line.pin}"), "envbuild picks the build for the GPU"
        )
    return line


def _versions_after_move(line: Line, stack: Stack) -> str:
    """Return a range that allows any version before the next release that would break the code."""
    ceiling = ranges.highest(line.requirement.specifier)
    if ceiling and distributions.repositories().frameworks[stack.framework].takes_old_neighbours:
        for row in distributions.named(line.name).upheavals:
            if ceiling < v(row.release) and v(stack.python) <= v(row.last_python or stack.python):
                return f"<{row.release}"
    return ""


def _for_the_cpu(line: Line, stack: Stack, notes: Notes) -> Line:
    name = framework_of(line.requirement)
    table = distributions.repositories().frameworks.get(name)
    clauses = (clause.operator + clause.version.partition("+")[0] for clause in line.requirement.specifier)
    text = ((table and table.cpu_package) or name) + ",".join(clauses)
    if line.why:
        return replace(line, text=text)
    return notes.replaced(line, text, f"{stack.framework} does the training, so the CPU build is enough")


def _installable(line: Line, notes: Notes) -> Line:
    record = distributions.named(line.name)
    if record.git and not line.requirement.url:
        text = distributions.requirement_for(line.name, line.pin)
        return notes.replaced(line, text, "its authors publish it in git, not on PyPI")
    if line.pin in record.unusable:
        text = _with_versions(line, f"=={record.unusable[line.pin]}")
        return notes.replaced(line, text, "the pinned release cannot be installed from PyPI")
    return line


def _merge_duplicates(lines: list[Line], notes: Notes) -> list[Line]:
    """Keep one line for each distribution, and one among variants that would overwrite each other's files."""
    kept: dict[str, Line] = {}
    for line in lines:
        key = distributions.named(line.name).variant_of or line.name
        other = kept.setdefault(key, line)
        if line.index and not other.index:
            other = kept[key] = replace(other, index=line.index)
        if other.text == line.text:
            continue
        merged = other.requirement
        is_same_package = other.name == line.name and not (merged.url or line.requirement.url)
        if is_same_package and ranges.overlap(merged.specifier, line.requirement.specifier):
            merged.specifier &= line.requirement.specifier
            merged.extras |= line.requirement.extras
            kept[key] = replace(other, text=str(merged))
            continue
        kept[key], loser = sorted([line, other], key=_penalties)
        if is_same_package:
            why = f"it conflicts with {kept[key].text} at {kept[key].place}"
            notes.dropped(loser.place, loser.text, why, "Check the version under `packages`.")
        else:
            notes.dropped(loser.place, loser.text, "another requirement installs the same files")
    return list(kept.values())


def _penalties(line: Line) -> tuple[bool, ...]:
    """Rank duplicate lines. pip's wins, as pip runs after conda, and so does a variant, as it is deliberate."""
    is_plain = distributions.named(line.name).variant_of is None
    return line.is_from_conda, not line.requirement.url, not line.requirement.specifier, is_plain


def undeclared_needs(lines: list[Line], as_of: datetime.date) -> list[Line]:
    listed = {line.name for line in lines}
    return [
        Line(name, line.place, why=f"{line.name}{row.releases} imports it and does not declare it")
        for line in lines
        for row in distributions.named(line.name).undeclared
        if as_of < row.until or ranges.ends_within(line.requirement.specifier, row.releases)
        for name in row.needs
        if name not in listed
    ]


def exclusions(lines: list[Line]) -> list[Commented]:
    """Return the variants that another package might pull in, and that would overwrite the listed one."""
    brought = {module for line in lines for module in distributions.named(line.name).brings}
    excluded = []
    for line in lines:
        record = distributions.named(line.name)
        if line.pin or record.variant_of or brought.intersection(distributions.modules_of(line.name)):
            excluded += [Commented(name, f"would overwrite {line.name}") for name in record.conflicts]
    return excluded


def second_framework_indexes(lines: list[Line]) -> list[Commented]:
    pins = {line.name: line.pin for line in lines}
    entries = []
    for framework, table in distributions.repositories().frameworks.items():
        if framework in pins and (names := [name for name in table.cpu_index_has if name in pins]):
            entries.append(Commented({"url": f"{TORCH_INDEX}/cpu", "packages": names}, "the CPU-only builds"))
    jax = FRAMEWORKS["jax"]
    release = jax.binaries.get(pins.get(jax.binary_package) or "")
    if jax.name in pins and release and release.own_index:
        entry = {"find_links": f"{JAX_INDEX}/jax_releases.html", "packages": [jax.binary_package]}
        entries.append(Commented(entry, "PyPI no longer has this release"))
    return entries


def companion_dates(stack: Stack, lines: list[Line], as_of: datetime.date) -> dict[str, datetime.date]:
    """Return earlier dates for packages such as Flax, if the framework had a newer release by `as_of`."""
    table = distributions.repositories().frameworks[stack.framework]
    released = {row.version: row.date for row in FRAMEWORKS[stack.framework].releases()}
    limit = released[stack.version] + datetime.timedelta(days=table.companions_follow_in_days)
    if limit >= as_of or not any(
        v(other) > v(stack.version) and released[other] <= as_of for other in released
    ):
        return {}
    listed = {line.name for line in lines}
    pinned = {line.name for line in lines if line.requirement.url or line.pin}
    brought = {module for name in listed for module in distributions.named(name).brings}
    return {
        name: limit
        for name in table.companions
        if (name in listed or brought.intersection(distributions.modules_of(name))) and name not in pinned
    }


def system_packages(names: list[str], from_guides: list[str]) -> Entry:
    rows = {name: needs for name in sorted(names) if (needs := distributions.named(name).apt)}
    needed = [name for needs in rows.values() for name in needs]
    reasons = [*rows, "the repository's install commands"] if set(from_guides) - set(needed) else list(rows)
    return "apt", list(dict.fromkeys(needed + from_guides)), f"system packages for {', '.join(reasons)}"
