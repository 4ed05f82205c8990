"""Evaluates requirement markers for a plan's image, and not for this machine."""

from packaging.requirements import Requirement

from envbuild.plan.model import Plan


def applies(requirement: Requirement, plan: Plan, extra: str = "") -> bool:
    environment = plan.platform.marker_environment(plan.python, extra)
    return requirement.marker is None or requirement.marker.evaluate(environment)
