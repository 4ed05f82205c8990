"""`build` from end to end: check, lock, build, audit, smoke-test and push."""

from dataclasses import dataclass, replace
from pathlib import Path

from envbuild.findings import Finding, verdict
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.plan.model import Plan
from envbuild.workflow import publishing, verifying
from envbuild.workflow.advising import check_plan
from envbuild.workflow.building import Origin, built_image, ensure_image
from envbuild.workflow.command_check import missing_script
from envbuild.workflow.locking import Locked, LockPolicy, locked
from envbuild.workflow.project import Project
from envbuild.workflow.tools import Tools


@dataclass(frozen=True)
class BuildOptions:
    host: Host | None = None
    frozen: bool = False
    force: bool = False
    verify: bool = True
    push: bool = False
    # Refuse an image that the engine lacks, rather than build it.
    must_exist: bool = False
    # False for an image that is only tried, which spares Apptainer packing it.
    keep: bool = True


@dataclass(frozen=True)
class Built:
    name: str
    host: Host
    plan: Plan
    findings: list[Finding]
    # None when the check refused the stack.
    tag: str | None = None
    origin: Origin | None = None
    pushed: tuple[str, ...] = ()
    # The .sif, where the engine is Apptainer.
    file: Path | None = None


def build(project: Project, options: BuildOptions, tools: Tools) -> Built:
    name, host = project.loaded.name, _host(project, options)
    findings = _check(project, project.plan, host, options)
    if verdict(findings) == "fail":
        refusal = Finding("not-built", "info", "Nothing was built.", "--force builds it all the same.")
        return Built(name, host, project.plan, [*findings, refusal])
    current = locked(project, tools, LockPolicy(frozen=options.frozen))
    # The lock knows the exact versions, where the plan knew bounds.
    if current.lock.plan != project.plan:
        findings = _check(project, current.lock.plan, host, options)
    if options.must_exist:
        built_image(current, tools)
    current, origin = ensure_image(current, tools)
    findings += [*current.findings(), *current.own_files.findings]
    findings += _verify(current, host, findings, options, tools)
    file = tools.engine.images.keep(current.tag, tools.progress) if options.keep else None
    pushed = []
    if options.push and verdict(findings) == "fail":
        findings.append(Finding("not-pushed", "info", "Nothing was pushed, since the image failed."))
    elif options.push:
        pushed = publishing.push(current, project.variant, tools)
    return Built(name, host, current.lock.plan, findings, current.tag, origin, tuple(pushed), file)


def check(project: Project, options: BuildOptions) -> list[Finding]:
    """What `build` finds before it locks anything."""
    return _check(project, project.plan, _host(project, options), options)


def _host(project: Project, options: BuildOptions) -> Host:
    return options.host or (project.target if project.target.is_known else this_machine())


def _check(project: Project, plan: Plan, host: Host, options: BuildOptions) -> list[Finding]:
    def softened(finding: Finding) -> Finding:
        # Neither the lack of a target nor this machine's broken driver says anything against the image.
        if finding.cause == "unknown-host":
            return replace(finding, severity="info", inconclusive=False)
        if finding in host.problems or (options.force and finding.severity == "error"):
            return replace(finding, severity="warning")
        return finding

    return list(map(softened, check_plan(project, plan, host)))


def _verify(
    current: Locked, host: Host, checked: list[Finding], options: BuildOptions, tools: Tools
) -> list[Finding]:
    findings = verifying.requirements_once(current, tools)
    if not options.verify:
        return [
            *findings,
            Finding("not-verified", "warning", "The image was not run.", "`envbuild smoke` runs it."),
        ]
    if current.lock.plan.cuda:
        # What the check has said of the plan, the audit would say again of the files.
        known = {each.cause for each in checked if each.severity != "info"} | {"unknown-host"}
        audited = verifying.audit_once(current, host, tools)
        findings += [
            each for each in audited if each.cause not in known or (each.blocks and not options.force)
        ]
    return findings + verifying.smoke_once(current, tools) + missing_script(current, tools)
