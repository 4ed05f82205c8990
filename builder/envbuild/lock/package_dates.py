"""Resolves packages whose `package_dates` entry is after `as_of`. Dependencies keep `as_of` where they can."""

from collections.abc import Callable
from dataclasses import replace

from envbuild.lock.problem import Problem
from envbuild.lock.uv import Resolved, UnresolvableError


def solve_with_package_dates(
    problem: Problem, names: set[str], solve: Callable[[Problem], dict[str, Resolved]]
) -> dict[str, Resolved]:
    """Resolve with separate dates for `names`. A dependency that also needs a later date gets one in `problem`."""
    later = [name for name in names if problem.as_of and problem.dates[name] > problem.as_of]
    if not later:
        return solve(problem)
    # Pin the newer releases first. Otherwise uv would fall back to older ones whose dependencies meet `as_of`.
    latest_date = max(problem.dates[name] for name in later)
    newest = solve(replace(problem, as_of=latest_date))
    problem.constraints += [
        f"{name}=={newest[name]['version']}" for name in later if "version" in newest.get(name, {})
    ]
    while True:
        try:
            return solve(problem)
        except UnresolvableError as error:
            undecided = newest.keys() - problem.dates
            forced = undecided.intersection(error.too_new) or undecided & error.involved
            if not forced:
                raise
            problem.dates |= dict.fromkeys(forced, latest_date)
