"""Decides where the smoke test runs, and whether it and the audit must."""

import contextlib
import datetime
import json
from collections.abc import Callable

from envbuild import __version__
from envbuild.digests import digest
from envbuild.engine import images
from envbuild.engine.client import Engine
from envbuild.files import write_text
from envbuild.findings import Finding, verdict
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.places import cache_entry
from envbuild.plan.judge import judge
from envbuild.plan.model import Plan
from envbuild.progress import Progress
from envbuild.verify.audit.image import audit_image
from envbuild.verify.smoke import SmokeOptions, smoke


def engine_host(engine: Engine) -> Host:
    """Nothing is known about the machine of a remote engine."""
    return this_machine() if engine.is_local else Host()


def device_after_build(plan: Plan, host: Host) -> tuple[str, list[Finding]]:
    """The GPU, if there is one and the plan suits it. Images are often built for another machine."""
    if plan.cuda is None or not host.gpus:
        return "cpu", []
    obstacle = next((finding for finding in judge(plan.stack(), host) if finding.blocks), None)
    if obstacle is None:
        return "gpu", []
    message = f"The plan was not made for this machine ({host}). {obstacle.message}"
    return "cpu", [Finding("gpu-not-exercised", "info", message)]


def smoke_once(engine: Engine, tag: str, device: str, host: Host, progress: Progress) -> list[Finding]:
    """An image that has passed on this machine is not tested again by `build`."""
    options = SmokeOptions(device, host=host)
    question = ["smoke", device, engine.address, str(options.host)]
    findings, day = _once(engine, tag, question, lambda: smoke(engine, tag, options, progress).findings)
    message = f"This image passed the smoke test here on {day}, and was not run again."
    return findings + [Finding("not-run-again", "info", message, "`envbuild smoke` runs it now.")] * bool(day)


def audit_once(engine: Engine, tag: str, host: Host, progress: Progress) -> list[Finding]:
    question = ["audit", __version__, str(host)]
    return _once(engine, tag, question, lambda: audit_image(engine, tag, host, None, progress).findings)[0]


def _once(
    engine: Engine, tag: str, question: list[str], ask: Callable[[], list[Finding]]
) -> tuple[list[Finding], datetime.date | None]:
    """The findings, and their day if they are from an earlier pass."""
    record = cache_entry("passed", digest([(images.inspect(engine, tag) or {}).get("Id"), *question]))
    with contextlib.suppress(OSError, ValueError, TypeError):
        earlier = [Finding(**each | {"remedies": ()}) for each in json.loads(record.read_text())]
        return earlier, datetime.date.fromtimestamp(record.stat().st_mtime)
    findings = ask()
    if verdict(findings) in ("ok", "warning"):
        write_text(record, json.dumps([finding.as_json() for finding in findings]))
    return findings, None
