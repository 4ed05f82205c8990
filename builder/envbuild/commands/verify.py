"""Audits or smoke-tests a profile's image, any other image, or a Python environment on this machine."""

from dataclasses import dataclass, replace
from pathlib import Path

from envbuild.checks.audit.image import audit_image
from envbuild.checks.audit.judge import Audit
from envbuild.checks.audit.path import audit_path
from envbuild.checks.command_script import missing_script
from envbuild.checks.device import engine_host
from envbuild.checks.facts import facts_from_lock
from envbuild.checks.probes import EnvironmentProbe, ImageProbe, Probe, probe_in
from envbuild.checks.smoke import SmokeOptions, SmokeReport, smoke
from envbuild.core.findings import Finding
from envbuild.core.platforms import DEFAULT_PLATFORM, Platform, platform_of
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy, environment_of
from envbuild.environment.project import Project
from envbuild.explain.situation import KnownFacts
from envbuild.host import Host
from envbuild.host.local import usable_machine


@dataclass(frozen=True)
class Subject:
    """The thing to test. Exactly one of `project`, `image` and `path` is set."""

    project: Project | None
    image: str | None
    path: Path | None
    framework: str | None
    # The platform for which to pull `image`.
    platform: Platform | None
    lock_policy: LockPolicy


def audit_subject(subject: Subject, host: Host, tools: Tools) -> tuple[str, Audit]:
    """Return the name of the image or path, and its audit."""
    if subject.path:
        return str(subject.path), audit_path(subject.path, host, subject.framework)
    if subject.project:
        probe = probe_in(environment_of(subject.project, tools, subject.lock_policy), tools)
    else:
        probe = _probe_in_any_image(subject, host, tools)
    audit = audit_image(probe, probe.image.env, probe.platform, host, subject.framework, tools.progress)
    return probe.name, audit


def smoke_subject(subject: Subject, options: SmokeOptions, tools: Tools) -> tuple[str, SmokeReport]:
    """Return the name of the image or interpreter, and the report of its smoke test."""
    probe: Probe
    environment = subject.project and environment_of(subject.project, tools, subject.lock_policy)
    host = usable_machine() if subject.path else engine_host(tools)
    facts = KnownFacts(host)
    has_cuda = True
    command_findings: list[Finding] = []
    if subject.path:
        probe = EnvironmentProbe(subject.path)
    elif environment:
        probe = probe_in(environment, tools)
        facts = facts_from_lock(environment.lock, host)
        has_cuda = bool(environment.plan.cuda)
        command_findings = [] if options.only else missing_script(environment, tools)
    else:
        probe = _probe_in_any_image(subject, host, tools)
    device = "gpu" if options.device == "auto" and has_cuda and host.gpus else options.device
    tools.progress.step(f"Smoke-testing {probe.name}")
    report = smoke(probe, replace(options, device=device, facts=facts), tools.progress)
    # Report a broken driver, so that it is not mistaken for a machine without a GPU.
    problems = host.problems if has_cuda and device != "cpu" else ()
    return probe.name, replace(report, findings=[*problems, *report.findings, *command_findings])


def _probe_in_any_image(subject: Subject, host: Host, tools: Tools) -> ImageProbe:
    """Use the image as it is if the engine has it. Otherwise pull it for the host's platform."""
    assert subject.image
    local = tools.engine.images.find(subject.image)
    platform = subject.platform or (platform_of(local.architecture) if local else None) or host.platform
    return ImageProbe.of(subject.image, platform or DEFAULT_PLATFORM, tools)
