"""Diagnoses packages that an installer cannot find, and packages that reject the version of another."""

import re
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from envbuild import catalog
from envbuild.catalog import distributions
from envbuild.core.remedies import AddPackage, Override, Remedy, SetKey
from envbuild.core.versions import minor, v
from envbuild.explain.decide.requirements import LIMITS, bounds_in, is_on_the_index
from envbuild.explain.diagnosis import Diagnosis, parsed
from envbuild.explain.hit import Hit
from envbuild.explain.situation import Situation
from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import exact_pin, framework_of

_BEING_BUILT = re.compile(
    r"(?:Collecting|Failed to (?:download and )?build|Building wheel for) `?([A-Za-z][\w.-]*)(?![\w.+-]*[+:/])"
    r"|pip-install-\w+/([a-z][\w.-]*?)(?:_[0-9a-f]{32})?/"
)


def package_being_built(hit: Hit) -> str | None:
    matches = _BEING_BUILT.findall(hit.before) or _BEING_BUILT.findall(hit.after)[:1]
    return canonicalize_name("".join(matches[-1])) if matches else None


def unavailable(diagnosis: Diagnosis, hit: Hit, situation: Situation) -> Diagnosis:
    """Suggest fixes for a requirement that the installer could not find on the index."""
    wanted = parsed(hit.values["requirement"].rstrip(".,"))
    if wanted is None:
        return diagnosis
    if meant := distributions.misnamed_as(canonicalize_name(wanted.name)):
        message = f"{wanted.name} is the name of a module. The package to install is {meant}."
        remedy = AddPackage(distributions.requirement_for(meant), instead_of=wanted.name)
        fix = f"Remove {wanted.name} from the requirements."
        return replace(diagnosis, message=message, remedies=(remedy,), fix=fix)
    remedies, fix = _remedies_for_pin(wanted, hit, situation)
    return replace(diagnosis, remedies=remedies, fix=fix or diagnosis.fix)


def _remedies_for_pin(wanted: Requirement, hit: Hit, situation: Situation) -> tuple[tuple[Remedy, ...], str]:
    pin, _, build = (exact_pin(wanted.specifier) or "").partition("+")
    name = framework_of(wanted)
    advice = []
    remedies: list[Remedy] = []
    if build and name.startswith(("torch", "jax")):
        is_jax = name.startswith("jax")
        place = f"-f {JAX_INDEX}/jax_cuda_releases.html" if is_jax else f"--index-url {TORCH_INDEX}/{build}"
        advice.append(f"That build is on the project's own index: `pip install '{wanted}' {place}`.")
    framework = next((item for item in FRAMEWORKS.values() if item.binary_package == name), None)
    rows = framework.binaries.values() if framework and pin else ()
    if release := next((row for row in rows if v(row.version) == v(pin)), None):
        lowest, highest = release.python
        advice.append(f"{name} {pin} has wheels for Python {lowest} to {highest}.")
        python = situation.python
        if v(highest) >= v("3.7") and not (python and v(lowest) <= v(minor(python)) <= v(highest)):
            remedies.append(SetKey(highest, key="python"))
    offered = re.findall(r"(?<=[ :])\d+(?:\.\d+)+(?=[,)])", hit.rest.partition("from versions")[2])
    later = [version for version in offered if pin and not build and v(version) > v(pin)]
    if later and not framework:
        advice.append("An older Python may have wheels of the pinned release.")
        remedies.append(Override(f"{canonicalize_name(wanted.name)}=={later[0]}"))
    return tuple(remedies), " ".join(advice)


def suggest_supported_python(diagnosis: Diagnosis, hit: Hit, situation: Situation) -> Diagnosis:
    """Suggest the Python closest to the current one within the version range that the error states."""
    limits = re.search(f"{LIMITS}{{1,4}}", hit.rest)
    try:
        accepted = SpecifierSet(limits[0].strip(" ,") if limits else "<0")
    except InvalidSpecifier:
        accepted = SpecifierSet("<0")
    fitting = [
        python for python in catalog.cuda().pythons if f"{python}.9" in accepted and v(python) >= v("3.7")
    ]
    now = v(minor(hit.values.get("version", "").replace(",", ".") or situation.python or "3"))
    nearest = min(fitting, key=lambda python: abs(v(python).minor - now.minor), default=None)
    return replace(diagnosis, remedies=(SetKey(nearest, key="python"),) if nearest else ())


def stated_requirement(diagnosis: Diagnosis, hit: Hit, situation: Situation) -> Diagnosis:
    """Suggest the version constraint that the error message states."""
    bounds = bounds_in(f"{hit.lead}{hit.text}{hit.rest}")
    return replace(
        diagnosis, remedies=tuple(map(situation.bound, bounds[:1])), fix="" if bounds else diagnosis.fix
    )


def matching_jaxlib(diagnosis: Diagnosis, hit: Hit, situation: Situation) -> Diagnosis:
    """Suggest the jaxlib that matches the installed jax, whose version is at the end of the error message."""
    version = re.match(r"[\s>=]*(\d+\.\d+\.\d+)", hit.after)
    advice = f" To keep this jax, install the CUDA build of `jaxlib=={version[1]}`." if version else ""
    return replace(diagnosis, fix=diagnosis.fix + advice)


def missing_distribution(diagnosis: Diagnosis, hit: Hit, situation: Situation) -> Diagnosis:
    wanted = parsed(hit.values["requirement"].rstrip("."))
    is_installable = wanted and is_on_the_index(wanted.name, situation)
    level = "notice" if hit.is_warning else diagnosis.level
    return replace(diagnosis, level=level, remedies=(AddPackage(str(wanted)),) if is_installable else ())
