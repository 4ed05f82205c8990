"""What installers cannot find, and what packages themselves say that they need."""

import re
from collections.abc import Iterator
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from envbuild import catalog
from envbuild.catalog import distributions
from envbuild.explain.decide.stated import of_its_words
from envbuild.explain.diagnosis import Diagnosis, parsed, plain
from envbuild.explain.hit import Hit
from envbuild.explain.owners import is_known
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import exact_pin, framework_of
from envbuild.remedies import AddPackage, Override, Remedy, SetKey
from envbuild.settings import JAX_INDEX, TORCH_INDEX
from envbuild.versions import minor, v

_BEING_BUILT = re.compile(
    r"(?:Collecting|Failed to (?:download and )?build|Building wheel for) `?([A-Za-z][\w.-]*)(?![\w.+-]*[+:/])"
    r"|pip-install-\w+/([a-z][\w.-]*?)(?:_[0-9a-f]{32})?/"
)
_LIMITS = r"(?: ?,? ?(?:[<>]=?|==|!=|~=) ?v?\d[\w.*]{0,20}(?<!\.))"
_BOUNDED = re.compile(rf"([A-Za-z][\w.-]{{0,60}})[`'\"]?(?: version)?({_LIMITS}{{1,4}})")
_NAME, _VERSION = r"([A-Za-z][\w-]{1,60})[`'\"]?", r"[`'\"]?v?(\d+\.\d+(?:\.\d+)?)[`'\"]?"
_AT_LEAST = re.compile(
    rf"{_NAME}(?: to)?(?: version)? {_VERSION} or (?:higher|later|newer|above|greater)"
    rf"|{_NAME} to at least (?:version )?{_VERSION}"
    rf"|(?:[Uu]p(?:grade|date) (?:your )?|at least ){_NAME}(?: to)?(?: version)? {_VERSION}"
)
_AT_MOST = re.compile(rf"{_NAME}(?: version)? {_VERSION} or (?:less|lower|earlier|older|below)")
_ADVISED = re.compile(
    rf"pip3? install (?:-U |--upgrade )?['\"]?([A-Za-z][\w.-]*\w)(\[[\w,-]+\])?({_LIMITS}{{0,3}})"
)
_ABOUT_VERSIONS = re.compile(r"(?i)requir|install|upgrad|update|need|support|compatible")


def package_being_built(hit: Hit) -> str | None:
    found = _BEING_BUILT.findall(hit.before) or _BEING_BUILT.findall(hit.after)[:1]
    return canonicalize_name("".join(found[-1])) if found else None


