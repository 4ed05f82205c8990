"""Prints results to stdout, as text or as JSON."""

import json
import os
import signal
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NoReturn

import click

from envbuild.core.findings import Finding, ranked, verdict
from envbuild.core.platforms import DEFAULT_PLATFORM
from envbuild.host import Host
from envbuild.plan.model import Plan

_COLOURS = {"error": "red", "fail": "red", "info": "cyan", "ok": "green"}
_VERDICTS = {
    "ok": "no known obstacle",
    "warning": "see the warnings above",
    "unknown": "there is not enough information to tell",
    "fail": "see the errors above",
}


@dataclass(frozen=True)
class Output:
    as_json: bool
    strict: bool = False

    def result(self, data: Any, lines: Iterable[str]) -> None:
        click.echo(json.dumps(data, indent=2) if self.as_json else "\n".join(lines))

    def report(self, findings: Iterable[Finding], lines: Iterable[str], **more: Any) -> int:
        """Print `lines`, the findings and the verdict, and return the exit status."""
        ordered = ranked(findings)
        outcome = verdict(ordered)
        verdict_line = f"Verdict: {_styled(outcome)} ({_VERDICTS[outcome]})"
        data = {"verdict": outcome, "findings": [finding.as_json() for finding in ordered], **more}
        self.result(data, [*lines, "", *finding_lines(ordered), verdict_line])
        return int(outcome == "fail") or self.strict_status(ordered)

    def strict_status(self, findings: Iterable[Finding]) -> int:
        return int(self.strict and verdict(findings) != "ok")


def replace_process(argv: list[str]) -> NoReturn:
    """Exec the container engine's client, so that signals, the terminal and the exit status need no forwarding."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execvp(argv[0], argv)


def finding_lines(findings: Iterable[Finding]) -> list[str]:
    """A fix that several findings in a row share is printed once, after the last of them."""
    lines = []
    for fix, sharing in groupby(findings, key=lambda finding: finding.fix):
        for finding in sharing:
            cause = click.style(f"[{finding.cause}]", dim=True)
            lines.append(f"{_styled(finding.severity)}: {finding.message} {cause}")
            if finding.evidence:
                lines.append(click.style(f"  log: {finding.evidence}", dim=True))
        if fix:
            lines.append(f"  fix: {fix}")
    return lines


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Align rows without cutting or wrapping them, so that names can be copied and lines found with grep."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def host_line(host: Host) -> str:
    return f"Host: {host} (from {host.origin})" if host.is_known else "Host: no GPU or driver is known"


def host_json(host: Host) -> dict[str, Any]:
    gpus = [{"name": gpu.name, "capability": host.capability(gpu)} for gpu in host.gpus]
    return {"driver": host.driver, "gpus": gpus, "origin": host.origin if host.is_known else None}


def plan_json(plan: Plan) -> dict[str, Any]:
    return plan.model_dump(mode="json", exclude={"toolkit_image", "ptxas", "glibc"})


def plan_line(plan: Plan) -> str:
    build = f" ({plan.framework.build})" if plan.framework.build else ""
    cudnn = plan.cudnn or "not known"
    cuda = f"CUDA {plan.cuda} from {plan.cuda_from}, cuDNN {cudnn}" if plan.cuda else "no CUDA"
    platform = "" if plan.platform is DEFAULT_PLATFORM else f", for {plan.platform}"
    return f"{plan.framework.name} {plan.framework.version}{build}, Python {plan.python}, {cuda}{platform}"


def _styled(word: str) -> str:
    return click.style(word, fg=_COLOURS.get(word, "yellow"), bold=True)
