"""Turns the releases that have a missing name into a version bound that brings it back."""

from dataclasses import dataclass, replace

from envbuild import apis, catalog
from envbuild.apis import Span
from envbuild.catalog import distributions
from envbuild.core.causes import Cause
from envbuild.core.remedies import Remedy
from envbuild.core.versions import minor, v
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
    outside = [frame for frame in reversed(hit.frames) if frame.package not in modules]
    return next((frame for frame in outside if not (frame.package and frame.only_forwards)), None)


def library_of(module: str) -> str | None:
    """Return the table that has a module's classes. lightning is the same code as pytorch-lightning."""
    return apis.libraries().get("pytorch_lightning" if module == "lightning" else module)


def libraries_in(hit: Hit) -> list[str]:
    return list(filter(None, map(library_of, hit.packages)))


def calling_library(hit: Hit) -> str | None:
    return library_of(hit.calling_package)


def is_plausible(distribution: str, situation: Situation) -> bool:
    """Tell whether a distribution may be installed. Without a lock, any may be."""
    return not situation.facts.planned or not situation.locked.keys().isdisjoint(
        distributions.variants(distribution)
    )


def bound_for(library: str, span: Span, hit: Hit, situation: Situation) -> Remedy:
    """Return the remedy that installs one of a library's releases in the span."""
    if library == "pytorch-lightning" and "lightning" in hit.packages and span.end > v("1.8"):
        library = "lightning"
    if library in _TIED_TO_TORCH and "torch" in situation.locked:
        # The locked torch admits one release of it, so only another torch can bring another.
        companions = catalog.framework("torch").companions[library]
        torches = {
            v(release): torch.removeprefix("==") for release, torch in companions.items() if "==" in torch
        }
        since, until = (
            next((minor(torches[release]) for release in torches if edge and release >= v(edge)), None)
            for edge in (span.since, span.until)
        )
        if since or until:
            return situation.bound(_requirement("torch", Span(since, until)))
    return situation.bound(_requirement(library, span))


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
        upgrade = bound_for(library, later[0], lack.hit, situation)
        return lack.diagnosis("dependency-drift", message, fix, f"Upgrade {library}:", upgrade)
    # The floor is needed if the installed release may predate the span.
    last = Span(None if installed else earlier[-1].since, earlier[-1].until)
    downgrade = bound_for(library, last, lack.hit, situation)
    caller_upgrade = _upgrade_of_caller(lack, caller, situation)
    others = [*filter(None, [caller_upgrade, lack.patch])]
    # The framework is chosen to suit the GPU, so it is better to change a package that merely uses it.
    changes_caller = bool(others and caller) and library in (situation.framework, *_TIED_TO_TORCH)
    spares_torch = bool(lack.patch) and library in _TIED_TO_TORCH and "torch" in situation.locked
    remedies = [*others, downgrade] if changes_caller or spares_torch else [downgrade, *others]
    remedies += [bound_for(library, span, lack.hit, situation) for span in later[-1:]]
    advice = [f"Or replace it with {lack.replacement}."] if lack.replacement else []
    if caller and not caller_upgrade:
        advice.append(f"Or upgrade {caller}, if a later release no longer uses it.")
    message = f"{lack.name} was removed in {library} {earlier[-1].until}.{who}"
    if later:
        message += f" It is back from {later[-1].since} on."
    lead = f"Change {caller or 'the code'}:" if changes_caller or spares_torch else f"Downgrade {library}:"
    return lack.diagnosis(
        "dependency-drift" if caller else "api-removed", message, " ".join(advice), lead, *remedies
    )


def _requirement(distribution: str, span: Span) -> str:
    limits = [f"<{span.until}" if span.until else "", f">={span.since}" if span.since else ""]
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
