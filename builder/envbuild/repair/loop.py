"""Tries a profile, applies the remedies of what failed, and takes back those that did not help."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from envbuild.checks.climb import Milestone
from envbuild.core.findings import Finding
from envbuild.core.remedies import Remedy


@dataclass(frozen=True)
class Change:
    # Applied together.
    remedies: tuple[Remedy, ...]
    why: str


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

    def has(self, obstacle: Obstacle) -> bool:
        return any(own.finding.identity == obstacle.finding.identity for own in self.obstacles)


@dataclass
class Round:
    findings: list[Finding]
    applied: list[Change] = field(default_factory=list)
    # Those that were tried for these findings, and did not help.
    taken_back: list[Change] = field(default_factory=list)


class Workbench(Protocol):
    """Holds the profile, and knows how to try it with some changes."""

    def alters(self, kept: list[Change], change: Change) -> bool: ...

    def lock(self, changes: list[Change]) -> Attempt | None:
        """The failed attempt, or None if the profile passes the check and locks."""

    def attempt(self, changes: list[Change]) -> Attempt: ...

    def keep(self) -> None:
        """The profile and lock of the last attempt are the best so far."""


@dataclass(frozen=True)
class _Best:
    attempt: Attempt
    changes: list[Change]
    # Its profile also holds changes that did not help.
    is_cluttered: bool = False


@dataclass
class Repair:
    bench: Workbench
    rounds: list[Round] = field(default_factory=list)
    _kept: list[Change] = field(default_factory=list)
    _tried: set[tuple[Remedy, ...]] = field(default_factory=set)
    _best: _Best = field(init=False)

    def run(self, most_rounds: int, start: Attempt | None = None) -> Attempt:
        """`start` is a failure that was seen elsewhere, and costs no round. Returns the best attempt."""
        current = start or self.bench.attempt([])
        self._keep(_Best(current, []))
        self.rounds.append(Round(current.findings))
        while current.obstacles and len(self.rounds) < most_rounds + bool(start):
            if chosen := self._choose(current):
                current = self._try(current, chosen)
            elif current.milestone < self._best.attempt.milestone:
                current = self._back_to_best()
            else:
                break
        self._back_to_best()
        if self._best.is_cluttered:
            self._keep(_Best(self.bench.attempt(self._kept), self._kept))
        return self._best.attempt

    def _keep(self, best: _Best) -> None:
        self._best = best
        self.bench.keep()

    def _back_to_best(self) -> Attempt:
        self._kept = list(self._best.changes)
        for each in self.rounds:
            each.taken_back += [change for change in each.applied if change not in self._kept]
            each.applied = [change for change in each.applied if change in self._kept]
        return self._best.attempt

    def _choose(self, current: Attempt) -> list[tuple[Obstacle, Change]]:
        """One change for each obstacle. A lock takes seconds and a build minutes, so each must lock first."""
        chosen: list[tuple[Obstacle, Change]] = []
        for obstacle in current.obstacles:
            before = [*self._kept, *(change for _, change in chosen)]
            if change := self._first_that_locks(obstacle, before, current.milestone):
                chosen.append((obstacle, change))
        return chosen

    def _first_that_locks(
        self, obstacle: Obstacle, before: list[Change], reached: Milestone
    ) -> Change | None:
        """Where none does, and the profile did not lock anyway, the first that at least removes this obstacle."""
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
        """Returns the attempt to go on from."""
        this_round, changes = self.rounds[-1], [change for _, change in chosen]
        after = self.bench.attempt([*self._kept, *changes])
        self.rounds.append(Round(after.findings))
        # A new package that fails to build has not failed yet: what its build lacks may be mended too.
        is_setback = after.milestone < current.milestone and not any(
            any(self._untried(each, [*self._kept, *changes])) for each in after.obstacles
        )
        useless = [change for obstacle, change in chosen if is_setback or after.has(obstacle)]
        this_round.taken_back += useless
        this_round.applied += [change for change in changes if change not in useless]
        self._kept += [change for change in changes if change not in useless]
        # An attempt that uncovers more failures behind one that it has mended is the better one all the same.
        best = self._best.attempt.milestone
        if after.milestone > best or (after.milestone == best and len(useless) < len(changes)):
            self._keep(_Best(after, list(self._kept), is_cluttered=bool(useless)))
        return current if is_setback else after
