"""Turns the releases that have a missing name into a version bound that brings it back."""

from dataclasses import dataclass, replace

from envbuild import apis
from envbuild.apis import Span
from envbuild.catalog import distributions
from envbuild.core.causes import Cause
from envbuild.core.remedies import Remedy
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.frames import Frame
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
from envbuild.explain.situation import Situation

# The versions of these cannot change unless torch's does.
_TIED_TO_TORCH = ("torchvision", "torchaudio", "torchtext")


@dataclass(frozen=True)
class Lack:
    """A name that some code asked a distribution for, and the releases that have it."""

    name: str
    distribution: str
    spans: list[Span]
    hit: Hit
    # The code to write instead, and a patch that does so in the calling file.
    replacement: str = ""
    patch: Remedy | None = None

    def diagnosis(self, cause: Cause, message: str, fix: str, lead: str, *remedies: Remedy) -> Diagnosis:
        diagnosis = Diagnosis(cause, "root", message, fix, self.hit, remedies, lead)
        return replace(diagnosis, name=self.name, package=self.distribution)


def asker(hit: Hit, distribution: str) -> Frame | None:
    """Return the innermost frame outside the library, whose own frames only raise the error."""
    modules = {*distributions.modules_of(distribution)}
    modules |= {module for module, name in apis.libraries().items() if name == distribution}
    return next((frame for frame in reversed(hit.frames) if frame.package not in modules), None)


def bounded(lack: Lack, situation: Situation) -> Diagnosis | None:
    """Return a diagnosis with a bound, or None if the installed release, or every release, has the name."""
    library = lack.distribution
    installed = situation.version_of(library)
    if not lack.spans or Span(None, None) in lack.spans:
        return None
    if installed and any(installed in span for span in lack.spans):
        return None
    earlier = [span for span in lack.spans if span.until and (not installed or span.end <= installed)]
    later = [span for span in lack.spans if (span.start > installed if installed else not span.until)]
    frame = asker(lack.hit, library)
    caller = frame.package if frame else ""
    who = f" {caller} uses it." if caller else ""
    if not earlier:
        message = (
            f"{lack.name} was added in {library} {later[0].since}, and an older release is installed.{who}"
        )
        fix = f"Or use an older release of {caller}." if caller else ""
        upgrade = situation.bound(_requirement(library, later[0]))
        return lack.diagnosis("dependency-drift", message, fix, f"Upgrade {library}:", upgrade)
    downgrade = situation.bound(_requirement(library, earlier[-1], with_floor=not installed))
    caller_upgrade = _upgrade_of_caller(lack, caller, situation)
    others = [*filter(None, [caller_upgrade, lack.patch])]
    # The framework is chosen to suit the GPU, so it is better to change a package that merely uses it.
    changes_caller = bool(others and caller) and library in (situation.framework, *_TIED_TO_TORCH)
    remedies = [*others, downgrade] if changes_caller else [downgrade, *others]
    remedies += [situation.bound(_requirement(library, span)) for span in later[-1:]]
    advice = [f"Or replace it with {lack.replacement}."] if lack.replacement else []
    if caller and not caller_upgrade:
        advice.append(f"Or upgrade {caller}, if a later release no longer uses it.")
    message = f"{lack.name} was removed in {library} {earlier[-1].until}.{who}"
    lead = f"Change {caller}:" if changes_caller else f"Downgrade {library}:"
    return lack.diagnosis(
        "dependency-drift" if caller else "api-removed", message, " ".join(advice), lead, *remedies
    )


def _requirement(distribution: str, span: Span, with_floor: bool = True) -> str:
    """Write a span as a requirement. It needs the floor if the installed release may predate the span."""
    limits = [f"<{span.until}" if span.until else "", f">={span.since}" if span.since and with_floor else ""]
    return distribution + ",".join(filter(None, limits))


def _upgrade_of_caller(lack: Lack, caller: str, situation: Situation) -> Remedy | None:
    """Return an upgrade to the calling package's first release that no longer imports the name."""
    distribution = installed_owner(caller, situation) if caller else None
    if distribution is None or not lack.name.replace(".", "").isidentifier():
        return None
    spans = (apis.spans_of if apis.has_table(distribution) else situation.online.spans)(
        distribution, f">{lack.name}"
    )
    until = spans[-1].until if spans else None
    return situation.bound(f"{distribution}>={until}") if until else None
