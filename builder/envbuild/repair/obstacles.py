"""Turns a failure into an `Obstacle`, which pairs a finding with the profile changes that might fix it.

The changes come from the finding's remedies, and from the packages that the resolver's error names.
"""

from dataclasses import replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from envbuild.core.causes import Cause
from envbuild.core.errors import EnvbuildError
from envbuild.core.findings import Finding
from envbuild.core.remedies import AddPackage, Exclude, Override, Remedy, SetKey
from envbuild.core.versions import minor, v
from envbuild.explain.report import root_causes
from envbuild.explain.situation import KnownFacts
from envbuild.host import Host
from envbuild.lock.model import Lock
from envbuild.lock.uv import UnresolvableError
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.nearest import nearest_on_pypi
from envbuild.plan.request import names_framework
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name
from envbuild.repair.loop import Change, Obstacle
from envbuild.repair.releases import Releases

_LONGEST_REASON = 100
_VERSION_CAUSES: tuple[Cause, ...] = ("check-failed", "dependency-drift", "api-removed")
# These causes are not the fault of the package that was being fetched or built.
_MACHINE_CAUSES: tuple[Cause, ...] = ("network", "login-needed", "disk-full")


def of_findings(findings: list[Finding], releases: Releases | None = None) -> list[Obstacle]:
    """Return an obstacle for each error. Warnings are skipped: their remedies may change the framework."""
    return [of_finding(finding, releases) for finding in findings if finding.severity == "error"]


def of_finding(finding: Finding, releases: Releases | None = None) -> Obstacle:
    changes = _changes(finding.remedies, _reason(finding.message), releases)
    if releases and finding.raised and finding.raised.module and finding.cause in _VERSION_CAUSES:
        changes += releases.past_the_pin_of(finding.raised.module)
    return Obstacle(finding, tuple(changes))


def _changes(remedies: tuple[Remedy, ...], why: str, releases: Releases | None) -> list[Change]:
    changes = [Change((remedy,), why) for remedy in remedies]
    return [dated for change in changes for dated in releases.in_reach(change)] if releases else changes


def is_machine_fault(error: EnvbuildError, facts: KnownFacts) -> bool:
    return any(cause.cause in _MACHINE_CAUSES for cause in root_causes(error.tool_output, facts)[:1])


def of_error(
    error: EnvbuildError,
    profile: Profile,
    facts: KnownFacts,
    dispensable: frozenset[str],
    releases: Releases | None,
) -> Obstacle | None:
    """Return None for a failure that no change to a profile can fix, such as a network error."""
    cause = next(iter(root_causes(error.tool_output, facts)), None)
    if not (cause and cause.remedies) and (not error.packages or is_machine_fault(error, facts)):
        return None
    is_conflict = isinstance(error, UnresolvableError)
    usual: Cause = "dependency-drift" if is_conflict else "build-failed"
    # A conflict is named after the profile's requirements, so it counts as a new one once a pin is removed.
    listed = [text for text in profile.packages if requirement_name(text) in error.packages]
    name = ", ".join(listed) if is_conflict else cause.name if cause else ""
    finding = Finding(usual, "error", error.message, error.fix, name=name, package=", ".join(error.packages))
    if cause:
        fix = f"{cause.message} {cause.fix}"
        finding = replace(finding, cause=cause.cause, fix=fix, remedies=cause.remedies)
    why = _reason(cause.message if cause else error.problem.rstrip(":"))
    explained = _changes(finding.remedies, why, releases)
    relaxed = _relax_requirements(error, profile, dispensable)
    # For a conflict, relax the pins that the resolver named before trying more general advice.
    changes = [*relaxed, *explained] if is_conflict else [*explained, *relaxed]
    if releases:
        changes = _with_other_releases(changes, error, facts, releases)
    offered = tuple(remedy for change in changes for remedy in change.remedies)
    return Obstacle(replace(finding, remedies=offered), tuple(changes))


