"""Turns a profile and its plan into a `Problem`, which is the input of one run of uv's resolver."""

import datetime
from fnmatch import fnmatchcase

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.catalog import distributions
from envbuild.core.versions import v
from envbuild.lock.model import Wheel
from envbuild.lock.problem import Problem
from envbuild.lock.uv import Place
from envbuild.plan.companions import companion_bounds
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan
from envbuild.plan.recipe import cuda_wheels, undated_cuda_wheels
from envbuild.plan.request import exact_pin, names_framework, request_for
from envbuild.profile.load import conda_name
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name

_COMPANIONS_FOLLOW_IN = datetime.timedelta(days=60)


def problem_for(profile: Profile, plan: Plan, previous: list[Wheel]) -> Problem:
    """Return the resolver's input. Mirrors are not yet applied to its URLs and indexes."""
    stack = plan.stack()
    framework = FRAMEWORKS[plan.framework.name]
    places = {
        str(canonicalize_name(name)): Place(index.url or index.find_links or "", is_flat=index.url is None)
        for index in profile.indexes
        for name in index.packages
    }
    requirements = [*framework.requirements(stack), *cuda_wheels(stack, request_for(profile).host), *places]
    requirements += [*framework.table.undeclared, *profile_packages(profile, plan)]
    texts = [*requirements, *profile.constraints, *profile.overrides]
    pins = {requirement_name(text): pin for text in texts if (pin := exact_pin(Requirement(text).specifier))}
    overridden = set(map(requirement_name, profile.overrides))
    companions = [text for text in companion_bounds(plan, pins) if requirement_name(text) not in overridden]
    # If the pinned framework is newer than `as_of`, its companions (such as torchvision) need a later date too.
    released = stack.binary.date + _COMPANIONS_FOLLOW_IN
    is_newer = profile.as_of and profile.as_of < released
    dates = dict.fromkeys(map(requirement_name, companions), released) if is_newer else {}
    package_dates = {str(canonicalize_name(name)): date for name, date in profile.package_dates.items()}
    return Problem(
        python=plan.python,
        platform=plan.platform,
        glibc=plan.glibc,
        as_of=profile.as_of,
        requirements=requirements,
        constraints=list(profile.constraints),
        bounds=[*(text for text in plan.bounds if requirement_name(text) not in overridden), *companions],
        overrides=list(profile.overrides),
        excluded=[*profile.exclude, *sorted(from_conda(profile))],
        # Packages from other indexes are exempt from `as_of`, since those indexes seldom give upload times.
        undated={*pins, *places, *undated_cuda_wheels(stack)},
        dates=dates | package_dates,
        places=places,
        preferred={
            wheel.name: v(wheel.version).public if wheel.prebuilt else wheel.version
            for wheel in previous
            # A package listed in `package_dates` does not keep its previous version.
            if wheel.version and wheel.name not in package_dates
        },
    )


def is_cuda_package(name: str) -> bool:
    patterns = (*distributions.repositories().cuda, "triton", "pytorch-triton")
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def from_conda(profile: Profile) -> set[str]:
    return {canonicalize_name(conda_name(spec)) for spec in profile.conda}


def profile_packages(profile: Profile, plan: Plan) -> list[str]:
    """Return the profile's requirements. Excluded ones are left out, so that they are not even fetched."""
    excluded = set(map(canonicalize_name, profile.exclude))
    indexed = {canonicalize_name(name) for index in profile.indexes for name in index.packages}
    texts = [*profile.packages, *(entry.package for entry in profile.extensions if entry.package)]
    return [
        text if requirement_name(text) in indexed else _as_published(Requirement(text), plan)
        for text in texts
        if not names_framework(text, profile) and requirement_name(text) not in excluded
    ]


def _as_published(requirement: Requirement, plan: Plan) -> str:
    """Return the requirement under the name or URL at which the package is really published."""
    name = canonicalize_name(requirement.name)
    record = distributions.named(name)
    if requirement.url:
        return str(requirement)
    if record.git and record.built_against_torch:
        pin = exact_pin(requirement.specifier)
        marker = f" ; {requirement.marker}" if requirement.marker else ""
        return distributions.requirement_for(name, pin and v(pin).public) + marker
    if plan.cuda:
        same_major = (cuda for cuda in record.compiling.cuda_builds if v(cuda).major == v(plan.cuda).major)
        builds = [cuda for cuda in same_major if v(cuda) <= v(plan.cuda)]
        requirement.name += f"-cu{builds[-1].replace('.', '')}" if builds else ""
    return str(requirement)
