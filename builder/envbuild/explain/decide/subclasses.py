"""Decides whether a missing member calls for an upgrade or a downgrade of its library.

If the user's code uses a member that was added later, the library is too old. If the library uses that member on
the user's older subclass or pickled object, the error message is the same, but the library is too new.
"""

from dataclasses import replace

from envbuild import apis
from envbuild.apis import Span
from envbuild.explain.decide.bounds import MissingApi, bound_for, calling_library, diagnose_missing_api
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.situation import Situation


def too_old_or_too_new(missing: MissingApi, situation: Situation, may_be_subclass: bool) -> Diagnosis | None:
    """Suggest a downgrade if the library itself most likely uses the member, and otherwise the usual bound."""
    diagnosis = diagnose_missing_api(missing, situation)
    library = missing.distribution
    last = missing.spans[-1] if missing.spans else Span(None, None)
    installed = situation.version_of(library)
    if not may_be_subclass or not last.since or last.until or (installed and installed not in last):
        return diagnosis
    downgrade = bound_for(library, Span(None, last.since), missing.hit, situation)
    message = (
        f"{library} {last.since} and later need {missing.name}. "
        "A subclass or a saved object was made for an older release, and lacks it."
    )
    too_new = missing.diagnosis("dependency-drift", message, "", f"Downgrade {library}:", downgrade)
    if calling_library(missing.hit) == library:
        return too_new
    if missing.hit.frames or len(missing.spans) > 1:
        return diagnosis
    # Without a traceback, assume that private members and constructor options are read by the library itself.
    owner, _, member = missing.name.partition("(")[0].rpartition(".")
    is_internal = member.startswith("_") or apis.spans_of(library, f"{owner}#__init__({member}")
    if installed or is_internal or (owner and not apis.spans_of(library, f"{owner}#")):
        fix = f"If {library} is already older than {last.since}, upgrade it instead."
        return replace(too_new, level="possible", fix="" if installed else fix)
    fix = (
        f"If {library} is already that new, a subclass or a saved object needs a release before {last.since}."
    )
    return diagnosis and replace(diagnosis, fix=fix)
