"""Finds the working stack that is closest to a failing one, and the profile change that selects it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from envbuild.core.causes import Cause
from envbuild.core.findings import Finding
from envbuild.core.remedies import EditableProfile, SetKey
from envbuild.core.versions import minor, v
from envbuild.host import Host
from envbuild.plan.candidates import candidates
from envbuild.plan.choose import Choice, fitting
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.judge import judge, missing_code
from envbuild.plan.releases import Offer, offers
from envbuild.plan.request import Request
from envbuild.plan.stack import Stack


@dataclass(frozen=True, kw_only=True)
class SetFramework(SetKey):
    """Sets the framework, together with the keys whose old values would not suit the new release."""

    also: tuple[SetKey, ...]

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        super().apply(profile, why)
        for change in self.also:
            change.apply(profile, why)

    def as_json(self) -> dict[str, object]:
        return super().as_json() | {"also": [change.as_json() for change in self.also]}


def nearest_stack(stack: Stack, host: Host) -> Stack | None:
    """Return the nearest release with machine code for the GPUs, or else the newest that runs through PTX."""
    request = _any_release(stack, host)
    releases = offers(request)
    for choice in recommended(request, _by_distance(releases, stack)):
        if not any(missing_code(choice.stack, card, host.driver) for card in host.cards):
            return choice.stack
    return next((choice.stack for choice in fitting(request, releases)), None)


def nearest_on_pypi(stack: Stack, host: Host) -> Stack | None:
    """Return the nearest stack with machine code for the GPUs that needs no index but PyPI."""
    request = _any_release(stack, host)
    for offer in _by_distance(offers(request), stack):
        for other in candidates(request, offer):
            is_suited = not any(missing_code(other, card, host.driver) for card in host.cards)
            is_on_pypi = FRAMEWORKS[other.framework].own_index(other) is None
            if is_on_pypi and is_suited and Choice(other, judge(other, host)).fits:
                return other
    return None


def nearest_without(cause: Cause, stack: Stack, host: Host) -> Stack | None:
    """Return the stack of the first release, from this one on, that fits and has no finding of this cause."""
    for choice in recommended(_any_release(stack, host), _first_of_each_build(stack)):
        if all(finding.cause != cause for finding in choice.findings):
            return choice.stack
    return None


def leading_to(nearest: Stack, stack: Stack, finding: Finding) -> Finding:
    """Return a copy of the finding that recommends `nearest`, with the profile change that selects it as remedy."""
    build = f" ({nearest.build.name})" if nearest.build else ""
    advice = f"The nearest stack that fits is {nearest}{build}"
    advice += f", CUDA from {nearest.origin}" if nearest.cuda else ""
    change = first_change(stack, nearest)
    if change and change.key == "framework" and (also := _changes_with_framework(stack, nearest)):
        change = SetFramework(change.value, key=change.key, also=also)
        advice += f": set {', '.join(f'`{part.profile_line}`' for part in (change, *also))}."
    else:
        advice += f": set `{change.profile_line}`." if change else "."
    return replace(finding, fix=f"{finding.fix} {advice}".strip(), remedies=(change,) if change else ())


def _changes_with_framework(stack: Stack, wanted: Stack) -> tuple[SetKey, ...]:
    lowest, highest = wanted.binary.python
    python = min(max(minor(stack.python), lowest, key=v), highest, key=v)
    changes = [] if python == minor(stack.python) else [SetKey(python, key="python")]
    # A profile usually sets `cuda`, so that must change too. Without a profile, CUDA follows from the release.
    if stack.is_planned and wanted.cuda and wanted.cuda != stack.cuda:
        changes.append(SetKey(wanted.cuda, key="cuda"))
    return tuple(changes)


def first_change(stack: Stack, wanted: Stack) -> SetKey | None:
    """Return the most important key in which two stacks differ. The planner derives the others from it."""
    if v(v(stack.version).base_version) != v(v(wanted.version).base_version):
        return SetKey(f"{wanted.framework}=={wanted.version}", key="framework")
    keys = {
        "cuda": (stack.cuda, wanted.cuda),
        "cuda.from": (stack.origin, wanted.origin),
        "base_image": (stack.base_image, wanted.base_image),
        "cuda.cudnn": (stack.cudnn, wanted.cudnn),
    }
    return next((SetKey(new, key=key) for key, (old, new) in keys.items() if new and new != old), None)


def recommended(request: Request, releases: Iterable[Offer]) -> Iterator[Choice]:
    """Yield the best stack of each release that fits, skipping builds with a bug that a patch release fixes."""
    choices = fitting(request, releases)
    return (choice for choice in choices if not (choice.stack.build and choice.stack.build.superseded))


def _any_release(stack: Stack, host: Host) -> Request:
    origin = stack.origin if stack.origin == "none" else None
    return Request(stack.framework, host=host, origin=origin, stated_platform=stack.platform)


def _by_distance(releases: list[Offer], stack: Stack) -> list[Offer]:
    newer = sum(v(offer.version) > v(stack.version) for offer in releases)
    return [offer for _, offer in sorted(enumerate(releases), key=lambda entry: abs(entry[0] - newer))]


def _first_of_each_build(stack: Stack) -> Iterator[Offer]:
    """Yield the releases from this one on, skipping those with the same builds as the one before."""
    previous = None
    for offer in reversed(offers(_any_release(stack, Host()))):
        builds = FRAMEWORKS[stack.framework].builds(offer.binary, stack.platform)
        if v(offer.version) >= v(v(stack.version).base_version) and builds != previous:
            previous = builds
            yield offer
