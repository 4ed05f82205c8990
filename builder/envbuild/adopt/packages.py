"""The repository's other packages, made to suit the chosen stack and each other."""

import datetime
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from envbuild.adopt import bounds
from envbuild.adopt.declared import Declared
from envbuild.adopt.fitting import Fitted
from envbuild.adopt.notes import Notes
from envbuild.catalog import distributions
from envbuild.core import ranges
from envbuild.core.versions import v
from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX
from envbuild.plan.companions import companion_bounds
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan
from envbuild.plan.request import exact_pin, framework_of
from envbuild.plan.stack import Stack
from envbuild.profile.write import Commented, Entry
from envbuild.usercode.lines import Line, is_one_of


def pin_as_locked(declared: Declared, locked: list[Line]) -> None:
    """What these need in turn is left to the date, which is the lock's."""
    pins = {line.name: line.pin for line in locked}
    for at, line in enumerate(declared.packages):
        pin = pins.get(line.name)
        if pin and not line.requirement.url and line.requirement.specifier.contains(pin, prereleases=True):
            declared.packages[at] = _with_versions(line, f"=={pin}")


def suited(declared: Declared, fitted: Fitted, plan: Plan) -> list[Line]:
    """Each change is noted in `declared`."""
    python, notes = fitted.stack.python, declared.notes
    lines = (
        _for_stack(line, fitted, notes) for line in declared.packages if line.applies(python, plan.platform)
    )
    usable = [bounds.with_wheels(_obtainable(line, notes), python, notes) for line in lines if line]
    planned = {each.name: each.specifier for each in map(Requirement, companion_bounds(plan))}
    for at, line in enumerate(usable):
        if not ranges.overlap(line.requirement.specifier, planned.get(line.name, SpecifierSet())):
            notes.changed(line.place, line.text, f"that version is built for another {plan.framework.name}")
            usable[at] = _with_versions(line, "")
    return _one_of_each(usable, notes)


def _with_versions(line: Line, versions: str) -> Line:
    requirement = line.requirement
    requirement.specifier = SpecifierSet(versions)
    return replace(line, text=str(requirement))


def _for_stack(stated: Line, fitted: Fitted, notes: Notes) -> Line | None:
    """None where the plan supplies the package."""
    stack, requirement = fitted.stack, stated.requirement
    requirement.marker = None
    line, name = replace(stated, text=str(requirement)), framework_of(requirement)
    framework, pin = FRAMEWORKS[stack.framework], exact_pin(requirement.specifier)
    neighbours = distributions.repositories().frameworks[framework.name]
    if name in (framework.name, *framework.cpu_twins):
        if stack.cuda and (name in framework.cpu_twins or (pin and v(pin).local == "cpu")):
            notes.changed(line.place, line.text, "the build with CUDA is taken")
        return None
    if name == framework.binary_package:
        usual = [framework.binary_of(row) for row in framework.releases() if row.version == stack.version]
        return None if stack.binary in usual else replace(line, text=f"{name}=={stack.binary.version}")
    if fitted.has_moved and requirement.specifier and is_one_of(name, neighbours.tied):
        notes.changed(line.place, line.text, f"its version went with the old {framework.name}")
        return _with_versions(line, _versions_after_move(line, stack))
    if any(name in (other.name, other.binary_package) for other in FRAMEWORKS.values()):
        return _for_the_cpu(line, notes)
    if pin and v(pin).local:
        notes.changed(line.place, line.text, "the plan chooses the build")
        return _with_versions(line, f"=={line.pin}")
    return line


def _versions_after_move(line: Line, stack: Stack) -> str:
    """Any version, short of the next release that would break the code."""
    ceiling = ranges.highest(line.requirement.specifier)
    if ceiling and distributions.repositories().frameworks[stack.framework].takes_old_neighbours:
        for row in distributions.named(line.name).upheavals:
            if ceiling < v(row.release) and v(stack.python) <= v(row.last_python or stack.python):
                return f"<{row.release}"
    return ""


def _for_the_cpu(line: Line, notes: Notes) -> Line:
    name = framework_of(line.requirement)
    neighbours = distributions.repositories().frameworks.get(name)
    versions = (f"{each.operator}{each.version.partition('+')[0]}" for each in line.requirement.specifier)
    text = ((neighbours and neighbours.cpu_package) or name) + ",".join(versions)
    if text != line.text and not line.why:
        notes.changed(line.place, line.text, "it does not train, so its CPU build is taken")
    return replace(line, text=text)


