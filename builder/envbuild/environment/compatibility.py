"""Checks a project's plan against a GPU and driver, from the catalog alone."""

from envbuild.core.findings import Finding
from envbuild.environment.project import Project
from envbuild.host import Host
from envbuild.plan import advice
from envbuild.plan.choose import substitution
from envbuild.plan.compat import needs_forward_compatibility
from envbuild.plan.extension_rules import check_extensions
from envbuild.plan.model import Plan
from envbuild.plan.platform_rules import is_published


def check_plan(project: Project, plan: Plan, host: Host) -> list[Finding]:
    stack = plan.stack(keeps_compat=needs_forward_compatibility(plan, project.target))
    findings = advice.check_stack(stack, host)
    if not is_published(stack):
        return findings
    findings += check_extensions(project.loaded.profile, plan, host)
    return findings if project.variant else findings + substitution(project.request, stack)
