"""Tries changes to a profile on the real ladder, while the user's files stay as they are."""

from dataclasses import dataclass, replace

from envbuild.checks.climb import Climb, ClimbOptions, Milestone
from envbuild.checks.facts import facts_for_repair
from envbuild.checks.ladder import ascend, foot_of, has_passed, milestone_of
from envbuild.checks.rehearsal.model import RehearsalOptions
from envbuild.core.errors import EnvbuildError, InputError
from envbuild.core.findings import Finding
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy
from envbuild.environment.project import Project
from envbuild.environment.trial import Trial
from envbuild.index.client import Index
from envbuild.profile.edit import ProfileEditor
from envbuild.repair import obstacles
from envbuild.repair.loop import Attempt, Change, Obstacle
from envbuild.repair.releases import Releases


@dataclass(frozen=True)
class RepairOptions:
    most_rounds: int
    dry_run: bool = False
    # The listed packages that may be left out if they cannot be installed.
    dispensable: frozenset[str] = frozenset()
    # Whether to fix the lock's known faults before a build has shown them.
    fixes_known_faults: bool = False
    # None leaves the rehearsal out.
    rehearsal: RehearsalOptions | None = None


def releases_for(project: Project, tools: Tools) -> Releases | None:
    """Return None if no stack can be planned, which is then the failure to repair."""
    try:
        return Releases(Index(tools.settings), project.loaded.profile, project.plan)
    except InputError:
        return None


class LadderWorkbench:
    """The repair loop's `Workbench`. `best` is the trial to save."""

    def __init__(self, original: Trial, options: RepairOptions, tools: Tools) -> None:
        self._original = original
        self._profile = original.project().loaded.profile
        self._options = options
        self._tools = tools
        self._climb_options = ClimbOptions(
            lock_policy=LockPolicy(complete=True), seeks_remedies=True, rehearsal=options.rehearsal
        )
        self._rounds_left = options.most_rounds
        self._fixes_known_faults = options.fixes_known_faults
        self._offered_faults: set[Finding] = set()
        self.best = self._last_attempted = original
        # The profile and lock of each list of changes that could be locked.
        self._locked: dict[tuple[Change, ...], Trial] = {(): original}

    def alters(self, kept: list[Change], change: Change) -> bool:
        return self._edited(kept) != self._edited([*kept, change])

    def lock(self, changes: list[Change]) -> Attempt | None:
        outcome = self._lock(changes, self._trial(changes))
        return outcome if isinstance(outcome, Attempt) else None

    def attempt(self, changes: list[Change]) -> Attempt:
        if changes:
            latest = changes[-1].remedies[0].profile_line
            self._tools.progress.step(f"Trying again; change {len(changes)} is {latest}")
        self._rounds_left -= 1
        self._last_attempted = self._trial(changes)
        climb = self._lock(changes, self._last_attempted)
        if isinstance(climb, Attempt):
            return climb
        if faults := self._untried_faults(changes, climb):
            return Attempt(foot_of("known faults"), [fault.finding for fault in faults], faults)
        # After the first build, a change is judged by the next build alone.
        self._fixes_known_faults = False
        try:
            ascend(climb)
        except EnvbuildError as error:
            if climb.origin:
                raise
            return self._failed(foot_of("build"), error, climb.project)
        to_fix = obstacles.of_findings(climb.findings, releases_for(climb.project, self._tools))
        return Attempt(milestone_of(climb), climb.findings, to_fix, climb.environment.tag, climb.rehearsal)

    def keep(self) -> None:
        self.best = self._last_attempted

    def _untried_faults(self, changes: list[Change], climb: Climb) -> list[Obstacle]:
        """Return the lock's known faults that have not been offered yet. Skip one if its fix does not lock."""
        if not self._fixes_known_faults or self._rounds_left < 1:
            return []
        fresh = [finding for finding in climb.results["known faults"] if finding not in self._offered_faults]
        self._offered_faults.update(fresh)
        faults: list[Obstacle] = []
        for obstacle in map(obstacles.of_finding, fresh):
            before = [*changes, *(earlier.changes[0] for earlier in faults)]
            if self.alters(before, obstacle.changes[0]) and not self.lock([*before, obstacle.changes[0]]):
                faults.append(obstacle)
        return faults

    def _trial(self, changes: list[Change]) -> Trial:
        # Start from the lock of the earlier changes, so that a change that was undone leaves no version behind.
        prefixes = (tuple(changes[:end]) for end in range(len(changes), -1, -1))
        known = next(prefix for prefix in prefixes if prefix in self._locked)
        return self._locked[known].edited(self._edited(changes))

    def _lock(self, changes: list[Change], trial: Trial) -> Attempt | Climb:
        """Climb as far as is possible without a build. Return the failed attempt, or else the climb."""
        climb = Climb(trial.project(), self._climb_options, self._tools)
        try:
            ascend(climb, last="known faults")
        except EnvbuildError as error:
            if changes and isinstance(error, InputError) and not error.packages:
                return Attempt(foot_of("stack"), [Finding("build-failed", "error", error.message, error.fix)])
            return self._failed(foot_of("lock"), error, climb.project)
        if not has_passed(milestone_of(climb), "lock"):
            # Several errors about one stack have the same fix, so only the first becomes an obstacle.
            return Attempt(milestone_of(climb), climb.findings, obstacles.of_findings(climb.findings)[:1])
        if unreachable := obstacles.of_unreachable_index(climb.environment.lock, climb.environment.target):
            return Attempt(foot_of("lock"), [unreachable.finding], [unreachable])
        self._locked[tuple(changes)] = trial
        return climb

    def _failed(self, milestone: Milestone, error: EnvbuildError, project: Project) -> Attempt:
        profile = project.loaded.profile
        facts = facts_for_repair(profile, project.read_own_lock(), project.target, self._tools.settings)
        if not has_passed(milestone, "lock"):
            # The project's lock is then an earlier one.
            facts = replace(facts, installed={})
        releases = releases_for(project, self._tools)
        obstacle = obstacles.of_error(error, profile, facts, self._options.dispensable, releases)
        if obstacle is None:
            raise error
        return Attempt(milestone, [obstacle.finding], [obstacle])

    def _edited(self, changes: list[Change]) -> str:
        editor = ProfileEditor(self._original.text, self._profile)
        for change in changes:
            for remedy in change.remedies:
                remedy.apply(editor, change.why)
        return editor.text
