"""Exceptions that no signature knows, whose own words say that a release is the wrong one."""

import itertools
import re
from collections.abc import Iterator

from envbuild.core.remedies import Remedy
from envbuild.explain.decide.models import in_transformers_since
from envbuild.explain.decide.needs import stated_need
from envbuild.explain.decide.raised import by_its_releases, optional_import, raising_library, while_importing
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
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


def of_unknown_exception(ending: Hit, situation: Situation) -> Iterator[Diagnosis]:
    """The first reading that tells anything, the surest first."""
    readings = (stated_need, _of_its_words, optional_import, while_importing, by_its_releases)
    yield from itertools.islice(filter(None, (read(ending, situation) for read in readings)), 1)


def _of_its_words(ending: Hit, situation: Situation) -> Diagnosis | None:
    message = " ".join(ending.after.split("\n")[:2]) if len(ending.rest) > 70 else ending.rest
    package = installed_owner(ending.packages[0], situation) if ending.is_in_package else None
    package = package or raising_library(ending)
    fix = "`envbuild init REPOSITORY` takes the versions of the code's day."
    if _GONE.search(message):
        stated = _REMOVED_IN.search(message)
        if stated and stated[1]:
            package = installed_owner(stated[1].lower().replace("pytorch", "torch"), situation)
        remedies = (
            (situation.bound(f"{package}<{stated[2]}"),) if stated and package else _before(ending, situation)
        )
        says = f"The code uses something that {package or 'a package'} has dropped, as the message says."
        fix = f"Or change the code as the message says. {fix}" if remedies else f"Follow the message. {fix}"
        return Diagnosis("api-removed", "likely" if package else "possible", says, fix, ending, remedies)
    if _MISMATCH.search(message):
        says = f"The message of {package or 'a package'} says that two versions do not fit together."
        return Diagnosis("dependency-drift", "possible", says, fix, ending)
    if since := _model_since(ending):
        says = f"If {ending.rest} is a model's type, it came with transformers {since}."
        remedy = situation.bound(f"transformers>={since}")
        return Diagnosis("dependency-drift", "possible", says, "", ending, (remedy,))
    return None


def _before(ending: Hit, situation: Situation) -> tuple[Remedy, ...]:
    """The releases from before the library began to refuse it."""
    dated = by_its_releases(ending, situation)
    return tuple(each for each in dated.remedies if "<" in each.value) if dated else ()


def _model_since(ending: Hit) -> str | None:
    """Older releases of transformers say no more than the key of a model that they do not know."""
    key = _BARE_KEY.fullmatch(ending.rest) if ending.text.startswith("KeyError") else None
    if key is None or (ending.frames and "transformers" not in ending.packages[:1]):
        return None
    return in_transformers_since(key[1])
