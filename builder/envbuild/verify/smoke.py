"""The smoke test, from outside the container."""

from dataclasses import dataclass, replace
from typing import Any

from envbuild.engine.client import Engine
from envbuild.engine.containers import GpuRefusedError
from envbuild.errors import OutsideError
from envbuild.explain.report import root_causes
from envbuild.explain.situation import Given
from envbuild.findings import Finding, Severity, ranked
from envbuild.host import Host
from envbuild.probe.main import FRAMEWORKS
from envbuild.progress import Progress
from envbuild.verify.probing import NoReportError, ask_probe

_SEEN_FOR_ITSELF = ("cpu-only-build", "wrong-device", "wrong-result", "timeout", "no-container-runtime")


@dataclass(frozen=True)
class SmokeOptions:
    # "gpu", "cpu", or "auto" to leave it to the probe.
    device: str
    time_limit: float | None = None
    only: tuple[str, ...] = ()
    # The engine's machine, for explaining a failure.
    host: Host | None = None


@dataclass(frozen=True)
class SmokeReport:
    findings: list[Finding]
    device: str
    checks: list[dict[str, Any]]


def smoke(engine: Engine, image: str, options: SmokeOptions, progress: Progress) -> SmokeReport:
    progress.step(f"Smoke-testing {image}")
    try:
        return _run(engine, image, options, options.device == "gpu", progress)
    except GpuRefusedError as refusal:
        # The GPU may be there by other means, and if not, the image may have faults of its own to report.
        report = _run(engine, image, options, False, progress)
        severity: Severity = "warning" if report.device == "gpu" else "error"
        refused = Finding(refusal.cause, severity, refusal.message, refusal.fix)
        consequences = ("no-container-runtime", "gpu-not-visible")
        own = [finding for finding in report.findings if finding.cause not in consequences]
        return replace(report, findings=ranked([*own, refused]))


def _run(engine: Engine, image: str, options: SmokeOptions, gpus: bool, progress: Progress) -> SmokeReport:
    arguments = ["--device", options.device, *["--emulated"] * engine.is_emulating]
    arguments += ["--time-limit", str(options.time_limit)] if options.time_limit else []
    arguments += [f"--only={name}" for name in options.only]
    try:
        report = ask_probe(engine, image, arguments, gpus, progress.result)
    except NoReportError as said:
        if engine.is_emulating and said.has_python:
            finding = Finding("emulation", "warning", f"The probe crashed under emulation: {said}", "", True)
            return SmokeReport([finding], "cpu", [])
        raise OutsideError(
            f"the smoke test gave no report in {image}: {said}",
            "The image needs Python 3.7 or later, with JAX, TensorFlow or PyTorch.",
        ) from said
    for check in report["checks"]:
        progress.log(f"--- log of {check['name']}\n{check['log']}")
    findings = [Finding(**each, inconclusive=each["cause"] == "emulation") for each in report["findings"]]
    return SmokeReport(_explained(findings, report["checks"], options), report["device"], report["checks"])


def _explained(findings: list[Finding], checks: list[dict[str, Any]], options: SmokeOptions) -> list[Finding]:
    """The probe knows a few causes by itself. Here, each failure's log meets all of the signatures."""
    versions = checks[0].get("details", {}) if checks else {}
    spec = next((f"{name}=={versions[name]}" for name in FRAMEWORKS if name in versions), None)
    explained = []
    for finding in findings:
        check = next((each for each in checks if finding.message.startswith(f"{each['name']}: ")), None)
        if check and finding.severity == "error" and finding.cause not in _SEEN_FOR_ITSELF:
            # What CUDA says in a run on the CPU is noise.
            log = (
                check["log"] if options.device == "gpu" else "".join(check["log"].partition("Traceback")[1:])
            )
            causes = root_causes(f"{log}\n{check['summary']}", Given(options.host, spec))
            finding = _with_cause(finding, causes)
        explained.append(finding)
    return explained


def _with_cause(finding: Finding, causes: list[Finding]) -> Finding:
    if not causes or finding.cause in (each.cause for each in causes[1:]):
        return finding
    return replace(finding, cause=causes[0].cause, fix=f"{causes[0].message} {causes[0].fix}")
