"""Which release of its framework the repository means."""

import datetime
from dataclasses import dataclass, field, replace

from packaging.specifiers import SpecifierSet

from envbuild.adopt.bounds import Limit
from envbuild.adopt.dependency_files import Dependencies
from envbuild.adopt.pages import Pages
from envbuild.core import ranges
from envbuild.core.versions import v
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import Request, framework_of, request_for
from envbuild.profile.schema import Profile
from envbuild.usercode.lines import Hint, Line


@dataclass(frozen=True)
class IntendedRelease:
    """What the repository asks for, and the release that is taken for that."""

    request: Request
    version: str
    why: str
    # False when what it asks for is not in the catalog, and `version` is the nearest that is.
    is_as_asked: bool = True
    # The releases that still have all that the code is seen to use.
    usable: SpecifierSet = field(default_factory=SpecifierSet)


def version_hints(framework: str, dependencies: Dependencies, pages: Pages) -> list[Hint]:
    """Ranges for a framework that the dependency file leaves open: from a lock, a companion or the pages."""
    locked = [line for line in dependencies.locked if framework_of(line.requirement) == framework]
    if locked:
        return [Hint(f"=={locked[0].pin}", str(locked[0].place))]
    for line in dependencies.declared.packages:
        rows = FRAMEWORKS[framework].table.companions.get(line.name, {})
        needs = [releases for since, releases in rows.items() if line.pin and v(since) <= v(line.pin)]
        if needs and ranges.highest(SpecifierSet(needs[-1])):
            return [Hint(needs[-1], f"{line.place}, whose {line.name} needs it")]
    named = [line for line in pages.pins if line.name == framework]
    return [Hint(str(line.requirement.specifier), str(line.place)) for line in named]


def intended_release(
    spec: str, packages: list[Line], hints: list[Hint], limits: list[Limit], day: datetime.date
) -> IntendedRelease:
    """`spec` is the framework's name, with a version if the user gave one."""
    request, line = _stated_request(spec, packages)
    framework = FRAMEWORKS[request.framework]
    why = f"from {line.place}" if line else "as asked"
    releases = [row for row in framework.releases() if not row.withdrawn or row.version == request.pin]
    admitted = [row for row in releases if request.versions.contains(row.version)]
    if not admitted:
        return _beyond_catalog(request, [row.version for row in releases], why)
    if request.pin:
        return IntendedRelease(request, admitted[0].version, why)
    # Pages that agree on one version know better than the date.
    if hints and all(
        ranges.overlap(SpecifierSet(hints[0].value), SpecifierSet(each.value)) for each in hints
    ):
        hint = max(hints, key=lambda each: not each.value.endswith("*"))
        told = [row for row in admitted if SpecifierSet(hint.value).contains(row.version)]
        if told:
            newest = [row for row in told if row.date <= day][-1:] or told
            return IntendedRelease(request, newest[0].version, f"from {hint.origin}")
    reason = f" of those that {line.place} admits" if request.versions and line else ""
    if request.binary:
        admitted = [row for row in admitted if framework.binary_of(row).version == request.binary] or admitted
    chosen = ([row for row in admitted if row.date <= day][-1:] or admitted)[0]
    for limit in (limit for limit in limits if limit.name == framework.name):
        older = [row for row in admitted if limit.versions.contains(row.version)]
        if older and not limit.versions.contains(chosen.version):
            chosen, reason = older[-1], f" that is {limit.versions} ({limit.why})"
            request = replace(request, versions=request.versions & limit.versions)
    if chosen.date > day:
        why = f"the oldest in the catalog that fits; the code is of {day}"
        return IntendedRelease(
            request, chosen.version, why, bool(request.versions) and chosen is not releases[0]
        )
    return IntendedRelease(request, chosen.version, f"the newest on {day}{reason}")


def _stated_request(spec: str, packages: list[Line]) -> tuple[Request, Line | None]:
    """What the user asks for, or else what the repository does, with the line that names the framework."""
    asked = request_for(Profile(framework=spec))
    if asked.versions:
        return asked, None
    framework = FRAMEWORKS[asked.framework]
    lines = [
        line
        for line in packages
        if framework_of(line.requirement) in (framework.name, framework.binary_package)
    ]
    named = [
        line
        for line in lines
        if framework_of(line.requirement) == framework.name and not line.requirement.url
    ]
    stated = named[0].text.partition(";")[0] if named else spec
    return request_for(Profile(framework=stated, packages=[line.text for line in lines])), next(
        iter(named), None
    )


def _beyond_catalog(request: Request, versions: list[str], why: str) -> IntendedRelease:
    wanted = ranges.lowest(request.versions) or v(versions[0])
    nearest = next((version for version in versions if v(version) >= wanted), versions[-1])
    span = f"{versions[0]} to {versions[-1]}"
    why = f"{request} ({why}) is not in the catalog, which has {span}; this is the nearest"
    unbound = replace(request, versions=SpecifierSet(), binary=None, build=None)
    return IntendedRelease(unbound, nearest, why, is_as_asked=False)
