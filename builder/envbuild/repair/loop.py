"""Tries a profile, applies the remedies for what failed, and reverts those that did not help."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from envbuild.checks.climb import Milestone
from envbuild.checks.ladder import foot_of
from envbuild.checks.rehearsal.model import Rehearsal
from envbuild.core.findings import Finding
from envbuild.core.remedies import Remedy

# A failing call is seldom further from the end of its traceback than this.
MOST_PORTED_FRAMES = 3


@dataclass(frozen=True)
class Change:
    # These are applied together.
    remedies: tuple[Remedy, ...]
    why: str
    # The installed file that it ports as a whole, if any.
    ported_file: str = ""

    @property
    def summary(self) -> str:
        first, *others = self.remedies
        return first.profile_line + (f", and {len(others)} more" if others else "")


@dataclass(frozen=True)
class Obstacle:
    finding: Finding
    # Alternatives, best first.
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Attempt:
    milestone: Milestone
    findings: list[Finding]
    obstacles: list[Obstacle] = field(default_factory=list)
    image: str | None = None
    rehearsal: Rehearsal | None = None
    # Whether it ran on a stand-in for its image, so that its result has to be confirmed.
    is_provisional: bool = False

    def has(self, obstacle: Obstacle) -> bool:
        return any(other.finding.identity == obstacle.finding.identity for other in self.obstacles)

    def is_past(self, obstacle: Obstacle, failed: "Attempt") -> bool:
        """Return whether this attempt got past an obstacle that stopped another."""
        # Failures among the imports have no order, so there it is enough that no new one has come.
        has_no_new_failure = self.milestone == failed.milestone and all(map(failed.has, self.obstacles))
        return not self.has(obstacle) and (self.milestone > failed.milestone or has_no_new_failure)


@dataclass
class Round:
    findings: list[Finding]
    applied: list[Change] = field(default_factory=list)
    # The changes that were tried for these findings, and did not help.
    taken_back: list[Change] = field(default_factory=list)


class Workbench(Protocol):
    """Holds the profile, and knows how to try it with some changes."""

    def alters(self, kept: list[Change], change: Change) -> bool: ...

    def lock(self, changes: list[Change]) -> Attempt | None:
        """Return the failed attempt, or None if the profile passes the stack check and locks."""

    def attempt(self, changes: list[Change]) -> Attempt: ...

    def confirm(self, changes: list[Change]) -> Attempt:
        """Make an attempt on the real image, with every check."""

    def search(self, kept: list[Change], obstacle: Obstacle) -> Change | None:
        """Look for a change by experiment, when no known remedy is left."""

    def keep(self) -> None:
        """Record the profile and lock of the last attempt as the best so far."""


@dataclass(frozen=True)
class _Best:
    attempt: Attempt
    changes: list[Change]
    # Whether its profile also holds changes that did not help.
    has_useless_changes: bool = False


@dataclass
class Repair:
    bench: Workbench
    rounds: list[Round] = field(default_factory=list)
    _kept: list[Change] = field(default_factory=list)
    _tried: set[tuple[Remedy, ...]] = field(default_factory=set)
    _best: _Best = field(init=False)
    _rounds_left: float = 0
    # The caller may have recorded rounds of its own, whose changes are not this loop's to undo.
    _first_round: int = 0

    def run(self, most_rounds: int, start: Attempt | None = None) -> Attempt:
        """Return the best attempt. `start` is a failure that was seen elsewhere, and costs no round."""
        self._first_round = len(self.rounds)
        current = start or self.bench.attempt([])
        self._keep(_Best(current, []))
        self.rounds.append(Round(current.findings))
        self._rounds_left = most_rounds - (0 if start else _cost(current))
        while True:
            self._advance(current)
            expected = self._back_to_best()
            if not (expected.is_provisional or self._best.has_useless_changes):
                return expected
            current = self.bench.confirm(self._kept)
            self._keep(_Best(current, list(self._kept)))
            if all(map(expected.has, current.obstacles)):
                return current
            # The real image has shown a failure that the stand-in hid.
            self.rounds.append(Round(current.findings))

    @property
    def is_out_of_rounds(self) -> bool:
        return self._rounds_left <= 0

    def _advance(self, current: Attempt) -> None:
        while current.obstacles and not self.is_out_of_rounds:
            if chosen := self._choose(current):
                current = self._try(current, chosen)
            elif current.milestone < self._best.attempt.milestone:
                current = self._back_to_best()
            elif chosen := self._search(current):
                current = self._try(current, chosen)
            else:
                break

    def _search(self, current: Attempt) -> list[tuple[Obstacle, Change]]:
        for obstacle in current.obstacles:
            if change := self.bench.search(self._kept, obstacle):
                return [(obstacle, change)]
        return []

    def _keep(self, best: _Best) -> None:
        self._best = best
        self.bench.keep()

    def _back_to_best(self) -> Attempt:
        self._kept = list(self._best.changes)
        for past in self.rounds[self._first_round :]:
            past.taken_back += [change for change in past.applied if change not in self._kept]
            past.applied = [change for change in past.applied if change in self._kept]
        return self._best.attempt

    def _choose(self, current: Attempt) -> list[tuple[Obstacle, Change]]:
        """Choose one change for each obstacle. A lock takes seconds and a build minutes, so each must lock first."""
        chosen: list[tuple[Obstacle, Change]] = []
        for obstacle in current.obstacles:
            before = [*self._kept, *(change for _, change in chosen)]
            if change := self._first_locking(obstacle, before, current.milestone):
                chosen.append((obstacle, change))
        return chosen

    def _first_locking(self, obstacle: Obstacle, before: list[Change], reached: Milestone) -> Change | None:
        """Return the first change that locks. If the profile did not lock before, settle for removing the obstacle."""
        partial = []
        for change in self._untried(obstacle, before):
            failure = self.bench.lock([*before, change])
            if failure is None:
                self._tried.add(change.remedies)
                return change
            if reached <= failure.milestone and not failure.has(obstacle):
                partial.append(change)
            else:
                self._tried.add(change.remedies)
                self.rounds[-1].taken_back.append(change)
        self._tried.update(change.remedies for change in partial[:1])
        return next(iter(partial), None)

    def _untried(self, obstacle: Obstacle, before: list[Change]) -> Iterator[Change]:
        fresh = (change for change in obstacle.changes if change.remedies not in self._tried)
        return (change for change in fresh if self.bench.alters(before, change))

    def _try(self, current: Attempt, chosen: list[tuple[Obstacle, Change]]) -> Attempt:
        """Make an attempt with the chosen changes, and return the attempt to continue from."""
        this_round = self.rounds[-1]
        changes = [change for _, change in chosen]
        after = self.bench.attempt([*self._kept, *changes])
        self.rounds.append(Round(after.findings))
        self._rounds_left -= _cost(after)
        # A new package that fails to build is no setback yet, because its build may have a fix too.
        untried = (change for new in after.obstacles for change in self._untried(new, self._kept + changes))
        is_setback = after.milestone < current.milestone and not any(untried)
        useless = [change for obstacle, change in chosen if is_setback or _remains(obstacle, change, after)]
        useful = [change for change in changes if change not in useless]
        this_round.taken_back += useless
        this_round.applied += useful
        self._kept += useful
        # An attempt that fixes one failure and uncovers more behind it still counts as better.
        best = self._best.attempt
        is_back_at_best = bool(best.obstacles) and all(map(after.has, best.obstacles))
        has_fixed_one = len(useless) < len(changes) and not is_back_at_best
        if after.milestone > best.milestone or (after.milestone == best.milestone and has_fixed_one):
            self._keep(_Best(after, list(self._kept), has_useless_changes=bool(useless)))
        return current if is_setback else after


def _remains(obstacle: Obstacle, change: Change, after: Attempt) -> bool:
    """A package may use a removed API in several files, so a port has helped if another file now fails."""
    same = [other.finding for other in after.obstacles if other.finding.identity == obstacle.finding.identity]
    files = [file for finding in same if finding.raised for file, _ in finding.raised.installed_lines]
    return change.ported_file in files[:MOST_PORTED_FRAMES] if change.ported_file else bool(same)


def _cost(attempt: Attempt) -> float:
    """An attempt that ends before its build takes seconds, and so uses up only a part of a round."""
    return 1 if attempt.milestone >= foot_of("build") else 0.25
