"""Works out which release of its framework a repository was written for."""

import datetime
from dataclasses import dataclass, field, replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from envbuild.adopt.bounds import Limit
from envbuild.adopt.dependency_files import Dependencies
from envbuild.adopt.guides import Guides
from envbuild.catalog.schema import Frontend, Release
from envbuild.core import ranges
from envbuild.core.versions import v
from envbuild.plan.companions import compiled_for
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import Request, framework_of, request_for
from envbuild.profile.schema import Profile
from envbuild.usercode.lines import Hint, Line

# Pins are taken to suit a framework that was released up to this long after the code.
_PINS_LAST = datetime.timedelta(days=180)


@dataclass(frozen=True)
class IntendedRelease:
    """The repository's requirement on its framework, and the release that was chosen for it."""

    request: Request
    version: str
    why: str
    # False if the repository's pins were not made for `version`: the catalog lacks its release, or the user
    # has asked for another.
    is_as_asked: bool = True
    # The releases that still have every API that the code is known to use.
    usable: SpecifierSet = field(default_factory=SpecifierSet)
    # The limit that comes from a module which has no successor, such as tensorflow.contrib.
    hard_limit: Limit | None = None
    # The repository's own release, if the user has asked for one that its pins were not made for.
    replaced: str | None = None


def version_hints(framework: str, dependencies: Dependencies, guides: Guides) -> list[Hint]:
    """Return the framework's versions that a pinned companion package or the guides imply."""
    for line in dependencies.declared.packages:
        rows = FRAMEWORKS[framework].table.companions.get(line.name, {})
        needs = [releases for since, releases in rows.items() if line.pin and v(since) <= v(line.pin)]
        if needs and ranges.highest(SpecifierSet(needs[-1])):
            return [Hint(needs[-1], f"the {line.name} pin at {line.place}")]
    return [
        Hint(str(line.requirement.specifier), line.place) for line in guides.pins if line.name == framework
    ]


def intended_release(
    spec: str, packages: list[Line], hints: list[Hint], limits: list[Limit], date: datetime.date
) -> IntendedRelease:
    """Choose the release for code of this date. `spec` is the framework's name, with the user's version if any."""
    intended = _release_for(spec, packages, hints, limits, date)
    name = intended.request.framework
    unasked = intended if spec == name else _release_for(name, packages, hints, limits, date)
    if not _suits_repository(intended.version, unasked, date):
        intended = replace(intended, is_as_asked=False, replaced=unasked.version)
    return replace(intended, hard_limit=hard_limit(name, intended.version, limits))


def hard_limit(name: str, version: str, limits: list[Limit]) -> Limit | None:
    """Return the limit that keeps the code on releases like this one, because no rewriting could lift it."""
    modules = FRAMEWORKS[name].table.irreplaceable
    return next((limit for limit in limits if limit.api in modules and version in limit.versions), None)


def _suits_repository(version: str, unasked: IntendedRelease, date: datetime.date) -> bool:
    """Return whether a release that the user asks for could be the one that the repository's pins were made for."""
    releases = FRAMEWORKS[unasked.request.framework].releases()
    released = next(row.date for row in releases if row.version == version)
    is_of_its_time = version in unasked.request.versions and released <= date + _PINS_LAST
    return version == unasked.version or is_of_its_time


def _release_for(
    spec: str, packages: list[Line], hints: list[Hint], limits: list[Limit], date: datetime.date
) -> IntendedRelease:
    request, line = _requirement(spec, packages)
    framework = FRAMEWORKS[request.framework]
    why = f"from {line.place}" if line else "from --framework"
    releases = [row for row in framework.releases() if not row.withdrawn or row.version == request.pin]
    allowed = [row for row in releases if request.versions.contains(row.version)]
    if not allowed:
        return _nearest_in_catalog(request, [row.version for row in releases], why)
    if request.pin:
        return IntendedRelease(request, allowed[0].version, why)
    allowed, holder = _suiting_companions(allowed, request.framework, packages)
    # Hints that agree on one version are better evidence than the date.
    if hints and all(
        ranges.overlap(SpecifierSet(hints[0].value), SpecifierSet(hint.value)) for hint in hints
    ):
        hint = max(hints, key=lambda hint: not hint.value.endswith("*"))
        if hinted := [row for row in allowed if SpecifierSet(hint.value).contains(row.version)]:
            newest = [row for row in hinted if row.date <= date][-1:] or hinted
            return IntendedRelease(request, newest[0].version, f"from {hint.origin}")
    reason = f" that {line.place} allows" if request.versions and line else ""
    reason = f" that suits {holder.text} at {holder.place}" if holder else reason
    if request.binary:
        allowed = [row for row in allowed if framework.binary_of(row).version == request.binary] or allowed
    chosen = ([row for row in allowed if row.date <= date][-1:] or allowed)[0]
    for limit in (limit for limit in limits if limit.name == framework.name):
        older = [row for row in allowed if limit.versions.contains(row.version)]
        if older and not limit.versions.contains(chosen.version):
            chosen = older[-1]
            reason = f" that is {limit.versions} ({limit.why})"
            request = replace(request, versions=request.versions & limit.versions)
    if chosen.date > date:
        why = f"the oldest suitable release that envbuild supports; the code dates from {date}"
        is_as_asked = bool(request.versions) and chosen is not releases[0]
        return IntendedRelease(request, chosen.version, why, is_as_asked)
    return IntendedRelease(request, chosen.version, f"the newest release as of {date}{reason}")


def _suiting_companions(
    releases: list[Frontend | Release], framework: str, packages: list[Line]
) -> tuple[list[Frontend | Release], Line | None]:
    """Return the releases that suit ranges such as torchvision<0.23, and the last line that ruled any out."""
    holder = None
    for line in packages:
        versions = line.requirement.specifier
        if versions and not line.pin and line.name in FRAMEWORKS[framework].table.companions:
            suitable = [row for row in releases if _has_companion(line, framework, row.version)]
            if suitable and suitable != releases:
                releases = suitable
                holder = line
    return releases, holder


def _has_companion(line: Line, framework: str, release: str) -> bool:
    versions = line.requirement.specifier
    compiled = compiled_for(line.name, framework, release)
    return (
        ranges.overlap(versions, Requirement(compiled).specifier)
        if compiled
        else not ranges.highest(versions)
    )


def _requirement(spec: str, packages: list[Line]) -> tuple[Request, Line | None]:
    """Return the user's requirement on the framework, or else the repository's and the line that states it."""
    asked = request_for(Profile(framework=spec))
    if asked.versions:
        return asked, None
    names = (asked.framework, FRAMEWORKS[asked.framework].binary_package)
    lines = [line for line in packages if framework_of(line.requirement) in names]
    from_index = (line for line in lines if not line.requirement.url)
    first = next((line for line in from_index if framework_of(line.requirement) == asked.framework), None)
    requirement = first.text.partition(";")[0] if first else spec
    return request_for(Profile(framework=requirement, packages=[line.text for line in lines])), first


def _nearest_in_catalog(request: Request, versions: list[str], why: str) -> IntendedRelease:
    wanted = ranges.lowest(request.versions) or v(versions[0])
    nearest = next((version for version in versions if v(version) >= wanted), versions[-1])
    why = f"the nearest to {request} ({why}) that envbuild supports; it supports {versions[0]} to {versions[-1]}"
    unpinned = replace(request, versions=SpecifierSet(), binary=None, build=None)
    return IntendedRelease(unpinned, nearest, why, is_as_asked=False)