def _obtainable(line: Line, notes: Notes) -> Line:
    record = distributions.named(line.name)
    if record.git and not line.requirement.url:
        notes.changed(line.place, line.name, "its makers publish it in git, and not on PyPI")
        return replace(line, text=distributions.requirement_for(line.name, line.pin))
    if line.pin in record.unusable:
        notes.changed(
            line.place, line.text, "that release cannot be installed from PyPI, so the next is taken"
        )
        return _with_versions(line, f"=={record.unusable[line.pin]}")
    return line


def _one_of_each(lines: list[Line], notes: Notes) -> list[Line]:
    """Of lines for one distribution, or for variants that would overwrite each other's files."""
    kept: dict[str, Line] = {}
    for line in lines:
        usual = distributions.named(line.name).variant_of or line.name
        other = kept.setdefault(usual, line)
        if line.index and not other.index:
            other = kept[usual] = replace(other, index=line.index)
        if other.text == line.text:
            continue
        first, second = other.requirement, line.requirement
        if (
            other.name == line.name
            and not (first.url or second.url)
            and ranges.overlap(first.specifier, second.specifier)
        ):
            first.specifier &= second.specifier
            first.extras |= second.extras
            kept[usual] = replace(other, text=str(first))
        else:
            kept[usual], loser = sorted([line, other], key=_demerits)
            if other.name == line.name and not (first.url or second.url):
                why = f"it contradicts {kept[usual].text} at {kept[usual].place}"
                notes.dropped(loser.place, loser.text, why, "Check the version under `packages`.")
            else:
                notes.dropped(loser.place, loser.text, "another line installs the same files")
    return list(kept.values())


def _demerits(line: Line) -> tuple[bool, ...]:
    """pip runs after conda, and a variant was chosen on purpose."""
    record, requirement = distributions.named(line.name), line.requirement
    return line.is_from_conda, not requirement.url, not requirement.specifier, record.variant_of is None


def undeclared_needs(lines: list[Line], day: datetime.date) -> list[Line]:
    listed = {line.name for line in lines}
    return [
        Line(name, line.place, why=f"{line.name}{row.releases} imports it and does not declare it")
        for line in lines
        for row in distributions.named(line.name).undeclared
        if day < row.until or ranges.ends_within(line.requirement.specifier, row.releases)
        for name in row.needs
        if name not in listed
    ]


def exclusions(lines: list[Line]) -> list[Commented]:
    """The variants that another package might bring, and that would overwrite the listed one."""
    brought = {module for line in lines for module in distributions.named(line.name).brings}
    found = []
    for line in lines:
        record = distributions.named(line.name)
        if line.pin or record.variant_of or brought.intersection(distributions.modules_of(line.name)):
            found += [Commented(name, f"{line.name} stands in for them") for name in record.conflicts]
    return found


def second_framework_indexes(lines: list[Line]) -> list[Commented]:
    pins, found = {line.name: line.pin for line in lines}, []
    for framework, table in distributions.repositories().frameworks.items():
        if framework in pins and (names := [name for name in table.cpu_index_has if name in pins]):
            found.append(
                Commented({"url": f"{TORCH_INDEX}/cpu", "packages": names}, "the builds without CUDA")
            )
    jax = FRAMEWORKS["jax"]
    release = jax.binaries.get(pins.get(jax.binary_package) or "")
    if jax.name in pins and release and release.own_index:
        place = {"find_links": f"{JAX_INDEX}/jax_releases.html", "packages": [jax.binary_package]}
        found.append(Commented(place, "PyPI no longer has this release"))
    return found


def companion_dates(stack: Stack, lines: list[Line], day: datetime.date) -> dict[str, datetime.date]:
    """Nothing, unless a later release of the framework was out on the day."""
    table = distributions.repositories().frameworks[stack.framework]
    released = {row.version: row.date for row in FRAMEWORKS[stack.framework].releases()}
    limit = released[stack.version] + datetime.timedelta(days=table.companions_follow_in_days)
    if limit >= day or not any(v(each) > v(stack.version) and date <= day for each, date in released.items()):
        return {}
    listed = {line.name for line in lines}
    pinned = {line.name for line in lines if line.requirement.url or line.pin}
    brought = {module for name in listed for module in distributions.named(name).brings}
    return {
        name: limit
        for name in table.companions
        if (name in listed or brought.intersection(distributions.modules_of(name))) and name not in pinned
    }


def system_packages(names: list[str], from_pages: list[str]) -> Entry:
    rows = {name: needs for name in sorted(names) if (needs := distributions.named(name).apt)}
    needed = [name for needs in rows.values() for name in needs]
    reasons = [*rows, "the README"] if set(from_pages) - set(needed) else list(rows)
    return "apt", list(dict.fromkeys(needed + from_pages)), f"for {', '.join(reasons)}"
