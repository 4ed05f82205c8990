"""Exceptions that no signature knows, dated by where they were raised and by the releases that have their words."""

import re

from envbuild import apis as history
from envbuild.apis.messages import MOST_WORDS, Raised, raisers
from envbuild.core.remedies import AddPackage
from envbuild.explain.decide.guesses import with_upheavals
from envbuild.explain.decide.names import ALIASES
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
from envbuild.explain.situation import Situation

_IMPORT = re.compile(r"(?:from [\w.]+ )?import [\w(*]")
# These come from the machine or the user's files, whoever raises them.
_OF_THE_MACHINE = re.compile(r"OSE|IOE|File|Permission|Memory|Connection|Timeout|HTTP|URL|SSL")


def by_its_releases(ending: Hit, situation: Situation) -> Diagnosis | None:
    """Code that once ran and now meets a library's check is most often older than that check."""
    raised = _raiser(ending)
    if raised is None:
        return None
    name, installed = raised.distribution, situation.version_of(raised.distribution)
    span = next((each for each in reversed(raised.spans) if not installed or installed in each), None)
    if span is None or not (span.since or span.until):
        return None
    bounds = [f"{name}<{span.since}" if span.since else "", f"{name}>={span.until}" if span.until else ""]
    releases = [f"from {span.since} on" if span.since else "", f"before {span.until}" if span.until else ""]
    says = (
        f"{name} has this message only {' and '.join(filter(None, releases))}. "
        "If the code ran for its authors, they had another release. If it is new, follow the message."
    )
    remedies = tuple(map(situation.bound, filter(None, bounds)))
    return Diagnosis("dependency-drift", "possible", says, "", ending, remedies, "Try")


def raising_library(ending: Hit) -> str | None:
    raised = _raiser(ending)
    return raised.distribution if raised else None


def _raiser(ending: Hit) -> Raised | None:
    if _OF_THE_MACHINE.search(ending.text):
        return None
    found = raisers(" ".join(ending.after.split("\n")[:2]))
    if ending.frames:
        library = history.libraries().get(ending.frames[-1].package)
        return next((each for each in found if each.distribution == library), None)
    # Without a traceback, a short message or one that several libraries have could be anybody's.
    telling = [each for each in found if each.length == MOST_WORDS]
    return telling[0] if len({each.distribution for each in telling}) == 1 else None


def optional_import(ending: Hit, situation: Situation) -> Diagnosis | None:
    """A package that imports another only where that is installed fails later, on the name that it lacks."""
    undefined = re.match(r"name '([A-Z]\w+)' is not defined", ending.rest.strip())
    if not (undefined and ending.is_in_package):
        return None
    libraries = history.libraries()
    present = {*situation.locked, *map(libraries.get, ending.packages)}
    defining = [name for name in {*libraries.values()} if history.matching(name, rf"{undefined[1]}#\S*")]
    if len(defining) != 1 or defining[0] in present:
        return None
    says = (
        f"{ending.packages[0]} uses {undefined[1]}, a class of {defining[0]}, which is most likely missing."
    )
    return Diagnosis("package-missing", "possible", says, "", ending, (AddPackage(defining[0]),))


def while_importing(ending: Hit, situation: Situation) -> Diagnosis | None:
    """A published package imported for its authors, so a failure in its import lies in what is around it."""
    own = [at for at, frame in enumerate(ending.frames) if not frame.package]
    entry = ending.frames[own[-1] if own else 0] if ending.is_in_package else None
    if entry is None or not _IMPORT.match(entry.code) or _OF_THE_MACHINE.search(ending.text):
        return None
    importing = [frame for frame in ending.frames if _IMPORT.match(frame.code)][-1]
    after = ending.frames[ending.frames.index(importing) + 1 :]
    failed = after[0] if after and after[0].package else ending.frames[-1]
    package = installed_owner(failed.package, situation) or failed.package
    # What its failing line uses, or else the package that the line called into.
    words = re.findall(r"(?<![\w.])(\w+)\.", failed.code)
    used = [ALIASES.get(word, word) for word in words] + ending.packages
    others = (history.libraries().get(each) for each in used if each != failed.package)
    other = next(filter(None, others), None)
    suspect = f"this {other}" if other else "this Python, or a package that it uses"
    says = f"{package} fails while it is imported. Most likely it does not suit {suspect}."
    fix = (
        f"`pip install --upgrade {package}` may mend it. "
        "`envbuild init REPOSITORY` takes the versions of the code's day."
    )
    found = Diagnosis("dependency-drift", "possible", says, fix, ending)
    return with_upheavals(found, other, situation) if other else found
