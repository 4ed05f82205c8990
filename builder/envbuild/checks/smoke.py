"""Runs the smoke test and interprets its report. The probe says what happened, and `explain` names the cause."""

from dataclasses import dataclass, field, replace
from typing import Any

from envbuild import apis
from envbuild.checks.climb import Climb
from envbuild.checks.command_script import missing_script
from envbuild.checks.device import device_for, engine_host
from envbuild.checks.passed_record import RecordedProbe
from envbuild.checks.probes import NoReportError, Probe
from envbuild.checks.scan_findings import scan_findings
from envbuild.checks.tracebacks import explained
from envbuild.core.errors import OutsideError
from envbuild.core.findings import Finding, Severity, ranked, unknown
from envbuild.core.progress import Progress
from envbuild.engine.protocols import GpuRefusedError
from envbuild.explain.situation import KnownFacts
from envbuild.probe.main import FRAMEWORKS

# The probe detects these causes directly, so `explain` is not asked about them.
_MEASURED = ("cpu-only-build", "wrong-device", "wrong-result", "timeout")
# The imports rung runs these checks of the probe, and the smoke rung skips them.
IMPORT_CHECKS = ("extension", "import", "entry")
_NO_GPU = ("no-container-runtime", "gpu-not-visible")


@dataclass(frozen=True)
class SmokeOptions:
    # "gpu", "cpu", or "auto" to let the probe choose.
    device: str
    time_limit: float | None = None
    only: tuple[str, ...] = ()
    framework: str | None = None
    skip: tuple[str, ...] = ()
    # Facts about the machine and the environment, for explaining a failure.
    facts: KnownFacts = field(default_factory=KnownFacts)


@dataclass(frozen=True)
class SmokeReport:
    findings: list[Finding]
    device: str
    checks: list[dict[str, Any]]


def check(climb: Climb) -> list[Finding]:
    """Run the smoke rung: the framework must compute, and the image must have its command's script."""
    host = engine_host(climb.tools)
    device, remarks = device_for(climb.environment, host)
    probe = RecordedProbe(climb.environment, f"smoke on {device} of {host}", climb.tools, climb.layer)
    probe.progress.step(f"Smoke-testing {probe.name}")
    options = SmokeOptions(device, skip=(*IMPORT_CHECKS, "scan"), facts=climb.facts(host))
    findings = probe.record_if_passing(smoke(probe, options, probe.progress).findings)
    if probe.passed_on:
        message = f"This image passed the smoke test here on {probe.passed_on}, and was not run again."
        findings.append(Finding("not-run-again", "info", message, "`envbuild smoke` runs it now."))
    return findings + remarks + missing_script(climb.environment, climb.tools)


def smoke(probe: Probe, options: SmokeOptions, progress: Progress) -> SmokeReport:
    try:
        return _run(probe, options, options.device == "gpu", progress)
    except GpuRefusedError as refusal:
        # Retry without requesting a GPU. The container may see one anyway, and CPU checks can still find faults.
        report = _run(probe, options, False, progress)
        severity: Severity = "warning" if report.device == "gpu" else "error"
        refused = Finding(refusal.cause, severity, refusal.message, refusal.fix)
        others = [finding for finding in report.findings if finding.cause not in _NO_GPU]
        return replace(report, findings=ranked([*others, refused]))


def findings_of(report: dict[str, Any], options: SmokeOptions) -> list[Finding]:
    results = {result["name"]: result for result in report["checks"]}
    versions = results.get("versions", {}).get("details", {})
    spec = next((f"{name}=={versions[name]}" for name in FRAMEWORKS if name in versions), None)
    facts = replace(options.facts, framework=options.facts.framework or spec)
    faults = results.get("scan", {}).get("details", {}).get("faults", [])
    findings = scan_findings(faults, facts)
    for item in (item for item in report["findings"] if not (faults and item["check"] == "scan")):
        finding = Finding(item["cause"], item["severity"], item["message"], item["fix"], check=item["check"])
        if finding.cause == "emulation":
            finding = replace(finding, inconclusive=True)
        elif finding.severity == "error" and finding.cause not in _MEASURED:
            result = results[finding.check]
            part = (result.get("parts") or [result])[item["part"]]
            finding = explained(finding, _evidence(part, options), facts)
            needs_gpu = finding.cause in (*_NO_GPU, "cpu-only-build")
            if needs_gpu and options.device != "gpu" and result["kind"] in IMPORT_CHECKS:
                message = f"{finding.message.rstrip('.')}. This import needs a GPU, so it was not tested."
                fix = "Run `envbuild smoke` on the GPU machine."
                finding = Finding("gpu-not-exercised", "warning", message, fix, check=finding.check)
        findings.append(finding)
    return findings


def _run(probe: Probe, options: SmokeOptions, gpus: bool, progress: Progress) -> SmokeReport:
    flags = {"device": options.device, "time-limit": options.time_limit, "framework": options.framework}
    arguments = [f"--{flag}={value}" for flag, value in flags.items() if value]
    arguments += [f"--only={name}" for name in options.only]
    arguments += [f"--skip={name}" for name in options.skip]
    arguments += [f"--removed={name}" for name in apis.raising_stubs(options.facts.installed)]
    if probe.is_emulated:
        arguments.append("--emulated")
    try:
        report = probe.ask(arguments, gpus, progress.result)
    except NoReportError as error:
        if probe.is_emulated and error.has_python:
            crash = unknown("emulation", f"The smoke test crashed under emulation: {error}", "")
            return SmokeReport([crash], "cpu", [])
        fix = "The smoke test needs Python 3.7 or later, with JAX, TensorFlow or PyTorch."
        raise OutsideError(f"the smoke test gave no report in {probe.name}: {error}", fix) from error
    for result in report["checks"]:
        progress.log(f"--- log of {result['name']}\n{result['log']}")
    return SmokeReport(findings_of(report, options), report["device"], report["checks"])


def _evidence(check: dict[str, Any], options: SmokeOptions) -> str:
    """Return the text for `explain`. On the CPU, CUDA's messages before the traceback are noise."""
    log = check["log"] if options.device != "cpu" else "".join(check["log"].partition("Traceback")[1:])
    return f"{log}\n{check['summary']}"
