"""The stack rung: checks against the catalog that the planned framework and CUDA can run on the host."""

from dataclasses import replace

from envbuild.checks.climb import Climb
from envbuild.core.findings import Finding
from envbuild.environment.compatibility import check_plan
from envbuild.plan.model import Plan


def check(climb: Climb, plan: Plan | None = None) -> list[Finding]:
    def downgraded(finding: Finding) -> Finding:
        # An unknown target, or a broken driver on this machine, is not a fault of the image.
        if finding.cause == "unknown-host":
            return replace(finding, severity="info", inconclusive=False)
        if finding in climb.host.problems or (climb.options.force and finding.severity == "error"):
            return replace(finding, severity="warning")
        return finding

    return list(map(downgraded, check_plan(climb.project, plan or climb.project.plan, climb.host)))
