"""Detects a missing name that is a typo, so that it is not blamed on a version."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit

# This allows one wrong letter in nine. Names that differ by more are usually different names.
_SIMILARITY = 0.87
_SUGGESTION = re.compile(r"Did you mean:? '(\w+)'")


def count_words(name: str) -> int:
    return len(re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+", name))


def misspelling(name: str, library: str, known: Iterable[str], hit: Hit) -> Diagnosis | None:
    """Diagnose a name that no release of the library has, if it is very like one that Python or a table knows."""
    candidates = {other.lower(): other for other in [*known, *_SUGGESTION.findall(hit.rest)]}
    if name in candidates.values() or hit.calling_package:
        return None
    # Names that differ in a number (int8, int16) or a leading underscore are different names, not typos.
    marks = re.findall(r"\d+|^_+", name)
    alike = [other for other in candidates if re.findall(r"\d+|^_+", other) == marks]
    for close in get_close_matches(name.lower(), alike, n=1, cutoff=_SIMILARITY):
        message = f"No known release of {library} has {name}, so it is most likely misspelt."
        fix = f"Correct the spelling, most likely to `{candidates[close]}`."
        return Diagnosis("not-environment", "own-code", message, fix, hit)
    return None
