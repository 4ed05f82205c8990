"""Finds pinned releases that have wheels only for older Pythons, and the next release that has one."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

from packaging.tags import compatible_tags, cpython_tags
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from envbuild.catalog import distributions
from envbuild.core.errors import OutsideError
from envbuild.core.platforms import Platform
from envbuild.core.versions import minor, v
from envbuild.index.client import Index, Release
from envbuild.lock.problem import Problem
from envbuild.lock.project_pins import ProjectPins
from envbuild.plan.model import Plan
from envbuild.profile.project_lock.model import PYTHONS

_PARALLEL_REQUESTS = 8


def has_wheel(release: Release, python: str, platform: Platform) -> bool:
    version = v(python).release[:2]
    abi = "cp37m" if version == (3, 7) else f"cp{version[0]}{version[1]}"
    tags = [*cpython_tags(version, [abi], ["any"]), *compatible_tags(version, platforms=["any"])]
    accepted = {(tag.interpreter, tag.abi) for tag in tags}
    for wheel in release.wheels:
        with contextlib.suppress(InvalidWheelFilename):
            for tag in parse_wheel_filename(wheel)[3]:
                is_native = tag.platform.startswith("manylinux") and platform.machine in tag.platform
                if (tag.interpreter, tag.abi) in accepted and (is_native or tag.platform == "any"):
                    return True
    return False


def next_with_wheel(
    name: str, version: str, plan: Plan, index: Index, pythons: tuple[str, ...] = PYTHONS
) -> str | None:
    """Return the next release with a wheel for the plan, if this one has wheels only for others of `pythons`."""
    if distributions.named(name).built_against_torch:
        return None
    with contextlib.suppress(OutsideError):
        releases = [release for release in index.releases(name) if v(release.version) >= v(version)]
        usable = next(
            (release for release in releases if has_wheel(release, plan.python, plan.platform)), None
        )
        if usable and v(releases[0].version) == v(version) != v(usable.version):
            return (
                usable.version
                if any(has_wheel(releases[0], other, plan.platform) for other in pythons)
                else None
            )
    return None


def raise_pins_without_wheels(project: ProjectPins, problem: Problem, index: Index) -> None:
    """Move the project's pins that another stack would have to compile. With its own stack, they all hold."""
    names = [] if project.keeps_stack else sorted(project.pins.keys() - problem.places.keys())
    plan = project.plan

    def replacement(name: str) -> str | None:
        version = project.packages[name].version
        return version and next_with_wheel(name, version, plan, index, project.lock.pythons)

    with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
        for name, version in zip(names, pool.map(replacement, names), strict=True):
            if version:
                project.pins[name] = f"{name}=={version}"
                problem.preferred[name] = version
                project.reasons[name] = f"that version has no wheels for Python {minor(plan.python)}"
