"""The lock rung: resolves the packages, which turns the project into an `Environment`."""

from envbuild.checks import stack
from envbuild.checks.climb import Climb
from envbuild.core.findings import Finding
from envbuild.environment.locking import environment_of, update_lock


def check(climb: Climb) -> list[Finding]:
    project = climb.project
    options = climb.options
    if options.seeks_remedies:
        # `fix` locks many candidate changes, so do not print the version changes of each one.
        climb.environment = update_lock(project, climb.tools, options.lock_policy).environment
    else:
        climb.environment = environment_of(project, climb.tools, options.lock_policy)
    # Repeat the stack check, because locking has replaced the plan's version ranges with exact versions.
    if climb.environment.plan != project.plan:
        climb.results["stack"] = stack.check(climb, climb.environment.plan)
    return climb.environment.lock_findings()
