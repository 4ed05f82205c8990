"""Diagnoses a library that asks the user's class for a name which is newer than that class.

The message is the same as for a library that is too old, but the remedy is the opposite.
"""

import re
from dataclasses import replace

from envbuild import apis
from envbuild.apis import Span
from envbuild.explain.decide.bounds import Lack, bounded
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.frames import Frame
from envbuild.explain.hit import Hit
from envbuild.explain.situation import Situation

_PASSES_ON = re.compile(r"\*(?:args|input)|^raise AttributeError|__getattribute__|^return getattr\(")


def _passes_on(frame: Frame) -> bool:
    is_wrapper = frame.installed_path.startswith("torch/nn/") and "**" in frame.code
    return is_wrapper or bool(_PASSES_ON.search(frame.code))


def calling_library(hit: Hit) -> str | None:
    """Return the library of the innermost frame that does more than forward a call or a look-up."""
    caller = next((frame for frame in reversed(hit.frames) if not _passes_on(frame)), None)
    return apis.libraries().get(caller.package) if caller else None


def too_old_or_too_new(lack: Lack, situation: Situation, may_be_subclass: bool) -> Diagnosis | None:
    """Downgrade the library if it asks for the name itself. Without a traceback, offer both directions."""
    diagnosis = bounded(lack, situation)
    library = lack.distribution
    last = lack.spans[-1] if lack.spans else Span(None, None)
    installed = situation.version_of(library)
    if not may_be_subclass or not last.since or last.until or (installed and installed not in last):
        return diagnosis
    downgrade = situation.bound(f"{library}<{last.since}")
    if calling_library(lack.hit) == library:
        message = f"{library} {last.since} and later need {lack.name}. The subclass or saved object is older."
        return lack.diagnosis("dependency-drift", message, "", f"Downgrade {library}:", downgrade)
    if diagnosis and not lack.hit.frames:
        fix = f"Use the second if a subclass or a saved object is older than {library} {last.since}."
        return replace(diagnosis, remedies=(*diagnosis.remedies, downgrade), fix=fix)
    return diagnosis
