"""The changes to try for a failure: the finding's own remedies, and those that only a resolver's answer suggests."""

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
_OF_VERSIONS: tuple[Cause, ...] = ("check-failed", "dependency-drift", "api-removed")
# The package that was being fetched or built when one of these struck is not at fault.
_OF_THE_MACHINE: tuple[Cause, ...] = ("network", "login-needed", "disk-full")


def of_findings(findings: list[Finding], releases: Releases | None = None) -> list[Obstacle]:
    """Of errors alone. A warning's remedy may move the framework, which is the user's to decide."""
    return [of_finding(each, releases) for each in findings if each.severity == "error"]


def of_finding(finding: Finding, releases: Releases | None = None) -> Obstacle:
    changes = _changes(finding.remedies, _reason(finding.message), releases)
    if releases and finding.raised and finding.raised.module and finding.cause in _OF_VERSIONS:
        changes += releases.past_the_pin_of(finding.raised.module)
    return Obstacle(finding, tuple(changes))


def _changes(remedies: tuple[Remedy, ...], why: str, releases: Releases | None) -> list[Change]:
    changes = [Change((remedy,), why) for remedy in remedies]
    return [each for change in changes for each in releases.in_reach(change)] if releases else changes


def of_error(
    error: EnvbuildError,
    profile: Profile,
    given: KnownFacts,
    dispensable: frozenset[str],
    releases: Releases | None,
) -> Obstacle | None:
    """None for a failure that no change to a profile could mend, such as a network's."""
    cause = next(iter(root_causes(error.tool_output, given)), None)
    is_of_the_machine = cause is not None and cause.cause in _OF_THE_MACHINE
    if (is_of_the_machine or not error.packages) and not (cause and cause.remedies):
        return None
    usual: Cause = "dependency-drift" if isinstance(error, UnresolvableError) else "build-failed"
    # With the profile's own requirements as its name, a conflict counts as a new one once a pin has gone.
    stated = [text for text in profile.packages if requirement_name(text) in error.packages]
    name = ", ".join(stated) if isinstance(error, UnresolvableError) else cause.name if cause else ""
    finding = Finding(usual, "error", error.message, error.fix, name=name, package=", ".join(error.packages))
    if cause:
        finding = replace(
            finding, cause=cause.cause, fix=f"{cause.message} {cause.fix}", remedies=cause.remedies
        )
    why = _reason(cause.message if cause else error.problem.rstrip(":"))
    explained = _changes(finding.remedies, why, releases)
    own = _loosened(error, profile, dispensable)
    # The resolver has named the pins, which is more exact than any general advice.
    changes = [*own, *explained] if isinstance(error, UnresolvableError) else [*explained, *own]
    if releases:
        changes = _with_other_releases(changes, error, given, releases)
    offered = tuple(remedy for change in changes for remedy in change.remedies)
    return Obstacle(replace(finding, remedies=offered), tuple(changes))


def _with_other_releases(
    changes: list[Change], error: EnvbuildError, given: KnownFacts, releases: Releases
) -> list[Change]:
    """A release that has wheels for other Pythons was never meant to be compiled, so its ways out come first."""
    is_conflict = isinstance(error, UnresolvableError)
    first, last = [], []
    for name in (name for name in reversed(error.packages) if name not in FRAMEWORKS):
        first += releases.admitting(name) if is_conflict else []
        last += [] if is_conflict else releases.in_place_of_checkout(name)
        taken = releases.taken(name, given.installed.get(name))
        if taken and taken.wheels:
            first += releases.with_a_wheel(name, taken)
        elif taken and not is_conflict:
            last += releases.with_a_wheel(name, taken)
    # Leaving a package out remains the last resort.
    return sorted([*first, *changes, *last], key=lambda change: isinstance(change.remedies[0], Exclude))


def of_unreachable_index(lock: Lock, target: Host) -> Obstacle | None:
    """Such a lock holds a URL that the build would fail to fetch."""
    missing = next((wheel for wheel in lock.wheels if wheel.no_hash), None)
    if missing is None:
        return None
    plan = lock.plan
    message = f"{missing.name} {missing.version} is only on {plan.framework.name}'s own index, which is out of reach."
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
    why = f"the nearest that PyPI has; {plan.framework.name}'s own index was out of reach"
    return Obstacle(replace(finding, remedies=tuple(remedies[:1])), (Change(tuple(remedies), why),))


def _loosened(error: EnvbuildError, profile: Profile, dispensable: frozenset[str]) -> list[Change]:
    """From the smallest change to the largest: a pin goes, then a bound, then a package that nothing imports."""
    stated = {
        str(canonicalize_name(each.name)): each
        for each in map(
            Requirement, (text for text in profile.packages if not names_framework(text, profile))
        )
    }
    # The last that a resolver names is the one that it could not fit in.
    named = [name for name in reversed(error.packages) if name in stated]
    trouble = (
        "conflicts with the other requirements"
        if isinstance(error, UnresolvableError)
        else "cannot be installed"
    )
    changes = []
    for name in named:
        if stated[name].specifier:
            free = Requirement(str(stated[name]))
            free.specifier = SpecifierSet()
            changes.append(Change((AddPackage(str(free)),), f"was {stated[name]}, which {trouble}"))
    changes.sort(key=lambda change: Requirement(change.remedies[0].value).name not in dispensable)
    for each in map(Requirement, profile.constraints):
        if canonicalize_name(each.name) in error.packages:
            changes.append(
                Change((Override(str(each)),), f"a package's own bound on {each.name} contradicts this")
            )
    dropped = [name for name in named if name in dispensable]
    if dispensable and not isinstance(error, UnresolvableError):
        # What another package brings along. Loading the entry script shows whether that was needed after all.
        dropped += [name for name in error.packages[:1] if name not in {*stated, *FRAMEWORKS}]
    return changes + [
        Change((Exclude(name),), f"it {trouble}, and the entry script does not import it") for name in dropped
    ]


def _reason(message: str) -> str:
    line = message.strip().partition("\n")[0].rstrip(".")
    return line if len(line) <= _LONGEST_REASON else f"{line[: _LONGEST_REASON - 1]}…"
