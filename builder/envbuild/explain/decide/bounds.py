"""Suggests a version bound for a missing API, given the releases that provide it."""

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
# TensorFlow 2.6 to 2.15 each require the Keras of the same number, and later ones require Keras 3.
_KERAS_TIED_TO_TENSORFLOW = Span("2.7", "3.1")
_TENSORFLOW_WITH_KERAS_3 = "2.16"
USE_KERAS_2 = (
    f"If the code is for Keras 2, use `tensorflow<{_TENSORFLOW_WITH_KERAS_3}`, "
    "or `pip install tf-keras` and set TF_USE_LEGACY_KERAS=1."
)


@dataclass(frozen=True)
class MissingApi:
    """An API that the code failed to find in a distribution, and the releases that provide it."""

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


def frame_using_api(hit: Hit, distribution: str) -> Frame | None:
    """Return the frame that used the missing API, which is the innermost one outside the library."""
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
        # Each torch works with exactly one release of this library, so the bound must be on torch.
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
    is_keras_2 = library == "keras" and span.until and span.end in _KERAS_TIED_TO_TENSORFLOW
    if is_keras_2 and situation.framework == "tensorflow" and "tensorflow" in situation.locked:
        until = min(span.until or "", _TENSORFLOW_WITH_KERAS_3, key=v)
        return situation.bound(_requirement("tensorflow", Span(None, until)))
    return situation.bound(_requirement(library, span))


def advice_on_downgrade(library: str, until: str | None) -> str:
    """Return how to get Keras 2 if the downgrade may mean that, since TensorFlow decides which Keras it takes."""
    return USE_KERAS_2 if library == "keras" and until and v(until) >= v("3") else ""


def diagnose_missing_api(missing: MissingApi, situation: Situation) -> Diagnosis | None:
    """Return a diagnosis with a bound, or None if the installed release, or every release, has the name."""
    library = missing.distribution
    installed = situation.version_of(library)
    if not missing.spans or Span(None, None) in missing.spans:
        return None
    if installed and any(installed in span for span in missing.spans):
        return None
    earlier = [span for span in missing.spans if span.until and (not installed or span.end <= installed)]
    later = [span for span in missing.spans if (span.start > installed if installed else not span.until)]
    frame = frame_using_api(missing.hit, library)
    caller = frame.package if frame else ""
    who = f" {caller} uses it." if caller else ""
    if not earlier:
        message = (
            f"{missing.name} was added in {library} {later[0].since}, and an older release is installed.{who}"
        )
        fix = f"Or use an older release of {caller}." if caller else ""
        upgrade = bound_for(library, later[0], missing.hit, situation)
        return missing.diagnosis("dependency-drift", message, fix, f"Upgrade {library}:", upgrade)
    # A lower bound is needed too if the installed release is unknown, since it may be older than the API.
    last = Span(None if installed else earlier[-1].since, earlier[-1].until)
    downgrade = bound_for(library, last, missing.hit, situation)
    caller_upgrade = _upgrade_of_caller(missing, caller, situation)
    others = [*filter(None, [caller_upgrade, missing.patch])]
    # The framework is chosen to suit the GPU, so it is better to change a package that merely uses it.
    changes_caller = bool(others and caller) and library in (situation.framework, *_TIED_TO_TORCH)
    spares_torch = bool(missing.patch) and library in _TIED_TO_TORCH and "torch" in situation.locked
    remedies = [*others, downgrade] if changes_caller or spares_torch else [downgrade, *others]
    remedies += [bound_for(library, span, missing.hit, situation) for span in later[-1:]]
    advice = [f"Or replace it with {missing.replacement}."] if missing.replacement else []
    if caller and not caller_upgrade:
        advice.append(f"Or upgrade {caller}, if a later release no longer uses it.")
    advice += filter(None, [advice_on_downgrade(library, last.until)])
    message = f"{missing.name} was removed in {library} {earlier[-1].until}.{who}"
    if later:
        message += f" It was restored in {later[-1].since}."
    lead = f"Change {caller or 'the code'}:" if changes_caller or spares_torch else f"Downgrade {library}:"
    return missing.diagnosis(
        "dependency-drift" if caller else "api-removed", message, " ".join(advice), lead, *remedies
    )


def _requirement(distribution: str, span: Span) -> str:
    limits = [f"<{span.until}" if span.until else "", f">={span.since}" if span.since else ""]
    return distribution + ",".join(filter(None, limits))


def _upgrade_of_caller(missing: MissingApi, caller: str, situation: Situation) -> Remedy | None:
    """Return an upgrade to the calling package's first release that no longer imports the name."""
    distribution = installed_owner(caller, situation) if caller else None
    if distribution is None or not missing.name.replace(".", "").isidentifier():
        return None
    spans = (apis.spans_of if apis.has_table(distribution) else situation.online.spans)(
        distribution, f">{missing.name}"
    )
    until = spans[-1].until if spans else None
    return situation.bound(f"{distribution}>={until}") if until else None
