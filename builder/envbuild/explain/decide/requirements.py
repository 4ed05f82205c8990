"""Extracts the packages and versions that an error message asks for."""

import re
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.catalog import distributions
from envbuild.core.causes import Cause
from envbuild.core.remedies import AddPackage, Remedy
from envbuild.core.versions import v
from envbuild.explain.decide.compiled import as_extension
from envbuild.explain.diagnosis import Diagnosis, parsed
from envbuild.explain.hit import Hit
from envbuild.explain.owners import is_known
from envbuild.explain.situation import Situation

LIMITS = r"(?: ?,? ?(?:[<>]=?|==|!=|~=) ?v?\d[\w.*]{0,20}(?<!\.))"
_BOUNDED = re.compile(rf"([A-Za-z][\w.-]{{0,60}})[`'\"]?(?: version)?({LIMITS}{{1,4}})")
_NAME = r"([A-Za-z][\w-]{1,60})[`'\"]?"
_VERSION = r"[`'\"]?v?(\d+\.\d+(?:\.\d+)?)[`'\"]?"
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


def requirement_in_message(exception: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose an exception whose text says which package or version is needed."""
    text = " ".join(exception.after.split("\n")[:4])
    advised = next((match for match in _ADVISED.finditer(text) if is_on_the_index(match[1], situation)), None)
    mentioned = bounds_in(text) if _ABOUT_VERSIONS.search(text) else []
    bounds = [bound for bound in mentioned if is_known(Requirement(bound).name, situation)]

    def needs(cause: Cause, what: str, package: str, remedy: Remedy) -> Diagnosis:
        message = f"The error message says that {what} is needed."
        return Diagnosis(
            cause, "likely", message, "", exception, (remedy,), package=canonicalize_name(package)
        )

    if advised and (wanted := parsed("".join(filter(None, advised.groups())))):
        name = canonicalize_name(wanted.name)
        is_upgrade = bool(wanted.specifier or re.search(r"-U |--upgrade", advised[0]))
        remedy: Remedy = AddPackage(str(wanted))
        if bounds:
            remedy = remedy if wanted.extras else situation.bound(bounds[0])
        elif is_upgrade:
            remedy = replace(remedy, shell=advised[0].replace("'", "").replace('"', ""))
        elif distributions.named(name).built_against_torch:
            remedy = as_extension(name)
        if is_upgrade:
            return needs("dependency-drift", f"another release of {wanted.name}", name, remedy)
        return needs("package-missing", wanted.name, name, remedy)
    if bounds:
        return needs("dependency-drift", bounds[0], Requirement(bounds[0]).name, situation.bound(bounds[0]))
    absent = _absent_package(text, exception, situation)
    return needs("package-missing", absent, absent, AddPackage(absent)) if absent else None


def _absent_package(text: str, exception: Hit, situation: Situation) -> str | None:
    # Many distributions are named with a common word, so only a failed import counts.
    if not re.search("Import|Module|Depend|Package", exception.text) and "install" not in text.lower():
        return None
    for word in map("".join, _ABSENT.findall(text)):
        name = next(iter(distributions.providers(word)), canonicalize_name(word))
        if is_on_the_index(name, situation) and name not in ("pip", *exception.packages, *situation.locked):
            return name
    return None


def is_on_the_index(name: str, situation: Situation) -> bool:
    return is_known(name, situation) and not distributions.named(canonicalize_name(name)).git


def _up_to(version: str) -> str:
    """Return an upper bound. A series, such as 1.24, includes its patch releases."""
    release = v(version)
    return f"<={version}" if len(release.release) > 2 else f"<{release.major}.{release.minor + 1}"


def bounds_in(text: str) -> list[str]:
    """Return the requirements in a message. Pins come last, since a pin is usually the version that was found."""
    text = _VERSION_AS_LIST.sub(lambda parts: ".".join(filter(None, parts.groups())), _FOUND.sub("", text))
    pairs = [(name, limits.replace(" ", "").replace("v", "")) for name, limits in _BOUNDED.findall(text)]
    pairs += [("".join(groups[::2]), f">={''.join(groups[1::2])}") for groups in _AT_LEAST.findall(text)]
    pairs += [(name, _up_to(version)) for name, version in _AT_MOST.findall(text)]
    bounds = []
    for written, limits in pairs:
        name = "torch" if written.lower() == "pytorch" else canonicalize_name(written)
        if name != "python" and parsed(name + limits.lstrip(",")):
            bounds.append(name + limits.lstrip(","))
    return sorted(bounds, key=lambda bound: "==" in bound)
