"""Audits and smoke-tests an image or an environment, and spares `build` what has passed before."""

from dataclasses import dataclass, replace
from pathlib import Path

from envbuild.digests import digest
from envbuild.explain.situation import Given
from envbuild.findings import Finding
from envbuild.host import Host
from envbuild.host.local import usable_machine
from envbuild.plan.compat import needs_forward_compatibility
from envbuild.plan.judge import judge
from envbuild.plan.request import request_for
from envbuild.platforms import DEFAULT_PLATFORM, Platform, platform_of
from envbuild.progress import Progress
from envbuild.render.recipe import RECIPE_VERSION
from envbuild.verify.audit.image import audit_image
from envbuild.verify.audit.judge import Audit
from envbuild.verify.probing import EnvironmentProbe, ImageProbe, Probe
from envbuild.verify.remembering import RememberingProbe
from envbuild.verify.requirements import unmet_requirements
from envbuild.verify.smoke import SmokeOptions, SmokeReport, smoke
from envbuild.workflow.building import built_image
from envbuild.workflow.command_check import missing_script
from envbuild.workflow.knowledge import given_by
from envbuild.workflow.locking import Locked, locked
from envbuild.workflow.project import Project
from envbuild.workflow.tools import Tools


@dataclass(frozen=True)
class Smoked:
    # The image's name, or the Python's path.
    subject: str
    report: SmokeReport


def engine_host(tools: Tools) -> Host:
    """Nothing is known about the machine of a remote engine."""
    return usable_machine() if tools.engine.is_local else Host()


def audit_of(
    subject: Project | str, host: Host, framework: str | None, tools: Tools, platform: Platform | None = None
) -> tuple[str, Audit]:
    """`subject` is a profile, or any image; `platform` is for the latter."""
    if isinstance(subject, Project):
        probe = _probe_in(locked(subject, tools), tools)
    else:
        probe = _probe_in_any(subject, platform, host, tools)
    return probe.name, audit_image(probe, probe.image.env, probe.platform, host, framework, tools.progress)


def smoke_of(
    subject: Project | str | Path, options: SmokeOptions, tools: Tools, platform: Platform | None = None
) -> Smoked:
    """`subject` is a profile, any image, or the Python of an environment on this machine."""
    probe: Probe
    lock = None
    of_command: list[Finding] = []
    if isinstance(subject, Path):
        probe, host = EnvironmentProbe(subject), usable_machine()
    elif isinstance(subject, Project):
        current = locked(subject, tools)
        probe, host, lock = _probe_in(current, tools), engine_host(tools), current.lock
        of_command = [] if options.only else missing_script(current, tools)
    else:
        host = engine_host(tools)
        probe = _probe_in_any(subject, platform, host, tools)
    has_cuda, given = (bool(lock.plan.cuda), given_by(lock, host)) if lock else (True, Given(host))
    device = "gpu" if options.device == "auto" and has_cuda and host.gpus else options.device
    report = smoke(probe, replace(options, device=device, given=given), tools.progress)
    # A broken driver must not pass for a machine without a GPU.
    problems = host.problems if has_cuda and device != "cpu" else ()
    return Smoked(probe.name, replace(report, findings=[*problems, *report.findings, *of_command]))


def imports_of(current: Locked, given: Given, tools: Tools) -> list[Finding]:
    """The quick part of the smoke test: the framework, the extensions and the entry script load."""
    device, _ = _device_after_build(current, engine_host(tools))
    options = SmokeOptions(device, only=("versions", "extension", "import", "entry"), given=given)
    return smoke(_probe_in(current, tools), options, tools.progress).findings


def requirements_once(current: Locked, tools: Tools) -> list[Finding]:
    """For a lock whose format cannot show that it is whole."""
    if current.lock.shows_wholeness:
        return []
    probe, _ = _remembering(_probe_in(current, tools), "requirements", tools)
    return probe.kept_if_passing(
        unmet_requirements(probe.ask(["--installed"]), current.profile, current.lock)
    )


def audit_once(current: Locked, host: Host, tools: Tools) -> list[Finding]:
    inner = _probe_in(current, tools)
    probe, progress = _remembering(inner, f"audit for {host}", tools)
    return probe.kept_if_passing(
        audit_image(probe, inner.image.env, inner.platform, host, None, progress).findings
    )


def smoke_once(current: Locked, tools: Tools) -> list[Finding]:
    """An image that has passed on this machine is not tested again by `build`."""
    host = engine_host(tools)
    device, remarks = _device_after_build(current, host)
    probe, progress = _remembering(_probe_in(current, tools), f"smoke on {device} of {host}", tools)
    findings = probe.kept_if_passing(
        smoke(probe, SmokeOptions(device, given=given_by(current.lock, host)), progress).findings
    )
    if probe.passed_on:
        message = f"This image passed the smoke test here on {probe.passed_on}, and was not run again."
        findings.append(Finding("not-run-again", "info", message, "`envbuild smoke` runs it now."))
    return findings + remarks


def _device_after_build(current: Locked, host: Host) -> tuple[str, list[Finding]]:
    """The GPU, if there is one and the plan suits it. Images are often built for another machine."""
    plan = current.lock.plan
    if plan.cuda is None or not host.gpus:
        return "cpu", []
    stack = plan.stack(keeps_compat=needs_forward_compatibility(plan, request_for(current.profile).host))
    obstacle = next((finding for finding in judge(stack, host) if finding.blocks), None)
    if obstacle is None:
        return "gpu", []
    message = f"The plan was not made for this machine ({host}). {obstacle.message}"
    return "cpu", [Finding("gpu-not-exercised", "info", message)]


def _probe_in(current: Locked, tools: Tools) -> ImageProbe:
    return _probe(built_image(current, tools), current.lock.platform, tools)


def _probe_in_any(name: str, asked: Platform | None, host: Host, tools: Tools) -> ImageProbe:
    """An image that is here is taken as it is. Another is pulled for the host."""
    found = tools.engine.images.find(name)
    own = platform_of(found.architecture) if found else None
    return _probe(name, asked or own or host.platform or DEFAULT_PLATFORM, tools)


def _probe(name: str, platform: Platform, tools: Tools) -> ImageProbe:
    return ImageProbe(
        tools.engine, name, tools.engine.images.ensure(name, platform, tools.progress), platform
    )


def _remembering(probe: ImageProbe, purpose: str, tools: Tools) -> tuple[RememberingProbe, Progress]:
    """With a silent progress where nothing will be run."""
    key = digest([probe.image.id, RECIPE_VERSION, tools.engine.address, purpose])
    remembering = RememberingProbe(probe, key)
    return remembering, Progress() if remembering.passed_on else tools.progress
