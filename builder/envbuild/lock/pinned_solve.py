"""Resolves with the pins of a project's own lock, and gives up only those that cannot be met."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from envbuild.core.versions import v
from envbuild.lock.problem import Problem
from envbuild.lock.project_pins import ProjectPins
from envbuild.lock.requirements import is_cuda_package
from envbuild.lock.uv import Resolved, UnresolvableError

Solve = Callable[[Problem], dict[str, Resolved]]


def solve_with_pins(problem: Problem, project: ProjectPins, solve: Solve) -> dict[str, Resolved]:
    """Resolve, and add the pins that could be kept to `problem`. Record why others were dropped in `project`."""
    if not project.pins:
        return solve(problem)
    pins = dict(project.pins)
    movable: set[str] | None = None
    while True:
        try:
            resolved = solve(_with_pins(problem, project, pins))
            break
        except UnresolvableError as error:
            if movable is None:
                _override_contradictions(problem, project, solve)
                movable = _moved_when_free(problem, project, solve)
                continue
            released = movable & pins.keys() & error.involved or movable & pins.keys()
            if not released:
                raise
            for name in released:
                del pins[name]
                project.reasons[name] = _reason(project)
    final = _with_pins(problem, project, pins)
    problem.requirements = final.requirements
    problem.undated = final.undated
    return resolved


def _with_pins(problem: Problem, project: ProjectPins, pins: dict[str, str]) -> Problem:
    """Return the problem with these pins. The project's other packages are required in any version."""
    requirements = [*problem.requirements, *(pins.get(name, name) for name in project.pins)]
    # The lists that the solver adds to are shared with the copy.
    return replace(problem, requirements=requirements, undated=problem.undated | pins.keys())


def _override_contradictions(problem: Problem, project: ProjectPins, solve: Solve) -> None:
    """Turn pins into overrides if they contradict each other. Pipenv and pixi can write such locks."""
    if not project.keeps_stack:
        return
    pins = {name: pin for name, pin in project.pins.items() if not is_cuda_package(name)}
    pins_only = replace(problem, requirements=list(pins.values()), constraints=[], bounds=[])
    pins_only.dates = dict(problem.dates)
    pins_only.undated = problem.undated | project.packages.keys()
    forced: list[str] = []
    while True:
        try:
            solve(replace(pins_only, overrides=[*problem.overrides, *forced]))
        except UnresolvableError as error:
            blamed = [pins[name] for name in sorted(error.involved & pins.keys()) if pins[name] not in forced]
            if not blamed:
                return
            forced += blamed
        else:
            problem.overrides += forced
            return


def _moved_when_free(problem: Problem, project: ProjectPins, solve: Solve) -> set[str]:
    """Return the packages whose versions change when the project's pins are only preferences."""
    free = replace(_with_pins(problem, project, {}), undated=problem.undated | project.pins.keys())
    # Copy these, so that this trial run does not add dates and constraints to the real problem.
    free.constraints = list(problem.constraints)
    free.dates = dict(problem.dates)
    with contextlib.suppress(UnresolvableError):
        versions = {name: package.get("version") for name, package in solve(free).items()}
        wanted = {name: problem.preferred[name] for name in project.pins.keys() & problem.preferred.keys()}
        return {name for name in wanted if v(versions.get(name) or "0").public != v(wanted[name]).public}
    # Ignore this failure. The caller raises the error from the run with all pins, which is clearer.
    return set()


def _reason(project: ProjectPins) -> str:
    plan = project.plan
    if project.keeps_stack:
        return (
            "that version conflicts with the profile's other packages, or the index has no usable file of it"
        )
    stack = f"{plan.framework.name} {plan.framework.version} and Python {plan.python}"
    return f"that version cannot be installed together with {stack}"
