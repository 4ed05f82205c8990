"""What `check` and `suggest` answer, from the catalog alone."""

from dataclasses import dataclass, replace

from envbuild.core.findings import Finding, unknown
from envbuild.core.platforms import Platform
from envbuild.environment.compatibility import check_plan
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.plan import advice
from envbuild.plan.describe import plan_for
from envbuild.plan.model import Plan
from envbuild.plan.releases import UnknownReleaseError
from envbuild.plan.request import request_from_flags
from envbuild.profile import values


@dataclass(frozen=True)
class Checked:
    host: Host
    findings: list[Finding]
    # None for a release that the catalog lacks.
    plan: Plan | None = None


def check_profile(project: Project, host: Host) -> Checked:
    """For the profile's target where the host is not known."""
    host = host if host.is_known else replace(project.target, problems=host.problems)
    try:
        return Checked(host, check_plan(project, project.plan, host), project.plan)
    except UnknownReleaseError as error:
        return _not_judged(host, error)


def check_framework(spec: str, cuda: str | None, python: str | None, variant: Variant, host: Host) -> Checked:
    request = request_from_flags(spec, host, cuda=cuda, python=python)
    request = replace(
        request, origin=variant.cuda_from, base_image=variant.base_image, stated_platform=variant.platform
    )
    try:
        choice = advice.check_request(request)
    except UnknownReleaseError as error:
        return _not_judged(host, error)
    return Checked(host, choice.findings, plan_for(request, choice.stack))


def suggest(
    spec: str | None, host: Host, platform: Platform | None = None
) -> tuple[list[Plan], list[Finding]]:
    findings, plans, refusals = advice.of_host(host), [], []
    if any(finding.blocks or finding.inconclusive for finding in findings):
        return [], findings
    for each_spec in [spec] if spec else values.FRAMEWORKS:
        request = replace(request_from_flags(each_spec, host), stated_platform=platform)
        stack, found = advice.suggest(request)
        if stack:
            plans.append(plan_for(request, stack))
            findings += [replace(each, message=f"{stack.framework}: {each.message}") for each in found]
        else:
            refusals += found
    # While one framework fits, the machine is of use.
    findings += [replace(each, severity="warning") for each in refusals] if plans else refusals
    return plans, [*findings, *advice.what_is_missing(host), *advice.ambiguities(host)]


def _not_judged(host: Host, error: UnknownReleaseError) -> Checked:
    return Checked(
        host, [*host.problems, unknown("unknown-release", f"Not judged: {error.message}.", error.fix)]
    )
