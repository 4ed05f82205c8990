"""Diagnoses an unknown exception from its traceback, and from which library releases contain its message."""

import re
from itertools import takewhile

from envbuild import apis
from envbuild.apis.messages import MOST_WORDS, Raised, libraries_raising
from envbuild.core.remedies import AddPackage
from envbuild.explain.decide.bounds import advice_on_downgrade
from envbuild.explain.decide.guesses import with_breaking_releases
from envbuild.explain.decide.names import ALIASES
from envbuild.explain.diagnosis import USE_INIT, Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
from envbuild.explain.situation import Situation
from envbuild.plan.frameworks import FRAMEWORKS

_IMPORT = re.compile(r"(?:from [\w.]+ )?import [\w(*]")
# These come from the machine or the user's files, whoever raises them.
_SYSTEM_ERRORS = re.compile(r"OSE|IOE|File|Permission|Memory|Connection|Timeout|HTTP|URL|SSL")
# Python itself raises these, although some libraries also have them in their sources.
_PYTHONS_MESSAGES = re.compile(
    r"values to unpack|object has no attribute|object is not|index out of range|unsupported operand"
    r"|positional argument|unexpected keyword argument|cannot be interpreted as an integer|indices must be"
    r"|invalid keyword argument"
)
_API_ERRORS = re.compile(r"(?:Type|Attribute|Value|Key|Name|NotImplemented)Error")


def from_message_history(exception: Hit, situation: Situation) -> Diagnosis | None:
    """Suggest a release of the library that does not contain this error message.

    Code that used to run and now fails a check was usually written before the check was added.
    """
    raised = library_with_message(exception)
    if raised is None:
        return None
    name = raised.distribution
    installed = situation.version_of(name)
    span = next((span for span in reversed(raised.spans) if not installed or installed in span), None)
    if span is None or not (span.since or span.until):
        return None
    bounds = [f"{name}<{span.since}" if span.since else "", f"{name}>={span.until}" if span.until else ""]
    releases = [f"from {span.since} on" if span.since else "", f"before {span.until}" if span.until else ""]
    message = (
        f"{name} has this message only {' and '.join(filter(None, releases))}. "
        "If the code ran for its authors, they had another release. If it is new, follow the message."
    )
    remedies = tuple(map(situation.bound, filter(None, bounds)))
    fix = advice_on_downgrade(name, span.since)
    return Diagnosis("dependency-drift", "possible", message, fix, exception, remedies, "Try", package=name)


def library_with_message(exception: Hit) -> Raised | None:
    """Return the library whose sources have the exception's message."""
    if _SYSTEM_ERRORS.search(exception.text) or _PYTHONS_MESSAGES.search(exception.rest):
        return None
    matches = libraries_raising(" ".join(exception.after.split("\n")[:2]))
    # The name of an exception's class, such as omegaconf.errors.ConfigKeyError, also shows its library.
    module = exception.raising_package if exception.frames else exception.text.partition(".")[0]
    if exception.frames or module in apis.libraries():
        library = apis.libraries().get(module)
        return next((match for match in matches if match.distribution == library), None)
    # Without a traceback, a short message or one that several libraries have could be anybody's.
    distinctive = [match for match in matches if match.length == MOST_WORDS]
    # lightning is the same code as pytorch-lightning, which has the longer history.
    distinctive = [match for match in distinctive if match.distribution != "lightning"] or distinctive
    return distinctive[0] if len({match.distribution for match in distinctive}) == 1 else None


def missing_optional_import(exception: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose a NameError in a package that skipped the import of an optional dependency."""
    undefined = re.match(r"name '([A-Z]\w+)' is not defined", exception.rest.strip())
    if not (undefined and exception.raising_package):
        return None
    libraries = apis.libraries()
    present = {*situation.locked, *map(libraries.get, exception.packages)}
    defining = [name for name in {*libraries.values()} if apis.matching(name, rf"{undefined[1]}#\S*")]
    if len(defining) != 1 or defining[0] in present:
        return None
    name = undefined[1]
    package = defining[0]
    message = f"{exception.raising_package} uses {name}, a class of {package}, which is most likely missing."
    remedies = (AddPackage(package),)
    return Diagnosis(
        "package-missing", "possible", message, "", exception, remedies, name=name, package=package
    )


def failure_on_import(exception: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose a package that fails on import. It worked for its authors, so the environment is the likely cause."""
    if not exception.raising_package or _SYSTEM_ERRORS.search(exception.text):
        return None
    entry = next((frame for frame in reversed(exception.frames) if not frame.package), exception.frames[0])
    if not _IMPORT.match(entry.code):
        return None
    importing = [frame for frame in exception.frames if _IMPORT.match(frame.code)][-1]
    after = exception.frames[exception.frames.index(importing) + 1 :]
    failed = after[0] if after and after[0].package else exception.frames[-1]
    package = installed_owner(failed.package, situation) or failed.package
    # Suspect a library that the failing line names, or else one that the line called into.
    words = re.findall(r"(?<![\w.])(\w+)\.", failed.code)
    used = [ALIASES.get(word, word) for word in words] + exception.packages
    others = (apis.libraries().get(module) for module in used if module != failed.package)
    other = next(filter(None, others), None)
    suspect = f"this {other}" if other else "this Python, or a package that it uses"
    message = f"{package} fails on import. Most likely it is incompatible with {suspect}."
    fix = f"`pip install --upgrade {package}` may fix it. {USE_INIT}"
    diagnosis = Diagnosis("dependency-drift", "possible", message, fix, exception, package=package)
    return with_breaking_releases(diagnosis, other, situation) if other else diagnosis


def failure_between_packages(exception: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose an error that arose where one installed package called another, with none of the user's code between."""
    frames = [frame for frame in exception.frames if not frame.only_forwards]
    installed = takewhile(lambda frame: frame.package, reversed(frames))
    callee, caller, *_ = [*dict.fromkeys(frame.package for frame in installed), "", ""]
    # A framework's errors are mostly about the user's model or data, whoever passes those on.
    if not caller or {callee, caller} & {*FRAMEWORKS} or not _API_ERRORS.search(exception.text):
        return None
    message = f"{callee} failed on a call from {caller}. Their versions may be incompatible."
    fix = f"Upgrade {caller}, or use a {callee} from the time of this {caller}. {USE_INIT}"
    package = installed_owner(callee, situation) or callee
    diagnosis = Diagnosis("dependency-drift", "possible", message, fix, exception, package=package)
    return with_breaking_releases(diagnosis, package, situation)
