"""From the releases that have a name to the bound that brings it back."""

from dataclasses import dataclass

from envbuild import apis as history
from envbuild.apis import Span
from envbuild.catalog import distributions
from envbuild.core.remedies import Remedy
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.frames import Frame
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
from envbuild.explain.situation import Situation

# These cannot move unless the framework does.
_TIED_TO_TORCH = ("torchvision", "torchaudio", "torchtext")


@dataclass(frozen=True)
class Lack:
    """A name that some code asked a distribution for, and the releases that have it."""

    name: str
    distribution: str
    spans: list[Span]
    hit: Hit
    # What to write in its place, and that as a change to the file that asked.
    replacement: str = ""
    patch: Remedy | None = None


def asker(hit: Hit, distribution: str) -> Frame | None:
    """The innermost frame outside the library itself, whose own frames only raise the error."""
    modules = {*distributions.modules_of(distribution)}
    modules |= {module for module, name in history.libraries().items() if name == distribution}
    return next((frame for frame in reversed(hit.frames) if frame.package not in modules), None)


def bounded(lack: Lack, situation: Situation) -> Diagnosis | None:
    """None if the installed release has the name after all, or every release has."""
    installed = situation.version_of(lack.distribution)
    if not lack.spans or Span(None, None) in lack.spans:
        return None
    if installed and any(installed in span for span in lack.spans):
        return None
    earlier = [span for span in lack.spans if span.until and (not installed or span.end <= installed)]
    later = [
        span
        for span in lack.spans
        if span.since and (span.start > installed if installed else not span.until)
    ]
    frame = asker(lack.hit, lack.distribution)
    caller = frame.package if frame else ""
    who = f" {caller} uses it." if caller else ""
    if not earlier:
        says = (
            f"{lack.name} came with {lack.distribution} {later[0].since}, and an older one is installed.{who}"
        )
        remedy = situation.bound(_requirement(lack.distribution, later[0]))
        fix = f"Or take an older {caller}." if caller else ""
        return Diagnosis(
            "dependency-drift", "root", says, fix, lack.hit, (remedy,), f"Upgrade {lack.distribution}:"
        )
    span = earlier[-1]
    holding = situation.bound(_requirement(lack.distribution, span, with_floor=not installed))
    moved_up = _caller_moved_up(lack, caller, situation)
    others = [*filter(None, [moved_up, lack.patch])]
    is_fixed = lack.distribution == situation.framework or lack.distribution in _TIED_TO_TORCH
    # A framework is chosen for the GPU, so what merely uses it gives way first.
    gives_way = bool(others and caller and is_fixed)
    remedies = [*others, holding] if gives_way else [holding, *others]
    remedies += [situation.bound(_requirement(lack.distribution, each)) for each in later[-1:]]
    words = [f"Or replace it with {lack.replacement}."] if lack.replacement else []
    if caller and not moved_up:
        words.append(f"Or upgrade {caller}, if a later release does without it.")
    return Diagnosis(
        "dependency-drift" if caller else "api-removed",
        "root",
        f"{lack.name} was removed in {lack.distribution} {span.until}.{who}",
        " ".join(words),
        lack.hit,
        tuple(remedies),
        f"Change {caller}:" if gives_way else "Hold it back:",
    )


def _requirement(distribution: str, span: Span, with_floor: bool = True) -> str:
    """Without the installed version, a release before the span is as likely as one after it."""
    limits = [f"<{span.until}" if span.until else "", f">={span.since}" if span.since and with_floor else ""]
    return distribution + ",".join(filter(None, limits))


def _caller_moved_up(lack: Lack, caller: str, situation: Situation) -> Remedy | None:
    """To the first release of the calling package that no longer imports the name."""
    distribution = installed_owner(caller, situation) if caller else None
    if distribution is None or not lack.name.replace(".", "").isidentifier():
        return None
    key = f">{lack.name}"
    is_tabled = distribution in history.libraries().values()
    spans = history.spans_of(distribution, key) if is_tabled else situation.online.spans(distribution, key)
    until = spans[-1].until if spans else None
    return situation.bound(f"{distribution}>={until}") if until else None
