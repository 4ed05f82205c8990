"""Works out the bounds that a repository needs but does not state, from its pins, its age and its code."""

import datetime
from dataclasses import dataclass, replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from envbuild import apis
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
    # It is dropped if no release within it has wheels for the image's Python.
    needs_wheels: bool = False


def of_packages(versions: dict[str, SpecifierSet]) -> list[Limit]:
    """Return the requirements that these releases should have declared."""
    limits = []
    for name, specifier in versions.items():
        for row in distributions.named(name).bounds:
            if ranges.ends_within(specifier, row.releases):
                needs = Requirement(row.needs)
                limits.append(Limit(needs.name, needs.specifier, f"for {name}{specifier}: {row.why}"))
    return limits


def of_removed_apis(usage: Usage) -> list[Limit]:
    """Return a limit for each removed API that the code uses, the earliest removal first."""
    uses = sorted(_removed_apis(usage), key=lambda use: use[0].spans[-1].end)
    return [_limit_for(api, place) for api, place in uses]


def _removed_apis(usage: Usage) -> list[tuple[apis.Api, Place]]:
    # A repository may have its own module of a library's name, to which the library's history does not apply.
    local = {(use.imported.top, use.place.file) for use in usage.uses if use.is_local}
    return [
        (api, place)
        for name, place in usage.removed.items()
        if (name.partition(".")[0], place.file) not in local and (api := apis.removed_api(name))
    ]


def _limit_for(api: apis.Api, place: Place) -> Limit:
    # A rarely used name may stand in code that never runs. That is not worth a lock that cannot be installed.
    is_rare = api.name not in distributions.replacements()
    return Limit(api.distribution, SpecifierSet(f"<{api.removed_in}"), f"{place} uses {api.name}", is_rare)


def stated_versions(lines: list[Line]) -> dict[str, SpecifierSet]:
    return {line.name: line.requirement.specifier for line in lines}


def python_limits(lines: list[Line], usage: Usage) -> list[Hint]:
    limits = of_removed_apis(usage) + of_packages(stated_versions(lines))
    hints = [Hint(str(limit.versions), limit.why) for limit in limits if limit.name == "python"]
    for line in lines:
        if python := _first_python_without_wheels(line.name, line.requirement.specifier):
            hints.append(Hint(f"<{python}", f"{line.text} has no wheels for later Pythons"))
    return hints


def _first_python_without_wheels(name: str, versions: SpecifierSet) -> str | None:
    ceiling = ranges.highest(versions)
    wheels = distributions.named(name).first_wheels
    return next((python for python, first in wheels.items() if ceiling and ceiling < v(first)), None)


def _lacks_wheels(name: str, versions: SpecifierSet, python: str) -> bool:
    first_without = _first_python_without_wheels(name, versions)
    return first_without is not None and v(python) >= v(first_without)


def _is_installable(limit: Limit, stack: Stack) -> bool:
    return not (limit.needs_wheels and _lacks_wheels(limit.name, limit.versions, stack.python))


def with_wheels(line: Line, python: str, notes: Notes) -> Line:
    """Raise a pin that predates the image's Python to the first release with wheels for that Python."""
    requirement = line.requirement
    if not _lacks_wheels(line.name, requirement.specifier, python):
        return line
    wheels = distributions.named(line.name).first_wheels
    requirement.specifier = SpecifierSet(f"~={wheels[python]}" if python in wheels else "")
    notes.changed(line.place, f"{line.text} to {requirement}", f"it has no wheels for Python {python}")
    return replace(line, text=str(requirement))


def of_age(lines: list[Line], stack: Stack, written: datetime.date, as_of: datetime.date) -> list[Limit]:
    """Return limits that exclude the breaking releases which came out after the code was written."""
    table = distributions.repositories()
    neighbours = table.frameworks[stack.framework]
    limits = []
    from_index = [line.name for line in lines if not line.requirement.url]
    for name in dict.fromkeys([*from_index, *table.nearly_always_locked]):
        for row in distributions.named(name).upheavals:
            settled = row.settled or row.date
            is_missed = written < settled and row.date <= as_of
            # A framework from before other packages caught up still accepts the older release.
            suits_framework = (
                neighbours.takes_old_neighbours or name not in neighbours.tied or as_of < settled
            )
            if is_missed and suits_framework and v(stack.python) <= v(row.last_python or stack.python):
                why = f"{name} {row.release} broke much code of this age"
                limits.append(Limit(name, SpecifierSet(f"<{row.release}"), why))
                break
    return limits


def constraints(lines: list[Line], stack: Stack, limits: list[Limit], notes: Notes) -> list[Commented]:
    """Turn limits into constraints. The repository's own pin wins, unless a package is known to fail with it."""
    versions = stated_versions(lines) | {stack.framework: SpecifierSet(f"=={stack.version}")}
    entries: dict[str, Commented] = {}

    def apply(limit: Limit) -> None:
        current = versions.get(limit.name, SpecifierSet())
        narrowed = current & limit.versions
        if ranges.overlap(current, limit.versions) and ranges.highest(narrowed) != ranges.highest(current):
            versions[limit.name] = narrowed
            entries[limit.name] = Commented(f"{limit.name}{limit.versions}", limit.why)

    for limit in filter(_is_for_the_resolver, limits):
        if _is_installable(limit, stack):
            apply(limit)
    for limit in filter(_is_for_the_resolver, of_packages(dict(versions))):
        for index, line in enumerate(lines):
            if line.name == limit.name and not ranges.overlap(line.requirement.specifier, limit.versions):
                notes.changed(line.place, line.text, f"it must be {limit.versions} {limit.why}")
                lines[index] = replace(line, text=line.name)
                versions[limit.name] = SpecifierSet()
        apply(limit)
    return list(entries.values())


def _is_for_the_resolver(limit: Limit) -> bool:
    return limit.name not in (*FRAMEWORKS, "python")


def broken_apis(usage: Usage, stack: Stack, lines: list[Line], patched: set[Place]) -> list[Finding]:
    """Warn of each removed API that the code uses although the profile's versions lack it."""
    versions = stated_versions(lines)
    versions[stack.framework] = SpecifierSet(f"=={stack.version}")
    versions["python"] = SpecifierSet(f"=={stack.python}")
    findings = []
    for api, place in _removed_apis(usage):
        limit = _limit_for(api, place)
        current = versions.get(limit.name, SpecifierSet())
        is_installable = _is_installable(limit, stack)
        if place in patched or (is_installable and ranges.overlap(current, limit.versions)):
            continue
        obstacle = f"the profile has {current}"
        if not is_installable:
            obstacle = f"earlier releases have no wheels for Python {stack.python}"
        message = f"{place}: {api.name} was removed in {limit.name} {api.removed_in}; {obstacle}."
        fix = "Change the code so that it does not use this name."
        if api.replacement:
            fix = f"Replace it with {api.replacement}, in the code or under `patches`."
        can_constrain = is_installable and limit.name not in (stack.framework, "python")
        remedies = (Constrain(f"{limit.name}{limit.versions}"),) if can_constrain else ()
        findings.append(
            Finding(
                "api-removed", "warning", message, fix, remedies=remedies, name=api.name, package=limit.name
            )
        )
    return findings
