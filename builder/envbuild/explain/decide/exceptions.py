"""Diagnoses the last exception of a log when no signature matches it."""

import re

from envbuild.core.remedies import Remedy
from envbuild.explain.decide.models import in_transformers_since
from envbuild.explain.decide.origins import (
    between_packages,
    by_its_releases,
    optional_import,
    raiser,
    while_importing,
)
from envbuild.explain.decide.requirements import stated_need
from envbuild.explain.diagnosis import USE_INIT, Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
from envbuild.explain.signature import Level
from envbuild.explain.situation import Situation

_GONE = re.compile(
    r"(?i)(?:has been|have been|was|were|is now) removed|is deprecated|(?:was|has been) deprecated"
    r"|no longer (?:supported|available|supports?|accepts?)|(?:has been|was) (?:renamed|moved) to"
)
_REMOVED_IN = re.compile(
    r"(?<!be )removed (?:in|since|as of) (?:(?!version)([A-Za-z][\w-]+) )?(?:version )?v?(\d+\.\d+)"
)
_MISMATCH = re.compile(
    r"(?i)(?:older|newer|incompatible|unsupported|different) versions?\b|version mismatch"
    r"|please (?:upgrade|downgrade)|versions? (?:is|are) (?:too (?:old|low|new|high)|(?:in|not )compatible)"
)
_BARE_KEY = re.compile(r"'([a-z][\w-]{2,40})'")


def of_unknown_exception(ending: Hit, situation: Situation) -> Diagnosis | None:
    """Try the ways of reading an exception, the surest first, and return the first result."""
    readings = (
        stated_need,
        _from_wording,
        optional_import,
        while_importing,
        by_its_releases,
        between_packages,
    )
    return next(filter(None, (read(ending, situation) for read in readings)), None)


def _from_wording(ending: Hit, situation: Situation) -> Diagnosis | None:
    text = " ".join(ending.after.split("\n")[:2]) if len(ending.rest) > 70 else ending.rest
    package = installed_owner(ending.raising_package, situation) if ending.raising_package else None
    if package is None and (raised := raiser(ending)):
        package = raised.distribution
    if _GONE.search(text):
        return _of_removal(text, package, ending, situation)
    if _MISMATCH.search(text):
        message = f"The error from {package or 'a package'} says that two versions are incompatible."
        return Diagnosis("dependency-drift", "possible", message, USE_INIT, ending, package=package or "")
    if since := _model_since(ending):
        message = f"If {ending.rest} is a model type, it was added in transformers {since}."
        remedy = situation.bound(f"transformers>={since}")
        return Diagnosis(
            "dependency-drift", "possible", message, "", ending, (remedy,), package="transformers"
        )
    return None


def _of_removal(text: str, package: str | None, ending: Hit, situation: Situation) -> Diagnosis:
    removal = _REMOVED_IN.search(text)
    if removal and removal[1]:
        package = installed_owner(removal[1].lower().replace("pytorch", "torch"), situation)
    if removal and package:
        remedies: tuple[Remedy, ...] = (situation.bound(f"{package}<{removal[2]}"),)
    else:
        # Go back to a release from before the library had this message.
        dated = by_its_releases(ending, situation)
        remedies = tuple(remedy for remedy in dated.remedies if "<" in remedy.value) if dated else ()
    message = f"The error says that the code uses something which {package or 'a package'} has removed."
    fix = f"{'Or change' if remedies else 'Change'} the code as the error says. {USE_INIT}"
    level: Level = "likely" if package else "possible"
    return Diagnosis("api-removed", level, message, fix, ending, remedies, package=package or "")


def _model_since(ending: Hit) -> str | None:
    """Date a model type from a bare KeyError, which is all that older releases of transformers raise."""
    key = _BARE_KEY.fullmatch(ending.rest) if ending.text.startswith("KeyError") else None
    if key is None or (ending.frames and "transformers" not in ending.packages[:1]):
        return None
    return in_transformers_since(key[1])
