"""Audits an image with two short-lived containers: one lists its files, and one loads libraries and runs ptxas."""

import json

from envbuild.checks.audit import package_libraries
from envbuild.checks.audit.container import container_findings
from envbuild.checks.audit.evidence import Survey, Trials
from envbuild.checks.audit.installed import frameworks_in
from envbuild.checks.audit.judge import Audit, Evidence, judge
from envbuild.checks.climb import Climb
from envbuild.checks.passed_record import RecordedProbe
from envbuild.checks.probes import NoReportError, Probe
from envbuild.core.findings import Finding, unknown
from envbuild.core.platforms import Platform
from envbuild.core.progress import Progress
from envbuild.engine.protocols import NoShellError
from envbuild.host import Host
from envbuild.plan.platform_rules import platform_suits_gpu


def check(climb: Climb) -> list[Finding]:
    """Run the audit rung, which checks that the image's binaries can run on the host."""
    if not climb.environment.plan.cuda:
        return []
    probe = RecordedProbe(climb.environment, f"audit for {climb.host}", climb.tools)
    audit = audit_image(probe, probe.inner.image.env, probe.inner.platform, climb.host, None, probe.progress)
    # Skip the causes that the stack check has already reported for the planned versions.
    reported = {finding.cause for finding in climb.results["stack"] if finding.severity != "info"}
    reported.add("unknown-host")
    return [
        finding
        for finding in probe.record_if_passing(audit.findings)
        if finding.cause not in reported or (finding.blocks and not climb.options.force)
    ]


def audit_image(
    probe: Probe,
    env: dict[str, str],
    platform: Platform,
    host: Host,
    framework: str | None,
    progress: Progress,
) -> Audit:
    progress.step(f"Auditing {probe.name}")
    try:
        survey = Survey.model_validate(probe.ask(["--audit", "{}"]))
        frameworks = frameworks_in(survey, framework)
        trials = Trials()
        if frameworks and frameworks[0].has_cuda:
            questions = frameworks[0].questions(env, sorted({card.sm for card in host.cards}))
            questions["package_libraries"] = package_libraries.questions(frameworks[0])
            trials = Trials.model_validate(probe.ask(["--audit", json.dumps(questions)]))
    except (NoReportError, NoShellError) as error:
        reason = error if isinstance(error, NoReportError) else "it has no shell"
        message = f"The files of {probe.name} were not examined: {reason}."
        fix = "The audit needs Python 3.7 or later in the image. Or copy the files out, and use --path."
        empty = Survey(sites=(), packages={}, libraries=())
        findings = []
        if host.driver:
            for card in host.cards or [None]:
                findings += container_findings(env, empty, card, host.driver)
        findings += filter(None, (platform_suits_gpu(platform, card, is_image=True) for card in host.cards))
        return Audit([*findings, unknown("no-python", message, fix)])
    return judge(Evidence("image", survey, frameworks, trials, env, platform), host)
