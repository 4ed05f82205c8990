"""The ordered list of checks (the ladder) that `build`, `fix` and `revive` run. Each check is a rung.

To add a check, write a module with a function from a `Climb` to findings, and give it a row in `LADDER`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from envbuild.checks import image, imports, known_faults, lock, scan, smoke, stack
from envbuild.checks.audit import image as audit
from envbuild.checks.climb import Climb, Milestone
from envbuild.checks.rehearsal import run as rehearsal
from envbuild.core.findings import Finding, verdict


@dataclass(frozen=True)
class Rung:
    name: str
    check: Callable[[Climb], list[Finding]]
    # Whether a failure here ends the climb, because the later rungs cannot pass without it.
    is_prerequisite: bool = False


LADDER = (
    Rung("stack", stack.check, is_prerequisite=True),
    Rung("lock", lock.check, is_prerequisite=True),
    Rung("known faults", known_faults.check),
    Rung("build", image.check, is_prerequisite=True),
    # Imports fail more often than the audit does, and cost less to try.
    Rung("imports", imports.check, is_prerequisite=True),
    Rung("scan", scan.check),
    Rung("audit", audit.check),
    Rung("smoke", smoke.check),
    Rung("rehearsal", rehearsal.check),
)
TOP = Milestone(len(LADDER))


def foot_of(name: str) -> Milestone:
    """Return the milestone of a climb that has passed every rung below the named one."""
    return Milestone([rung.name for rung in LADDER].index(name))


def has_passed(milestone: Milestone, name: str) -> bool:
    return milestone.height > foot_of(name).height


def ascend(climb: Climb, last: str = LADDER[-1].name) -> None:
    """Try the rungs that the climb has not tried yet, up to and including `last`."""
    for rung in LADDER[: foot_of(last).height + 1]:
        if rung.name not in climb.results:
            climb.results[rung.name] = rung.check(climb)
        if rung.is_prerequisite and verdict(climb.results[rung.name]) == "fail":
            return


def milestone_of(climb: Climb) -> Milestone:
    """Return the first rung that failed or was not completed, with the progress within it."""
    for height, rung in enumerate(LADDER):
        is_partial = rung.name not in climb.results or rung.name in climb.positions
        if is_partial or verdict(climb.results[rung.name]) == "fail":
            return Milestone(height, climb.positions.get(rung.name, ()))
    return TOP
