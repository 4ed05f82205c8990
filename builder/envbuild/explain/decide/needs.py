"""The packages and versions that a message asks for in its own words."""

import re

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.catalog import distributions
from envbuild.core.remedies import AddPackage
from envbuild.core.versions import v
from envbuild.explain.decide.compiled import as_extension
from envbuild.explain.diagnosis import Diagnosis, parsed
from envbuild.explain.hit import Hit
from envbuild.explain.owners import is_known
from envbuild.explain.situation import Situation

LIMITS = r"(?: ?,? ?(?:[<>]=?|==|!=|~=) ?v?\d[\w.*]{0,20}(?<!\.))"
_BOUNDED = re.compile(rf"([A-Za-z][\w.-]{{0,60}})[`'\"]?(?: version)?({LIMITS}{{1,4}})")
_NAME, _VERSION = r"([A-Za-z][\w-]{1,60})[`'\"]?", r"[`'\"]?v?(\d+\.\d+(?:\.\d+)?)[`'\"]?"
_AT_LEAST = re.compile(
    rf"{_NAME}(?: to)?(?: version)? {_VERSION} or (?:higher|later|newer|above|greater)"
    rf"|{_NAME} to at least (?:version )?{_VERSION}"
    rf"|(?:[Uu]p(?:grade|date) (?:your )?|at least ){_NAME}(?: to)?(?: version)? {_VERSION}"
)
_AT_MOST = re.compile(rf"{_NAME}(?: version)? {_VERSION} or (?:less|lower|earlier|older|below)")
_ADVISED = re.compile(
    rf"pip3? install (?:-U |--upgrade )?['\"]?([A-Za-z][\w.-]*\w)(\[[\w,-]+\])?({LIMITS}{{0,3}})"
)
_ABOUT_VERSIONS = re.compile(r"(?i)requir|install|upgrad|update|need|support|compatible")
_QUOTED = r"(?:the )?[`'\"]?([A-Za-z][\w.-]{1,60}\w)[`'\"]?(?: (?:library|package|module))?"
_ABSENT = re.compile(
    rf"(?i)(?:requires|install|optional dependency|could not import) {_QUOTED}"
    rf"|{_QUOTED} (?:is not installed|is required|is not available|must be installed|not (?:found|installed))"
)
# OpenMMLab writes a version as a list of its parts.
_VERSION_AS_LIST = re.compile(r"(?<=[<>=])[(\[](\d+), (\d+)(?:, (\d+))?[-\d, ]{0,20}[)\]]")
_FOUND = re.compile(r"\S+ is used but incompatible")


def stated_need(ending: Hit, situation: Situation) -> Diagnosis | None:
    """Many packages say in their own words which version of what they need."""
    message = " ".join(ending.after.split("\n")[:4])
    advised = next((each for each in _ADVISED.finditer(message) if is_on_the_index(each[1], situation)), None)
    stated = bounds_in(message) if _ABOUT_VERSIONS.search(message) else []
    bounds = [each for each in stated if is_known(Requirement(each).name, situation)]
    if advised and (wanted := parsed("".join(filter(None, advised.groups())))):
        is_old = bool(wanted.specifier or re.search(r"-U |--upgrade", advised[0]))
        remedy = situation.bound(bounds[0]) if bounds and not wanted.extras else AddPackage(str(wanted))
        if not (is_old or bounds) and distributions.named(canonicalize_name(wanted.name)).built_against_torch:
            remedy = as_extension(canonicalize_name(wanted.name))
        if is_old and not bounds:
            remedy = AddPackage(str(wanted), shell=advised[0].replace("'", "").replace('"', ""))
        says = f"A package says that it needs {'another release of ' if is_old else ''}{wanted.name}."
        return Diagnosis(
            "dependency-drift" if is_old else "package-missing", "likely", says, "", ending, (remedy,)
        )
    if bounds:
        says = f"A package says that it needs {bounds[0]}."
        return Diagnosis("dependency-drift", "likely", says, "", ending, (situation.bound(bounds[0]),))
    return _named_as_absent(message, ending, situation)


def _named_as_absent(message: str, ending: Hit, situation: Situation) -> Diagnosis | None:
    """Many distributions are named with a common word, so only a failed import counts."""
    if not re.search("Import|Module|Depend|Package", ending.text) and "install" not in message.lower():
        return None
    written = ["".join(each) for each in _ABSENT.findall(message)]
    named = (next(iter(distributions.providers(each)), canonicalize_name(each)) for each in written)
    absent = (each for each in named if is_on_the_index(each, situation) and each not in situation.locked)
    name = next((each for each in absent if each not in ("pip", *ending.packages)), None)
    if name is None:
        return None
    says = f"A package says that it needs {name}."
    return Diagnosis("package-missing", "likely", says, "", ending, (AddPackage(name),))


def is_on_the_index(name: str, situation: Situation) -> bool:
    return is_known(name, situation) and not distributions.named(canonicalize_name(name)).git


def _up_to(version: str) -> str:
    """A series, such as 1.24, includes its later patches."""
    release = v(version)
    return f"<={version}" if len(release.release) > 2 else f"<{release.major}.{release.minor + 1}"


def bounds_in(message: str) -> list[str]:
    """Ranges before pins, since a pin in such a message is usually what was found."""
    message = _VERSION_AS_LIST.sub(
        lambda parts: ".".join(filter(None, parts.groups())), _FOUND.sub("", message)
    )
    stated = [(name, limits.replace(" ", "").replace("v", "")) for name, limits in _BOUNDED.findall(message)]
    stated += [("".join(each[::2]), f">={''.join(each[1::2])}") for each in _AT_LEAST.findall(message)]
    stated += [(name, _up_to(version)) for name, version in _AT_MOST.findall(message)]
    found = []
    for written, limits in stated:
        name = "torch" if written.lower() == "pytorch" else canonicalize_name(written)
        if name != "python" and parsed(name + limits.lstrip(",")):
            found.append(name + limits.lstrip(","))
    return sorted(found, key=lambda each: "==" in each)
