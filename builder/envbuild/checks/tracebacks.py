"""Finds the cause, the remedies and the source line of a failure in its log."""

import io
import re
from dataclasses import replace

from envbuild.core.findings import Finding, Raised
from envbuild.explain.frames import frames_in
from envbuild.explain.report import explain
from envbuild.explain.situation import KnownFacts

_SOURCE = "/src/"
_EXCEPTION = re.compile(r"^([A-Za-z_][\w.]*(?:Error|Exception|Exit)\w*)\b", re.MULTILINE)


def explained(finding: Finding, log: str, facts: KnownFacts, accepts_guess: bool = False) -> Finding:
    """Add the cause that `explain` finds in the log, and the file and line from the log's last traceback.

    If `accepts_guess` is true, also accept an uncertain cause that has a remedy to test, or names what is missing.
    """
    causes = explain(io.BytesIO(log.encode(errors="replace")), facts).findings
    errors = [cause for cause in causes if cause.severity == "error"]
    guesses = [
        cause
        for cause in causes
        if accepts_guess and (cause.remedies or cause.name or cause.cause == "not-environment")
    ]
    for cause in (errors or guesses)[:1]:
        finding = replace(finding, cause=cause.cause, name=cause.name, package=cause.package)
        finding = replace(finding, fix=f"{cause.message} {cause.fix}".strip(), remedies=cause.remedies)
    if frames := frames_in(log):
        exception = _EXCEPTION.search(log.rpartition("Traceback (most recent call last)")[2])
        installed = [frame for frame in reversed(frames) if frame.package]
        raised = Raised(
            exception[1] if exception else "",
            frames[-1].package,
            frames[-1].function,
            tuple(dict.fromkeys(frame.package for frame in installed)),
            tuple((frame.installed_path, frame.line) for frame in installed if frame.line),
        )
        finding = replace(finding, raised=raised)
    for frame in [frame for frame in frames if frame.path.startswith(_SOURCE)][-1:]:
        finding = replace(finding, file=frame.path.removeprefix(_SOURCE), line=frame.line)
    return finding
