"""What installers cannot find, and packages that refuse the version of another."""

import re
from collections.abc import Iterator
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from envbuild import catalog
from envbuild.catalog import distributions
from envbuild.core.remedies import AddPackage, Override, Remedy, SetKey
from envbuild.core.versions import minor, v
from envbuild.explain.decide.needs import LIMITS, bounds_in, is_on_the_index
from envbuild.explain.diagnosis import Diagnosis, parsed, plain
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation
from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import exact_pin, framework_of

_BEING_BUILT = re.compile(
    r"(?:Collecting|Failed to (?:download and )?build|Building wheel for) `?([A-Za-z][\w.-]*)(?![\w.+-]*[+:/])"
    r"|pip-install-\w+/([a-z][\w.-]*?)(?:_[0-9a-f]{32})?/"
)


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
    limits = re.search(f"{LIMITS}{{1,4}}", hits[0].rest)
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
    bounds = bounds_in(f"{hit.lead}{hit.text}{hit.rest}")
    yield replace(stated, remedies=tuple(map(situation.bound, bounds[:1])), fix="" if bounds else stated.fix)


def matching_jaxlib(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Both messages end with a version of jaxlib that suits the installed jax."""
    (stated,) = plain(signature, hits, situation)
    version = re.match(r"[\s>=]*(\d+\.\d+\.\d+)", hits[0].after)
    words = f" To keep this jax, take its CUDA build of `jaxlib=={version[1]}`." if version else ""
    yield replace(stated, fix=stated.fix + words)


def missing_distribution(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    (stated,) = plain(signature, hits, situation)
    wanted = parsed(hits[0].values["requirement"].rstrip("."))
    is_installable = wanted and is_on_the_index(wanted.name, situation)
    level = "notice" if hits[0].is_warning else stated.level
    yield replace(stated, level=level, remedies=(AddPackage(str(wanted)),) if is_installable else ())
