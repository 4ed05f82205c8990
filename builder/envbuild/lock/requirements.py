"""Turns a profile and its plan into the question that the resolver is asked."""

import datetime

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
    """Its URLs and places are still as the profile names them."""
    stack, framework = plan.stack(), FRAMEWORKS[plan.framework.name]
    places = {
        str(canonicalize_name(name)): Place(index.url or index.find_links or "", is_flat=index.url is None)
        for index in profile.indexes
        for name in index.packages
    }
    requirements = [*framework.requirements(stack), *cuda_wheels(stack, request_for(profile).host), *places]
    requirements += [*framework.undeclared, *own_packages(profile, plan)]
    stated = map(Requirement, [*requirements, *profile.constraints, *profile.overrides])
    pins = {str(canonicalize_name(each.name)): pin for each in stated if (pin := exact_pin(each.specifier))}
    overridden = set(map(requirement_name, profile.overrides))
    companions = [each for each in companion_bounds(plan, pins) if requirement_name(each) not in overridden]
    # A pinned framework may be younger than `as_of`, and the companions made for it are then so too.
    released = stack.binary.date + _COMPANIONS_FOLLOW_IN
    is_younger = profile.as_of and profile.as_of < released
    dates = dict.fromkeys(map(requirement_name, companions), released) if is_younger else {}
    own_days = {str(canonicalize_name(name)): day for name, day in profile.package_dates.items()}
    return Problem(
        python=plan.python,
        platform=plan.platform,
        glibc=plan.glibc,
        as_of=profile.as_of,
        requirements=requirements,
        constraints=list(profile.constraints),
        bounds=[*(each for each in plan.bounds if requirement_name(each) not in overridden), *companions],
        overrides=list(profile.overrides),
        excluded=[*profile.exclude, *sorted(from_conda(profile))],
        # Other indexes seldom give upload times.
        undated={*pins, *places, *undated_cuda_wheels(stack)},
        dates=dates | own_days,
        places=places,
        preferred={
            wheel.name: v(wheel.version).public if wheel.prebuilt else wheel.version
            for wheel in previous
            # A day of its own decides a package's version afresh.
            if wheel.version and wheel.name not in own_days
        },
    )


def from_conda(profile: Profile) -> set[str]:
    return {canonicalize_name(conda_name(spec)) for spec in profile.conda}


def own_packages(profile: Profile, plan: Plan) -> list[str]:
    """Less the excluded ones, so that their repositories are not even fetched."""
    excluded = set(map(canonicalize_name, profile.exclude))
    indexed = {canonicalize_name(name) for index in profile.indexes for name in index.packages}
    texts = [*profile.packages, *(each.package for each in profile.extensions if each.package)]
    return [
        text if requirement_name(text) in indexed else _as_published(Requirement(text), plan)
        for text in texts
        if not names_framework(text, profile) and requirement_name(text) not in excluded
    ]


def _as_published(requirement: Requirement, plan: Plan) -> str:
    """Some compiled packages are not on the index under the name that people know them by."""
    name = canonicalize_name(requirement.name)
    record, pin = distributions.named(name), exact_pin(requirement.specifier)
    if requirement.url:
        return str(requirement)
    if record.git and record.built_against_torch:
        marker = f" ; {requirement.marker}" if requirement.marker else ""
        return distributions.requirement_for(name, pin and v(pin).public) + marker
    if plan.cuda:
        cuda = v(plan.cuda)
        suiting = [
            each for each in record.compiling.cuda_builds if v(each).major == cuda.major and v(each) <= cuda
        ]
        requirement.name += f"-cu{suiting[-1].replace('.', '')}" if suiting else ""
    return str(requirement)
