"""The lock rung: resolves the packages, which turns the project into an `Environment`."""

from envbuild.checks import stack
from envbuild.checks.climb import Climb
from envbuild.core.findings import Finding
from envbuild.environment.locking import environment_of, update_lock


def check(climb: Climb) -> list[Finding]:
    project = climb.project
    options = climb.options
    if options.seeks_remedies:
        # A repair locks many trials, and reports only the changes that it keeps.
        climb.environment = update_lock(project, climb.tools, options.lock_policy).environment
    else:
        climb.environment = environment_of(project, climb.tools, options.lock_policy)
    # The lock has exact versions where the plan had bounds.
    if climb.environment.plan != project.plan:
        climb.results["stack"] = stack.check(climb, climb.environment.plan)
    return climb.environment.lock_findings()
