"""`build` from end to end: check, lock, build, audit, smoke-test and push."""

from dataclasses import dataclass, replace

from envbuild.engine.client import Engine
from envbuild.findings import Finding, verdict
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.plan.advice import check_stack
from envbuild.plan.choose import substitution
from envbuild.plan.model import Plan
from envbuild.plan.request import request_for
from envbuild.profile.load import LoadedProfile
from envbuild.progress import Progress
from envbuild.settings import Settings
from envbuild.workflow import publishing
from envbuild.workflow.building import Origin, ensure_image
from envbuild.workflow.locking import LockPolicy, locked
from envbuild.workflow.planning import current_plan
from envbuild.workflow.variant import Variant
from envbuild.workflow.verifying import audit_once, device_after_build, engine_host, smoke_once


@dataclass(frozen=True)
class BuildOptions:
    variant: Variant
    host: Host | None = None
    frozen: bool = False
    force: bool = False
    verify: bool = True
    push: bool = False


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


def build(loaded: LoadedProfile, options: BuildOptions, settings: Settings, progress: Progress) -> Built:
    target = request_for(loaded.profile).host
    host = options.host or (target if target.is_known else this_machine())
    plan = current_plan(loaded, options.variant)
    findings = _check(loaded, plan, host, options)
    if verdict(findings) == "fail":
        refusal = Finding("not-built", "info", "Nothing was built.", "--force builds it all the same.")
        return Built(loaded.name, host, plan, [*findings, refusal])
    current = locked(loaded, options.variant, LockPolicy(frozen=options.frozen), settings, progress)
    # The lock knows the exact versions, where the plan knew bounds.
    plan, engine = current.lock.plan, Engine()
    findings = [*_check(loaded, plan, host, options), *current.findings()]
    tag, origin = ensure_image(engine, current, settings, progress)
    if options.verify:
        if plan.cuda:
            # What the check has said of the plan, the audit would say again of the files.
            known = {each.cause for each in findings if each.severity != "info"} | {"unknown-host"}
            audited = audit_once(engine, tag, host, progress)
            findings += [
                each for each in audited if each.cause not in known or (each.blocks and not options.force)
            ]
        machine = engine_host(engine)
        device, remarks = device_after_build(plan, machine)
        findings += [*smoke_once(engine, tag, device, machine, progress), *remarks]
    else:
        findings.append(
            Finding("not-verified", "warning", "The image was not run.", "`envbuild smoke` runs it.")
        )
    pushed = []
    if options.push and verdict(findings) == "fail":
        findings.append(Finding("not-pushed", "info", "Nothing was pushed, since the image failed."))
    elif options.push:
        pushed = publishing.push(engine, current, options.variant, settings, progress)
    return Built(loaded.name, host, plan, findings, tag, origin, tuple(pushed))


def _check(loaded: LoadedProfile, plan: Plan, host: Host, options: BuildOptions) -> list[Finding]:
    findings = check_stack(plan.stack(), host)
    findings += [] if options.variant else substitution(request_for(loaded.profile), plan.stack())
    # Neither the lack of a target nor this machine's broken driver says anything against the image.
    return [
        replace(each, severity="info", inconclusive=False)
        if each.cause == "unknown-host"
        else replace(each, severity="warning")
        if each in host.problems or (options.force and each.severity == "error")
        else each
        for each in findings
    ]
