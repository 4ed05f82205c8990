"""Finds a remedy by experiment: moves one package back or forward in time until the failure goes away."""

import datetime
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from envbuild.core.remedies import Constrain
from envbuild.core.versions import minor, v
from envbuild.index.client import Release
from envbuild.repair.loop import Attempt, Change, Obstacle
from envbuild.repair.releases import Releases

# Most breaking changes are near the date of the code. A package that fails alike at these ages is not the cause.
_YEARS_BACK = (1, 3)
MOST_TRIALS = 20


class _Outcome(Enum):
    SAME = auto()
    FURTHER = auto()
    # It does not lock or install, or it fails sooner. The release is then too far from its neighbours.
    OTHER = auto()


@dataclass(frozen=True)
class _Candidate:
    """A series of releases, such as 1.2, and the loosest change that selects it."""

    series: str
    date: datetime.date
    change: Change


@dataclass
class Bisection:
    failed: Attempt
    obstacle: Obstacle
    releases: Releases
    try_change: Callable[[Change], Attempt]
    # The packages with another release that was run, and failed in the same way.
    tried: list[str] = field(default_factory=list)
    _attempts: dict[Change, Attempt] = field(default_factory=dict)
    # Changes that remove the failure, and bring another for which a remedy is known.
    _promising: list[Change] = field(default_factory=list)

    def search(self, suspects: dict[str, str]) -> Change | None:
        """Return the loosest bound with which the code gets further. `suspects` has the locked versions."""
        for name, locked in suspects.items():
            earlier, later = self._candidates(name, locked)
            for candidates, probes in ((earlier, _probes_back(earlier)), (later, [len(later) - 1])):
                if len(self._attempts) >= MOST_TRIALS:
                    return next(iter(self._promising), None)
                if found := candidates and self._nearest_further(candidates, probes):
                    why = f"{self._failure} with {name} {locked}, and gets further with {found.series}"
                    return replace(found.change, why=why)
                attempts = filter(None, (self._attempts.get(candidate.change) for candidate in candidates))
                if name not in self.tried and any(attempt.has(self.obstacle) for attempt in attempts):
                    self.tried.append(name)
        return next(iter(self._promising), None)

    @property
    def _failure(self) -> str:
        finding = self.obstacle.finding
        place = f"{finding.file}:{finding.line}" if finding.file else "the code"
        return f"{place} raises {finding.raised.exception}" if finding.raised else f"{place} fails"

    def _nearest_further(self, candidates: Sequence[_Candidate], probes: list[int]) -> _Candidate | None:
        """The candidates run from the nearest to the locked release to the farthest."""
        same = -1
        for probe in probes:
            if self._outcome(candidates[probe]) is _Outcome.SAME:
                same = probe
                continue
            changed = self._first(candidates, same, probe, lambda outcome: outcome is not _Outcome.SAME)
            if self._outcome(candidates[changed]) is _Outcome.FURTHER:
                return candidates[changed]
            if self._outcome(candidates[probe]) is _Outcome.FURTHER:
                return candidates[
                    self._first(candidates, changed, probe, lambda outcome: outcome is _Outcome.FURTHER)
                ]
            change = candidates[changed].change
            attempt = self._attempts[change]
            if attempt.image and any(obstacle.changes for obstacle in attempt.obstacles):
                why = f"{self._failure} with the release that was locked before"
                self._promising.append(replace(change, why=why))
            break
        return None

    def _first(
        self, candidates: Sequence[_Candidate], low: int, high: int, wanted: Callable[[_Outcome], bool]
    ) -> int:
        """Return the first index after `low` whose outcome is wanted. That of `high` is."""
        while high - low > 1:
            middle = (low + high) // 2
            if wanted(self._outcome(candidates[middle])):
                high = middle
            else:
                low = middle
        return high

    def _outcome(self, candidate: _Candidate) -> _Outcome:
        if candidate.change not in self._attempts:
            self._attempts[candidate.change] = self.try_change(candidate.change)
        attempt = self._attempts[candidate.change]
        if attempt.has(self.obstacle):
            return _Outcome.SAME
        return _Outcome.FURTHER if attempt.is_past(self.obstacle, self.failed) else _Outcome.OTHER

    def _candidates(self, name: str, locked: str) -> tuple[list[_Candidate], list[_Candidate]]:
        """Return the earlier and the later series, each starting with the nearest."""
        last: dict[str, Release] = {
            minor(release.version): release for release in self.releases.installable(name)
        }
        dates = {series: release.day for series, release in last.items() if release.day}
        here = minor(locked)
        earlier = [series for series in reversed(dates) if v(series) < v(here)]
        later = [series for series in dates if v(series) > v(here)]
        why = f"another release of {name} may get past the failure"

        def back() -> Iterator[_Candidate]:
            for series, above in zip(earlier, [here, *earlier], strict=False):
                yield _Candidate(series, dates[series], Change((Constrain(f"{name}<{above}"),), why))

        def forward() -> Iterator[_Candidate]:
            for series in later:
                change = self.releases.in_reach(Change((Constrain(f"{name}>={series}"),), why))[0]
                yield _Candidate(series, dates[series], change)

        return list(back()), list(forward())


def _probes_back(earlier: Sequence[_Candidate]) -> list[int]:
    """Return the indices of the series that were current some years before the nearest one ended."""

    def index_at(years: int) -> int:
        date = earlier[0].date - datetime.timedelta(days=365 * years)
        return next(
            (index for index, candidate in enumerate(earlier) if candidate.date <= date), len(earlier) - 1
        )

    return list(dict.fromkeys(map(index_at, _YEARS_BACK))) if earlier else []
