"""Bounds that the repository does not state and needs: from its pins, its age and the APIs that it uses."""

import datetime
from dataclasses import dataclass, replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from envbuild.adopt.notes import Notes
from envbuild.catalog import distributions
from envbuild.core import ranges
from envbuild.core.findings import Finding
from envbuild.core.remedies import Constrain
from envbuild.core.versions import v
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.stack import Stack
from envbuild.profile.write import Commented
from envbuild.usercode.lines import Hint, Line, Place
from envbuild.usercode.usage import Usage


@dataclass(frozen=True)
class Limit:
    name: str
    versions: SpecifierSet
    why: str


def of_packages(versions: dict[str, SpecifierSet]) -> list[Limit]:
    """What these releases should have declared."""
    found = []
    for name, stated in versions.items():
        for row in distributions.named(name).bounds:
            if ranges.ends_within(stated, row.releases):
                needs = Requirement(row.needs)
                found.append(Limit(needs.name, needs.specifier, f"for {name}{stated}: {row.why}"))
    return found


def of_removed_apis(usage: Usage) -> list[Limit]:
    """The earliest removal first."""
    used = [(distributions.removed_apis()[name], place) for name, place in usage.removed.items()]
    return [
        Limit(api.package, SpecifierSet(f"<{api.removed}"), f"{place} uses {api.name}")
        for api, place in sorted(used, key=lambda each: v(each[0].removed))
    ]


def stated_versions(lines: list[Line]) -> dict[str, SpecifierSet]:
    return {line.name: line.requirement.specifier for line in lines}


def python_limits(lines: list[Line], usage: Usage) -> list[Hint]:
    limits = of_removed_apis(usage) + of_packages(stated_versions(lines))
    hints = [Hint(str(each.versions), each.why) for each in limits if each.name == "python"]
    for line in lines:
        if python := _first_python_without_wheels(line):
            hints.append(Hint(f"<{python}", f"{line.text} has no later wheels"))
    return hints


def _first_python_without_wheels(line: Line) -> str | None:
    ceiling, wheels = ranges.highest(line.requirement.specifier), distributions.named(line.name).first_wheels
    return next((python for python, first in wheels.items() if ceiling and ceiling < v(first)), None)


def with_wheels(line: Line, python: str, notes: Notes) -> Line:
    """A pin from before the image's Python is raised to the first release that has wheels for it."""
    lacking, wheels = _first_python_without_wheels(line), distributions.named(line.name).first_wheels
    if lacking is None or v(python) < v(lacking):
        return line
    requirement = line.requirement
    requirement.specifier = SpecifierSet(f"~={wheels[python]}" if python in wheels else "")
    notes.changed(line.place, f"{line.text} to {requirement}", f"it has no wheels for Python {python}")
    return replace(line, text=str(requirement))


def of_age(lines: list[Line], stack: Stack, written: datetime.date, as_of: datetime.date) -> list[Limit]:
    """Holds back the releases that broke much code, and that the code is too old to have coped with."""
    table = distributions.repositories()
    neighbours = table.frameworks[stack.framework]
    found = []
    from_index = [line.name for line in lines if not line.requirement.url]
    for name in dict.fromkeys([*from_index, *table.nearly_always_locked]):
        for row in distributions.named(name).upheavals:
            settled = row.settled or row.date
            is_missed = written < settled and row.date <= as_of
            # A framework from before things settled still takes the older release.
            suits_framework = (
                neighbours.takes_old_neighbours or name not in neighbours.tied or as_of < settled
            )
            if is_missed and suits_framework and v(stack.python) <= v(row.last_python or stack.python):
                why = f"{name} {row.release} broke much code of this age"
                found.append(Limit(name, SpecifierSet(f"<{row.release}"), why))
                break
    return found


def constraints(lines: list[Line], stack: Stack, limits: list[Limit], notes: Notes) -> list[Commented]:
    """A limit gives way to the repository's own pin, unless a package is known to fail with that pin."""
    versions = stated_versions(lines) | {stack.framework: SpecifierSet(f"=={stack.version}")}
    found: dict[str, Commented] = {}

    def hold(limit: Limit) -> None:
        stated = versions.get(limit.name, SpecifierSet())
        narrowed = stated & limit.versions
        if ranges.overlap(stated, limit.versions) and ranges.highest(narrowed) != ranges.highest(stated):
            versions[limit.name] = narrowed
            found[limit.name] = Commented(f"{limit.name}{limit.versions}", limit.why)

    for limit in filter(_is_for_the_resolver, limits):
        hold(limit)
    for limit in filter(_is_for_the_resolver, of_packages(dict(versions))):
        for at, line in enumerate(lines):
            if line.name == limit.name and not ranges.overlap(line.requirement.specifier, limit.versions):
                notes.changed(line.place, line.text, f"it must be {limit.versions} {limit.why}")
                lines[at], versions[limit.name] = replace(line, text=line.name), SpecifierSet()
        hold(limit)
    return list(found.values())


def _is_for_the_resolver(limit: Limit) -> bool:
    return limit.name not in (*FRAMEWORKS, "python")


def broken_apis(usage: Usage, stack: Stack, lines: list[Line], patched: set[Place]) -> list[Finding]:
    """The removed APIs that the code uses although the profile's versions lack them."""
    versions = stated_versions(lines)
    versions[stack.framework] = SpecifierSet(f"=={stack.version}")
    versions["python"] = SpecifierSet(f"=={stack.python}")
    found = []
    for name, place in usage.removed.items():
        api = distributions.removed_apis()[name]
        stated, older = versions.get(api.package, SpecifierSet()), f"<{api.removed}"
        if place in patched or ranges.overlap(stated, SpecifierSet(older)):
            continue
        message = f"{place}: {name} was removed in {api.package} {api.removed}; the profile has {stated}."
        fix = "The code must do without it."
        if api.use:
            fix = f"Replace it with {api.use}, in the code or under `patches`."
        is_planned = api.package in (stack.framework, "python")
        remedies = () if is_planned else (Constrain(api.package + older),)
        found.append(Finding("api-removed", "warning", message, fix, remedies=remedies))
    return found
