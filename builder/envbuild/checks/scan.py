"""The scan rung: finds library calls in the user's code that would fail with the installed versions."""

from envbuild.checks.climb import Climb
from envbuild.checks.device import engine_host
from envbuild.checks.passed_record import RecordedProbe
from envbuild.checks.smoke import SmokeOptions, smoke
from envbuild.core.findings import Finding


def check(climb: Climb) -> list[Finding]:
    if not climb.environment.profile.smoke.entry:
        return []
    probe = RecordedProbe(climb.environment, "scan", climb.tools, climb.layer)
    probe.progress.step("Scanning the code for names that the packages lack")
    options = SmokeOptions(
        "cpu", only=("scan",), skip=("devices",), facts=climb.facts(engine_host(climb.tools))
    )
    findings = probe.record_if_passing(smoke(probe, options, probe.progress).findings)
    return [finding for finding in findings if finding.check == "scan"]
