"""Implements `check` and `suggest`, which use only envbuild's catalog of versions."""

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
class CheckResult:
    host: Host
    findings: list[Finding]
    # None if the release is not in the catalog.
    plan: Plan | None = None


def check_profile(project: Project, host: Host) -> CheckResult:
    """Check a profile against the host, or against its own target if the host is not known."""
    host = host if host.is_known else replace(project.target, problems=host.problems)
    try:
        return CheckResult(host, check_plan(project, project.plan, host), project.plan)
    except UnknownReleaseError as error:
        return _unknown_release(host, error)


def check_framework(spec: str, versions: dict[str, str | None], variant: Variant, host: Host) -> CheckResult:
    request = request_from_flags(spec, host, **versions)
    request = replace(
        request, origin=variant.cuda_from, base_image=variant.base_image, stated_platform=variant.platform
    )
    try:
        choice = advice.check_request(request)
    except UnknownReleaseError as error:
        return _unknown_release(host, error)
    return CheckResult(host, choice.findings, plan_for(request, choice.stack))


def suggest(
    spec: str | None, host: Host, platform: Platform | None, **versions: str | None
) -> tuple[list[Plan], list[Finding]]:
    findings = advice.of_host(host)
    if any(finding.blocks or finding.inconclusive for finding in findings):
        return [], findings
    plans = []
    refusals = []
    for framework in [spec] if spec else values.FRAMEWORKS:
        request = replace(request_from_flags(framework, host, **versions), stated_platform=platform)
        stack, notes = advice.suggest(request)
        if stack:
            plans.append(plan_for(request, stack))
            findings += [replace(note, message=f"{stack.framework}: {note.message}") for note in notes]
        else:
            refusals += notes
    # If at least one framework runs on this host, the errors for the others are only warnings.
    findings += [replace(refusal, severity="warning") for refusal in refusals] if plans else refusals
    return plans, [*findings, *advice.what_is_missing(host), *advice.ambiguities(host)]


def _unknown_release(host: Host, error: UnknownReleaseError) -> CheckResult:
    finding = unknown("unknown-release", f"Nothing was checked: {error.message}.", error.fix)
    return CheckResult(host, [*host.problems, finding])