def _with_other_releases(
    changes: list[Change], error: EnvbuildError, facts: KnownFacts, releases: Releases
) -> list[Change]:
    """Add changes that switch a failing package to another release.

    They come first if the failing release has wheels for other Python versions, because such a package is not
    meant to be built from source.
    """
    is_conflict = isinstance(error, UnresolvableError)
    first = []
    last = []
    for name in (name for name in reversed(error.packages) if name not in FRAMEWORKS):
        first += releases.admitting(name) if is_conflict else []
        last += [] if is_conflict else releases.in_place_of_checkout(name)
        taken = releases.taken(name, facts.installed.get(name))
        if taken and taken.wheels:
            first += releases.with_a_wheel(name, taken)
        elif taken and not is_conflict:
            last += releases.with_a_wheel(name, taken)
    # Leaving a package out remains the last resort.
    return sorted([*first, *changes, *last], key=lambda change: isinstance(change.remedies[0], Exclude))


def of_unreachable_index(lock: Lock, target: Host) -> Obstacle | None:
    """Return an obstacle if the framework's index was unreachable, since the build could not fetch its wheel."""
    missing = next((wheel for wheel in lock.wheels if wheel.no_hash), None)
    if missing is None:
        return None
    plan = lock.plan
    index = f"{plan.framework.name}'s own index"
    message = f"{missing.name} {missing.version} is only on {index}, which is unreachable."
    hosts = " and ".join(FRAMEWORKS[plan.framework.name].table.index_hosts)
    fix = f"Allow access to {hosts}, or set `torch_index` or `jax_index` to a mirror."
    finding = Finding("wheel-unavailable", "error", message, fix)
    nearest = nearest_on_pypi(plan.stack(), target)
    if nearest is None or nearest.cuda is None:
        return Obstacle(finding, ())
    remedies: list[Remedy] = [
        SetKey(f"{nearest.framework}=={nearest.version}", key="framework"),
        SetKey(nearest.cuda, key="cuda"),
    ]
    lowest, highest = nearest.binary.python
    if not v(lowest) <= v(minor(plan.python)) <= v(highest):
        remedies.append(SetKey(min(max(minor(plan.python), lowest, key=v), highest, key=v), key="python"))
    if lock.as_of and lock.as_of < nearest.binary.date:
        remedies.append(SetKey(str(nearest.binary.date), key="as_of"))
    why = f"the nearest release on PyPI, because {index} was unreachable"
    return Obstacle(replace(finding, remedies=tuple(remedies[:1])), (Change(tuple(remedies), why),))


def _relax_requirements(error: EnvbuildError, profile: Profile, dispensable: frozenset[str]) -> list[Change]:
    """Return changes from the smallest to the largest: unpin, override a bound, then drop an unused package."""
    requirements = (Requirement(text) for text in profile.packages if not names_framework(text, profile))
    listed = {str(canonicalize_name(requirement.name)): requirement for requirement in requirements}
    # The last package that a resolver names is the one that it could not fit in.
    named = [name for name in reversed(error.packages) if name in listed]
    is_conflict = isinstance(error, UnresolvableError)
    trouble = "conflicts with the other requirements" if is_conflict else "cannot be installed"
    changes = []
    for name in named:
        if listed[name].specifier:
            unpinned = Requirement(str(listed[name]))
            unpinned.specifier = SpecifierSet()
            changes.append(Change((AddPackage(str(unpinned)),), f"was {listed[name]}, which {trouble}"))
    changes.sort(key=lambda change: Requirement(change.remedies[0].value).name not in dispensable)
    for constraint in map(Requirement, profile.constraints):
        if canonicalize_name(constraint.name) in error.packages:
            why = f"another package's requirement on {constraint.name} conflicts with this constraint"
            changes.append(Change((Override(str(constraint)),), why))
    dropped = [name for name in named if name in dispensable]
    if dispensable and not is_conflict:
        # Try dropping a transitive dependency. Loading the entry script shows whether it was needed after all.
        dropped += [name for name in error.packages[:1] if name not in {*listed, *FRAMEWORKS}]
    why = f"it {trouble}, and the entry script does not import it"
    return changes + [Change((Exclude(name),), why) for name in dropped]


def _reason(message: str) -> str:
    line = message.strip().partition("\n")[0].rstrip(".")
    return line if len(line) <= _LONGEST_REASON else f"{line[: _LONGEST_REASON - 1]}…"
