"""Resolves packages that `package_dates` moves past `as_of`. Their dependencies move only if they must."""

from collections.abc import Callable
from dataclasses import replace

from envbuild.lock.problem import Problem
from envbuild.lock.uv import Resolved, UnresolvableError


def solve_with_package_dates(
    problem: Problem, names: set[str], solve: Callable[[Problem], dict[str, Resolved]]
) -> dict[str, Resolved]:
    """Solve a problem in which `names` have their own dates, and add to it the dates that they force on others."""
    later = [name for name in names if problem.as_of and problem.dates[name] > problem.as_of]
    if not later:
        return solve(problem)
    # The later releases are pinned first, or uv would settle for older ones whose dependencies `as_of` admits.
    last = max(problem.dates[name] for name in later)
    ahead = solve(replace(problem, as_of=last))
    problem.constraints += [
        f"{name}=={ahead[name]['version']}" for name in later if "version" in ahead.get(name, {})
    ]
    while True:
        try:
            return solve(problem)
        except UnresolvableError as error:
            undecided = ahead.keys() - problem.dates
            forced = undecided.intersection(error.too_new) or undecided & error.involved
            if not forced:
                raise
            problem.dates |= dict.fromkeys(forced, last)
