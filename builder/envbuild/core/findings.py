"""A finding is one result of a check. A list of findings has a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, get_args

from envbuild.core.causes import Cause
from envbuild.core.remedies import Remedy

Severity = Literal["error", "warning", "info"]
Verdict = Literal["ok", "warning", "fail", "unknown"]


@dataclass(frozen=True)
class Raised:
    """The exception behind a finding. Its message and line are left out, since they vary by package version."""

    exception: str
    # The installed top-level module whose code raised it. Empty for the user's own code.
    module: str
    function: str
    # The installed top-level modules in the traceback, innermost first.
    modules: tuple[str, ...] = field(default=(), compare=False)
    # The installed files in the traceback, relative to site-packages and each with its line, innermost first.
    installed_lines: tuple[tuple[str, int], ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Finding:
    cause: Cause
    severity: Severity
    message: str
    fix: str = ""
    # True if the check could not reach an answer, which makes the verdict `unknown`.
    inconclusive: bool = False
    # True for a warning that would be an error if the catalog data behind it were verified.
    doubtful: bool = False
    # The excerpt of the log that supports the finding.
    evidence: str = ""
    # Alternative remedies, best first. The tuple is empty if no change to the profile can fix the problem.
    remedies: tuple[Remedy, ...] = ()
    # The name of the smoke check that reported the finding.
    check: str = ""
    # The module, attribute or library that the finding is about, and the package that should provide it.
    name: str = ""
    package: str = ""
    # The place in the user's code, relative to /src.
    file: str = ""
    line: int | None = None
    raised: Raised | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        """Return a key that is equal for two findings that describe the same failure."""
        subject = (self.name, self.package, self.file, self.line, self.raised)
        return self.check, self.cause, subject if any(subject) else self.remedies

    @property
    def blocks(self) -> bool:
        """Return whether the finding rules out these versions, so that the planner must look for others."""
        return self.severity == "error" or self.doubtful

    def as_json(self) -> dict[str, object]:
        optional = ("evidence", "check", "name", "package", "file", "line")
        return {
            "cause": self.cause,
            "severity": self.severity,
            "message": self.message,
            "fix": self.fix,
            "remedies": [remedy.as_json() for remedy in self.remedies],
            **{key: getattr(self, key) for key in optional if getattr(self, key)},
        }


def unknown(cause: Cause, message: str, fix: str) -> Finding:
    return Finding(cause, "warning", message, fix, inconclusive=True)


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """Sort findings by importance and drop duplicates. Ties keep their order."""
    order = get_args(Severity)
    unique = dict.fromkeys(findings)
    return sorted(unique, key=lambda finding: (order.index(finding.severity), not finding.inconclusive))


def verdict(findings: Iterable[Finding]) -> Verdict:
    first = next(iter(ranked(findings)), None)
    if first is None or first.severity == "info":
        return "ok"
    if first.severity == "error":
        return "fail"
    return "unknown" if first.inconclusive else "warning"
