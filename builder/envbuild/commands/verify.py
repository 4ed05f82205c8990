"""`audit` and `smoke`, for a profile's image, any other image, or a Python environment on this machine."""

from dataclasses import dataclass, replace
from pathlib import Path

from envbuild.checks.audit.image import audit_image
from envbuild.checks.audit.judge import Audit
from envbuild.checks.command_script import missing_script
from envbuild.checks.device import engine_host
from envbuild.checks.facts import facts_from_lock
from envbuild.checks.probes import EnvironmentProbe, ImageProbe, Probe, probe_in
from envbuild.checks.smoke import SmokeOptions, SmokeReport, smoke
from envbuild.core.findings import Finding
from envbuild.core.platforms import DEFAULT_PLATFORM, Platform, platform_of
from envbuild.engine.tools import Tools
from envbuild.environment.locking import environment_of
from envbuild.environment.project import Project
from envbuild.explain.situation import KnownFacts
from envbuild.host import Host
from envbuild.host.local import usable_machine


@dataclass(frozen=True)
class Smoked:
    # The image's name, or the Python's path.
    subject: str
    report: SmokeReport


def audit_of(
    subject: Project | str, host: Host, framework: str | None, tools: Tools, platform: Platform | None = None
) -> tuple[str, Audit]:
    """Audit a profile's image, or the image with this name. `platform` is for the latter."""
    if isinstance(subject, Project):
        probe = probe_in(environment_of(subject, tools), tools)
    else:
        probe = _probe_in_any_image(subject, platform, host, tools)
    return probe.name, audit_image(probe, probe.image.env, probe.platform, host, framework, tools.progress)


def smoke_of(
    subject: Project | str | Path, options: SmokeOptions, tools: Tools, platform: Platform | None = None
) -> Smoked:
    """Test a profile's image, the image with this name, or the Python at this path."""
    probe: Probe
    host = usable_machine() if isinstance(subject, Path) else engine_host(tools)
    facts = KnownFacts(host)
    has_cuda = True
    command_findings: list[Finding] = []
    if isinstance(subject, Path):
        probe = EnvironmentProbe(subject)
    elif isinstance(subject, Project):
        environment = environment_of(subject, tools)
        probe = probe_in(environment, tools)
        facts = facts_from_lock(environment.lock, host)
        has_cuda = bool(environment.plan.cuda)
        command_findings = [] if options.only else missing_script(environment, tools)
    else:
        probe = _probe_in_any_image(subject, platform, host, tools)
    device = "gpu" if options.device == "auto" and has_cuda and host.gpus else options.device
    tools.progress.step(f"Smoke-testing {probe.name}")
    report = smoke(probe, replace(options, device=device, facts=facts), tools.progress)
    # A broken driver must not pass for a machine without a GPU.
    problems = host.problems if has_cuda and device != "cpu" else ()
    return Smoked(probe.name, replace(report, findings=[*problems, *report.findings, *command_findings]))


def _probe_in_any_image(name: str, asked: Platform | None, host: Host, tools: Tools) -> ImageProbe:
    """Use the image as it is if the engine has it. Otherwise pull it for the host's platform."""
    found = tools.engine.images.find(name)
    own = platform_of(found.architecture) if found else None
    return ImageProbe.of(name, asked or own or host.platform or DEFAULT_PLATFORM, tools)
