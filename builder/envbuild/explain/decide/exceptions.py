"""Diagnoses the last exception of a log when it matches none of the known error patterns (signatures)."""

import re

from envbuild.core.remedies import Remedy
from envbuild.explain.decide.models import in_transformers_since
from envbuild.explain.decide.origins import (
    failure_between_packages,
    failure_on_import,
    from_message_history,
    library_with_message,
    missing_optional_import,
)
from envbuild.explain.decide.requirements import requirement_in_message
from envbuild.explain.decide.suspects import (
    changed_return_value,
    failure_in_downloaded_model,
    failure_inside_library,
)
from envbuild.explain.diagnosis import USE_INIT, Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
from envbuild.explain.signature import Level
from envbuild.explain.situation import Situation

_SAYS_REMOVED = re.compile(
    r"(?i)(?:has been|have been|was|were|is now) removed|is deprecated|(?:was|has been) deprecated"
    r"|no longer (?:supported|available|supports?|accepts?)|(?:has been|was) (?:renamed|moved) to"
)
_REMOVED_IN = re.compile(
    r"(?<!be )removed (?:from [\w ]{1,40}? )?(?:in|since|as of) "
    r"(?:(?!version)([A-Za-z][\w-]+) )?(?:version )?v?(\d+\.\d+)"
)
_SAYS_VERSION_MISMATCH = re.compile(
    r"(?i)(?:older|newer|incompatible|unsupported|different) versions?\b|version mismatch"
    r"|please (?:upgrade|downgrade)|versions? (?:is|are) (?:too (?:old|low|new|high)|(?:in|not )compatible)"
)
_BARE_KEY = re.compile(r"'([a-z][\w-]{2,40})'")


def diagnose_unknown_exception(exception: Hit, situation: Situation) -> Diagnosis | None:
    """Try each strategy, from the most reliable to the least, and return the first diagnosis."""
    strategies = (
        requirement_in_message,
        _from_wording,
        missing_optional_import,
        failure_on_import,
        from_message_history,
        failure_in_downloaded_model,
        changed_return_value,
        failure_between_packages,
        failure_inside_library,
    )
    return next(filter(None, (strategy(exception, situation) for strategy in strategies)), None)


def _from_wording(exception: Hit, situation: Situation) -> Diagnosis | None:
    text = " ".join(exception.after.split("\n")[:2]) if len(exception.rest) > 70 else exception.rest
    module = exception.raising_package or exception.package_of_class
    package = installed_owner(module, situation) if module else None
    if package is None and (raised := library_with_message(exception)):
        package = raised.distribution
    if _SAYS_REMOVED.search(text):
        return _diagnose_removal(text, package, exception, situation)
    if _SAYS_VERSION_MISMATCH.search(text):
        message = f"The error from {package or 'a package'} says that two versions are incompatible."
        return Diagnosis("dependency-drift", "possible", message, USE_INIT, exception, package=package or "")
    if since := _first_transformers_with_model(exception):
        message = f"If {exception.rest} is a model type, it was added in transformers {since}."
        remedy = situation.bound(f"transformers>={since}")
        return Diagnosis(
            "dependency-drift", "possible", message, "", exception, (remedy,), package="transformers"
        )
    return None


def _diagnose_removal(text: str, package: str | None, exception: Hit, situation: Situation) -> Diagnosis:
    removal = _REMOVED_IN.search(text)
    if removal and removal[1]:
        package = installed_owner(removal[1].lower().replace("pytorch", "torch"), situation)
    if removal and package:
        remedies: tuple[Remedy, ...] = (situation.bound(f"{package}<{removal[2]}"),)
    else:
        # Go back to a release from before the library had this message.
        versioned = from_message_history(exception, situation)
        remedies = tuple(remedy for remedy in versioned.remedies if "<" in remedy.value) if versioned else ()
    message = f"The error says that the code uses something which {package or 'a package'} has removed."
    fix = f"{'Or change' if remedies else 'Change'} the code as the error says. {USE_INIT}"
    level: Level = "likely" if package else "possible"
    return Diagnosis("api-removed", level, message, fix, exception, remedies, package=package or "")


def _first_transformers_with_model(exception: Hit) -> str | None:
    """Return the transformers release that added the model type named in a KeyError.

    Older releases raise only a bare KeyError for a model type that they do not know.
    """
    key = _BARE_KEY.fullmatch(exception.rest) if exception.text.startswith("KeyError") else None
    if key is None or (exception.frames and "transformers" not in exception.packages[:1]):
        return None
    return in_transformers_since(key[1])
