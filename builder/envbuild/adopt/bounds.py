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
from envbuild.plan.conflicts import (
    Conflict,
    conflict,
    first_python_without_wheels,
    framework_in,
    missing_wheels,
    nearest_usable,
)
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.stack import Stack
from envbuild.profile.write import Commented
from envbuild.usercode.lines import Hint, Line, Place, is_one_of
from envbuild.usercode.usage import Usage


@dataclass(frozen=True)
class Limit:
    name: str
    versions: SpecifierSet
    why: str
    # The removed name that the code uses, if that is the reason.
    api: str = ""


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
    return Limit(api.distribution, SpecifierSet(f"<{api.removed_in}"), f"{place} uses {api.name}", api.name)


def stated_versions(lines: list[Line]) -> dict[str, SpecifierSet]:
    return {line.name: line.requirement.specifier for line in lines}


def python_limits(lines: list[Line], usage: Usage) -> list[Hint]:
    limits = of_removed_apis(usage) + of_packages(stated_versions(lines))
    hints = [Hint(str(limit.versions), limit.why) for limit in limits if limit.name == "python"]
    for line in lines:
        if python := first_python_without_wheels(line.name, line.requirement.specifier):
            hints.append(Hint(f"<{python}", f"{line.text} has no wheels for later Pythons"))
    return hints


def with_wheels(line: Line, python: str, notes: Notes) -> Line:
    """Raise a pin that predates the image's Python to the first release with wheels for that Python."""
    # A second framework is left to `constraints`, which moves the packages that are tied to it as well.
    lacking = not framework_in(line.name) and missing_wheels(line.name, line.requirement.specifier, python)
    return _with_versions(line, lacking.instead, lacking.why, notes) if lacking else line


def _with_versions(line: Line, versions: str, why: str, notes: Notes) -> Line:
    requirement = line.requirement
    requirement.specifier = SpecifierSet(versions)
    return notes.replaced(line, str(requirement), why)


def blocked_pins(versions: dict[str, SpecifierSet], stack: Stack) -> dict[str, Conflict]:
    """Return the versions that cannot be had with the stack, and those tied to a second framework which cannot."""
    conflicts = {name: nearest_usable(name, specifier, stack) for name, specifier in versions.items()}
    blocked = {name: reason for name, reason in conflicts.items() if reason}
    for other in filter(None, list(map(framework_in, blocked))):
        tied = distributions.repositories().frameworks[other.name].tied
        unpinned = Conflict(f"the version was chosen for a {other.name} release that cannot be installed")
        for name, specifier in versions.items():
            # An upper bound alone, such as one that holds NumPy back for the code, leaves the resolver room.
            if is_one_of(name, tied) and ranges.lowest(specifier):
                blocked[name] = unpinned
    return blocked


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
            earlier = SpecifierSet(f"<{row.release}")
            has_wheels = v(stack.python) <= v(row.last_python or stack.python)
            if is_missed and suits_framework and has_wheels and not conflict(name, earlier, stack):
                why = f"{name} {row.release} broke much code of this age"
                limits.append(Limit(name, earlier, why))
                break
    return limits


def agreeing_with(locked: dict[str, str], limits: list[Limit]) -> list[Limit]:
    """Return the limits that a project's locked versions meet, which hold back only a version that must move."""
    return [
        limit
        for limit in limits
        if limit.name not in locked or limit.versions.contains(locked[limit.name], prereleases=True)
    ]


def constraints(lines: list[Line], stack: Stack, limits: list[Limit], notes: Notes) -> list[Commented]:
    """Turn limits into constraints, and loosen those of `lines` that cannot be had with the stack.

    A limit that the stack rules out is left out. The repository's own pin wins over a limit, unless a package is
    known to fail with it.
    """
    blocked = blocked_pins(stated_versions(lines), stack)
    for index, line in enumerate(lines):
        if reason := blocked.get(line.name):
            lines[index] = _with_versions(line, reason.instead, reason.why, notes)
    versions = stated_versions(lines) | {stack.framework: SpecifierSet(f"=={stack.version}")}
    entries: dict[str, Commented] = {}

    def apply(limit: Limit) -> None:
        current = versions.get(limit.name, SpecifierSet())
        narrowed = current & limit.versions
        is_possible = ranges.overlap(current, limit.versions) and not conflict(limit.name, narrowed, stack)
        if is_possible and ranges.highest(narrowed) != ranges.highest(current):
            versions[limit.name] = narrowed
            entries[limit.name] = Commented(f"{limit.name}{limit.versions}", limit.why)

    for limit in filter(_is_for_the_resolver, limits):
        apply(limit)
    for limit in filter(_is_for_the_resolver, of_packages(dict(versions))):
        if conflict(limit.name, limit.versions, stack):
            continue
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
        obstruction = _is_for_the_resolver(limit) and conflict(limit.name, limit.versions, stack)
        is_installable = not obstruction
        if place in patched or (is_installable and ranges.overlap(current, limit.versions)):
            continue
        obstacle = f"the profile has {current}"
        if obstruction:
            obstacle = f"{limit.name}{limit.versions} cannot be used, as {obstruction.why}"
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
