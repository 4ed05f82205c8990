"""Diagnoses a library that asks the user's class for a name which is newer than that class.

The message is the same as for a library that is too old, but the remedy is the opposite.
"""

from dataclasses import replace

from envbuild import apis
from envbuild.apis import Span
from envbuild.explain.decide.bounds import Lack, bound_for, bounded, calling_library
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.situation import Situation


def too_old_or_too_new(lack: Lack, situation: Situation, may_be_subclass: bool) -> Diagnosis | None:
    """Downgrade the library if it asks for the name itself, or if it most likely does."""
    diagnosis = bounded(lack, situation)
    library = lack.distribution
    last = lack.spans[-1] if lack.spans else Span(None, None)
    installed = situation.version_of(library)
    if not may_be_subclass or not last.since or last.until or (installed and installed not in last):
        return diagnosis
    downgrade = bound_for(library, Span(None, last.since), lack.hit, situation)
    message = f"{library} {last.since} and later need {lack.name}. The subclass or saved object is older."
    held_back = lack.diagnosis("dependency-drift", message, "", f"Downgrade {library}:", downgrade)
    if calling_library(lack.hit) == library:
        return held_back
    if lack.hit.frames or len(lack.spans) > 1:
        return diagnosis
    # Without a traceback, the names must tell. It is the library that reads its private names and its settings.
    owner, _, member = lack.name.partition("(")[0].rpartition(".")
    is_internal = member.startswith("_") or apis.spans_of(library, f"{owner}#__init__({member}")
    if installed or is_internal or (owner and not apis.spans_of(library, f"{owner}#")):
        fix = f"If {library} is already older than {last.since}, upgrade it instead."
        return replace(held_back, level="possible", fix="" if installed else fix)
    fix = (
        f"If {library} is already that new, a subclass or a saved object needs a release before {last.since}."
    )
    return diagnosis and replace(diagnosis, fix=fix)