def unavailable(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    (stated,) = plain(signature, hits, situation)
    wanted = parsed(hits[0].values["requirement"].rstrip(".,"))
    if wanted is None:
        yield stated
    elif meant := distributions.misnamed_as(canonicalize_name(wanted.name)):
        says = f"{wanted.name} is the name of a module. Its distribution is {meant}."
        yield replace(
            stated,
            says=says,
            remedies=(AddPackage(distributions.requirement_for(meant), instead_of=wanted.name),),
            fix=f"Take {wanted.name} out.",
        )
    else:
        remedies, fix = _for_pin(wanted, hits[0], situation)
        yield replace(stated, remedies=remedies, fix=fix or stated.fix)


def _for_pin(wanted: Requirement, hit: Hit, situation: Situation) -> tuple[tuple[Remedy, ...], str]:
    pin, _, build = (exact_pin(wanted.specifier) or "").partition("+")
    name, words = framework_of(wanted), []
    remedies: list[Remedy] = []
    if build and name.startswith(("torch", "jax")):
        is_jax = name.startswith("jax")
        place = f"-f {JAX_INDEX}/jax_cuda_releases.html" if is_jax else f"--index-url {TORCH_INDEX}/{build}"
        words.append(f"That build is on its maker's index: `pip install '{wanted}' {place}`.")
    framework = next((each for each in FRAMEWORKS.values() if each.binary_package == name), None)
    rows = framework.binaries.values() if framework and pin else ()
    if release := next((row for row in rows if v(row.version) == v(pin)), None):
        lowest, highest = release.python
        words.append(f"{name} {pin} has wheels for Python {lowest} to {highest}.")
        python = situation.python
        if v(highest) >= v("3.7") and not (python and v(lowest) <= v(minor(python)) <= v(highest)):
            remedies.append(SetKey(highest, key="python"))
    offered = re.findall(r"(?<=[ :])\d+(?:\.\d+)+(?=[,)])", hit.rest.partition("from versions")[2])
    later = [each for each in offered if pin and not build and v(each) > v(pin)]
    if later and not framework:
        words.append("An older Python may have wheels of the pinned release.")
        remedies.append(Override(f"{canonicalize_name(wanted.name)}=={later[0]}"))
    return tuple(remedies), " ".join(words)


def other_python(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """The message ends with the Pythons that a package accepts."""
    (stated,) = plain(signature, hits, situation)
    limits = re.search(f"{_LIMITS}{{1,4}}", hits[0].rest)
    try:
        accepted = SpecifierSet(limits[0].strip(" ,") if limits else "<0")
    except InvalidSpecifier:
        accepted = SpecifierSet("<0")
    fitting = [each for each in catalog.cuda().pythons if f"{each}.9" in accepted and v(each) >= v("3.7")]
    now = v(minor(hits[0].values.get("version", "").replace(",", ".") or situation.python or "3"))
    nearest = min(fitting, key=lambda each: abs(v(each).minor - now.minor), default=None)
    yield replace(stated, remedies=(SetKey(nearest, key="python"),) if nearest else ())


def stated_requirement(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """The message holds the very bound that is needed."""
    (stated,) = plain(signature, hits, situation)
    hit = hits[0]
    bounds = _bounds_in(f"{hit.lead}{hit.text}{hit.rest}")
    yield replace(stated, remedies=tuple(map(situation.bound, bounds[:1])), fix="" if bounds else stated.fix)


def of_unknown_exception(ending: Hit, situation: Situation) -> Iterator[Diagnosis]:
    """Many packages say in their own words which version of what they need."""
    message = " ".join(ending.after.split("\n")[:4])
    advised = next(
        (each for each in _ADVISED.finditer(message) if _is_on_the_index(each[1], situation)), None
    )
    stated = _bounds_in(message) if _ABOUT_VERSIONS.search(message) else []
    bounds = [each for each in stated if is_known(Requirement(each).name, situation)]
    if advised and (wanted := parsed("".join(filter(None, advised.groups())))):
        is_old = bool(wanted.specifier or re.search(r"-U |--upgrade", advised[0]))
        remedy = situation.bound(bounds[0]) if bounds and not wanted.extras else AddPackage(str(wanted))
        if is_old and not bounds:
            remedy = AddPackage(str(wanted), shell=advised[0].replace("'", "").replace('"', ""))
        says = f"A package says that it needs {'another release of ' if is_old else ''}{wanted.name}."
        yield Diagnosis(
            "dependency-drift" if is_old else "package-missing", "likely", says, "", ending, (remedy,)
        )
    elif bounds:
        says = f"A package says that it needs {bounds[0]}."
        yield Diagnosis("dependency-drift", "likely", says, "", ending, (situation.bound(bounds[0]),))
    else:
        yield from of_its_words(ending, situation)


def matching_jaxlib(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Both messages end with a version of jaxlib that suits the installed jax."""
    (stated,) = plain(signature, hits, situation)
    version = re.match(r"[\s>=]*(\d+\.\d+\.\d+)", hits[0].after)
    words = f" To keep this jax, take its CUDA build of `jaxlib=={version[1]}`." if version else ""
    yield replace(stated, fix=stated.fix + words)


def missing_distribution(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    (stated,) = plain(signature, hits, situation)
    wanted = parsed(hits[0].values["requirement"].rstrip("."))
    is_installable = wanted and _is_on_the_index(wanted.name, situation)
    level = "notice" if hits[0].is_warning else stated.level
    yield replace(stated, level=level, remedies=(AddPackage(str(wanted)),) if is_installable else ())


def _is_on_the_index(name: str, situation: Situation) -> bool:
    return is_known(name, situation) and not distributions.named(canonicalize_name(name)).git


def _up_to(version: str) -> str:
    """A series, such as 1.24, includes its later patches."""
    release = v(version)
    return f"<={version}" if len(release.release) > 2 else f"<{release.major}.{release.minor + 1}"


def _bounds_in(message: str) -> list[str]:
    """Ranges before pins, since a pin in such a message is usually what was found."""
    stated = [(name, limits.replace(" ", "").replace("v", "")) for name, limits in _BOUNDED.findall(message)]
    stated += [("".join(each[::2]), f">={''.join(each[1::2])}") for each in _AT_LEAST.findall(message)]
    stated += [(name, _up_to(version)) for name, version in _AT_MOST.findall(message)]
    found = []
    for written, limits in stated:
        name = "torch" if written.lower() == "pytorch" else canonicalize_name(written)
        if name != "python" and parsed(name + limits.lstrip(",")):
            found.append(name + limits.lstrip(","))
    return sorted(found, key=lambda each: "==" in each)
