"""Tries changes to a profile on the real ladder, while the user's files stay as they are."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from envbuild.checks.climb import Climb, ClimbOptions, Milestone
from envbuild.checks.facts import facts_for_repair
from envbuild.checks.ladder import LADDER, ascend, foot_of, has_passed, milestone_of
from envbuild.checks.rehearsal.model import RehearsalOptions
from envbuild.core.errors import EnvbuildError, InputError
from envbuild.core.findings import Finding, verdict
from envbuild.core.remedies import latest_diff
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy
from envbuild.environment.model import Environment
from envbuild.environment.project import Project
from envbuild.environment.trial import Trial
from envbuild.host import Host
from envbuild.images.trial_layer import layer_over
from envbuild.index.client import Index
from envbuild.port.schema import rules_for
from envbuild.profile.edit import ProfileEditor
from envbuild.profile.values import requirement_name
from envbuild.repair import obstacles
from envbuild.repair.bisection import Bisection
from envbuild.repair.loop import Attempt, Change, Obstacle
from envbuild.repair.old_pins import fewest_to_upgrade
from envbuild.repair.package_porting import package_port
from envbuild.repair.porting import port_for, unported, versions_in, with_port
from envbuild.repair.pruning import DropPackages, pruned
from envbuild.repair.releases import Releases
from envbuild.repair.suspects import suspects_for


@dataclass(frozen=True)
class RepairOptions:
    most_rounds: int
    dry_run: bool = False
    # The listed packages that may be left out if they cannot be installed.
    dispensable: frozenset[str] = frozenset()
    # Whether to fix the lock's known faults before a build has shown them.
    fixes_known_faults: bool = False
    # Whether the framework is newer than the code's own, so that lines which may never run are ported too.
    has_moved: bool = False
    # The machine to move the profile to first.
    host: Host | None = None
    # None leaves the rehearsal out.
    rehearsal: RehearsalOptions | None = None


@dataclass(frozen=True)
class _Tried:
    trial: Trial
    attempt: Attempt
    # None if the trial did not lock.
    climb: Climb | None = None


def releases_for(project: Project, tools: Tools) -> Releases | None:
    """Return None if no stack can be planned, which is then the failure to repair."""
    try:
        return Releases(Index(tools.settings), project.loaded.profile, project.plan)
    except InputError:
        return None


class LadderWorkbench:
    """The repair loop's `Workbench`. `best` is the trial to save."""

    def __init__(self, original: Trial, options: RepairOptions, tools: Tools) -> None:
        self.best = original
        # The packages whose other releases were tried for a failure, to no avail.
        self.cleared: dict[tuple[object, ...], list[str]] = {}
        self._original = original
        self._profile = original.project().loaded.profile
        self._options = options
        self._tools = tools
        self._fixes_known_faults = options.fixes_known_faults and options.most_rounds > 1
        self._ports_before_building = options.has_moved and options.most_rounds > 1
        self._offered_faults: set[Finding] = set()
        # The profile and lock of each list of changes that could be locked.
        self._locked: dict[tuple[Change, ...], Trial] = {(): original}
        self._last: _Tried | None = None
        # Trials by the remedies in them, since a bisection's result comes back with another comment.
        self._tried: dict[tuple[object, ...], _Tried] = {}
        # The last image that was really built, on which trials are laid, and what failed in the best attempt.
        self._built: Environment | None = None
        self._failed_rungs: set[str] = set()

    def alters(self, kept: list[Change], change: Change) -> bool:
        return self._edited(kept) != self._edited([*kept, change])

    def lock(self, changes: list[Change]) -> Attempt | None:
        outcome = self._lock(changes, self._trial(changes))
        return outcome if isinstance(outcome, Attempt) else None

    def attempt(self, changes: list[Change]) -> Attempt:
        earlier = self._tried.get(_key(changes))
        trial = self._trial(changes)
        if earlier:
            self._last = replace(earlier, trial=earlier.trial.edited(*self._edited(changes)))
        else:
            if changes:
                self._tools.progress.step(f"Trying again with {changes[-1].summary}")
            self._last = self._tried[_key(changes)] = self._try(changes, trial, may_lay_over=True)
        return self._last.attempt

    def confirm(self, changes: list[Change]) -> Attempt:
        self._tools.progress.step("Confirming the result on the real image")
        self._last = self._tried[_key(changes)] = self._try(changes, self._trial(changes), may_lay_over=False)
        return self._last.attempt

    def keep(self) -> None:
        if self._last:
            self.best = self._last.trial
            results = self._last.climb.results if self._last.climb else {}
            self._failed_rungs = {name for name, findings in results.items() if verdict(findings) == "fail"}

    def search(self, kept: list[Change], obstacle: Obstacle) -> Change | None:
        tried = self._tried.get(_key(kept))
        releases = tried and tried.climb and releases_for(tried.climb.project, self._tools)
        identity = obstacle.finding.identity
        if not (tried and tried.climb and releases) or identity in self.cleared:
            return None
        if change := self._search_old_pins(kept, obstacle, tried.attempt, releases):
            return change
        environment = tried.climb.environment
        facts = tried.climb.facts(environment.target)
        bisection = Bisection(tried.attempt, obstacle, releases, lambda change: self.attempt([*kept, change]))
        change = bisection.search(
            suspects_for(obstacle.finding, environment.lock, environment.profile, facts)
        )
        self.cleared[identity] = bisection.tried
        return change

    def _search_old_pins(
        self, kept: list[Change], obstacle: Obstacle, failed: Attempt, releases: Releases
    ) -> Change | None:
        """After a move, suspect the pins. Those of the packages that the code imports stay, where they are known."""
        if not (self._options.has_moved and obstacle.finding.raised and obstacle.finding.raised.module):
            return None
        unused = self._options.dispensable
        pins = {name: pin for name, pin in releases.outdated_pins().items() if name in unused or not unused}

        def helps(change: Change) -> bool:
            return self.attempt([*kept, change]).is_past(obstacle, failed)

        return fewest_to_upgrade(pins, helps)

    def _try(self, changes: list[Change], trial: Trial, may_lay_over: bool) -> _Tried:
        climb = self._lock(changes, trial)
        if isinstance(climb, Attempt):
            return _Tried(trial, self._with_pruning(changes, climb))
        if faults := self._untried_faults(changes, climb) or self._untried_port(climb):
            return _Tried(
                trial, Attempt(foot_of("known faults"), [fault.finding for fault in faults], faults)
            )
        # After the first build, a change is judged by the next build alone.
        self._fixes_known_faults = False
        with tempfile.TemporaryDirectory(
            prefix="envbuild-trial-", dir=self._tools.settings.scratch_dir
        ) as folder:
            if may_lay_over:
                self._lay_over(climb, Path(folder).resolve())
            try:
                ascend(climb)
            except EnvbuildError as error:
                if climb.origin:
                    raise
                failed = self._failed(foot_of("build"), error, climb.project, changes)
                # An extension that does not compile may need its code ported.
                if failed.obstacles and climb.environment.lock.extensions:
                    port = port_for(climb.environment, self._tools)
                    failed = replace(failed, obstacles=with_port(failed.obstacles, port))
                return _Tried(trial, self._with_pruning(changes, failed))
        if climb.layer is None:
            self._built = climb.environment
        to_fix = obstacles.of_findings(climb.findings, releases_for(climb.project, self._tools))
        findings = climb.findings
        if to_fix or self._options.has_moved:
            port = port_for(climb.environment, self._tools)
            to_fix = with_port([self._with_package_port(obstacle, climb) for obstacle in to_fix], port)
            findings = findings + port.advice
        image = (self._built or climb.environment).tag
        attempt = Attempt(milestone_of(climb), findings, to_fix, image, climb.rehearsal, bool(climb.layer))
        return _Tried(trial, attempt, climb)

    def _untried_port(self, climb: Climb) -> list[Obstacle]:
        """After a move to a newer framework, offer the port once before the first build."""
        if not self._ports_before_building:
            return []
        self._ports_before_building = False
        return unported(port_for(climb.environment, self._tools))

    def _with_package_port(self, obstacle: Obstacle, climb: Climb) -> Obstacle:
        environment = climb.environment
        rules = rules_for(versions_in(environment))
        change = package_port(obstacle.finding, climb.facts(environment.target), rules)
        return replace(obstacle, changes=(*obstacle.changes, change)) if change else obstacle

    def _lay_over(self, climb: Climb, folder: Path) -> None:
        """Spare the trial its build if possible, and with that the checks which only `confirm` needs to repeat."""
        # The audit reads the image's own files, and would not see a layer.
        if self._built is None or "audit" in self._failed_rungs or not self._tools.engine.is_local:
            return
        if self._tools.engine.images.find(self._built.tag):
            climb.layer = layer_over(self._built, climb.environment, folder, self._tools.settings)
        if climb.layer:
            climb.origin = "local"
            names = [rung.name for rung in LADDER]
            first_failure = min(map(names.index, self._failed_rungs), default=0)
            spared = {"build", *names[:first_failure], *({"audit", "smoke"} - self._failed_rungs)}
            climb.results |= {name: [] for name in names if name in spared and name not in climb.results}

    def _with_pruning(self, changes: list[Change], failed: Attempt) -> Attempt:
        """Offer first to drop all the packages that the code does not use, if there are many."""
        listed = self._trial(changes).project().loaded.profile.packages if failed.obstacles else []

        def locked_with(change: Change) -> list[str]:
            climb = self._lock([*changes, change], self._trial([*changes, change]))
            return [] if isinstance(climb, Attempt) else list(climb.environment.lock.versions)

        if failed.milestone < foot_of("lock") or any(
            isinstance(r, DropPackages) for c in changes for r in c.remedies
        ):
            return failed
        cuts = pruned(self._options.dispensable.intersection(map(requirement_name, listed)), locked_with)
        return replace(
            failed, obstacles=[replace(first, changes=(*cuts, *first.changes)) for first in failed.obstacles]
        )

    def _untried_faults(self, changes: list[Change], climb: Climb) -> list[Obstacle]:
        """Return the lock's known faults that have not been offered yet. Skip one if its fix does not lock."""
        if not self._fixes_known_faults:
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
        return self._locked[known].edited(*self._edited(changes))

    def _lock(self, changes: list[Change], trial: Trial) -> Attempt | Climb:
        """Climb as far as is possible without a build. Return the failed attempt, or else the climb."""
        options = ClimbOptions(
            lock_policy=LockPolicy(complete=True), seeks_remedies=True, rehearsal=self._options.rehearsal
        )
        climb = Climb(trial.project(), options, self._tools)
        try:
            ascend(climb, last="known faults")
        except EnvbuildError as error:
            if changes and isinstance(error, InputError) and not error.packages:
                return Attempt(foot_of("stack"), [Finding("build-failed", "error", error.message, error.fix)])
            return self._failed(foot_of("lock"), error, climb.project, changes)
        if not has_passed(milestone_of(climb), "lock"):
            # Several errors about one stack have the same fix, so only the first becomes an obstacle.
            return Attempt(milestone_of(climb), climb.findings, obstacles.of_findings(climb.findings)[:1])
        if unreachable := obstacles.of_unreachable_index(climb.environment.lock, climb.environment.target):
            return Attempt(foot_of("lock"), [unreachable.finding], [unreachable])
        self._locked[tuple(changes)] = trial
        return climb

    def _failed(
        self, milestone: Milestone, error: EnvbuildError, project: Project, changes: list[Change]
    ) -> Attempt:
        profile = project.loaded.profile
        facts = facts_for_repair(profile, project.read_own_lock(), project.target, self._tools.settings)
        if not has_passed(milestone, "lock"):
            # The project's lock is then an earlier one.
            facts = replace(facts, installed={})
        releases = releases_for(project, self._tools)
        obstacle = obstacles.of_error(error, profile, facts, self._options.dispensable, releases)
        if obstacle:
            return Attempt(milestone, [obstacle.finding], [obstacle])
        # A step that one of our own changes broke, such as a patch, is a trial that failed.
        if changes and self._built and error.tool_output and not obstacles.is_machine_fault(error, facts):
            return Attempt(milestone, [Finding("build-failed", "error", error.message, error.fix)])
        raise error

    def _edited(self, changes: list[Change]) -> tuple[str, bytes | None]:
        editor = ProfileEditor(self._original.text, self._profile)
        for change in changes:
            for remedy in change.remedies:
                remedy.apply(editor, change.why)
        return editor.text, latest_diff(remedy for change in changes for remedy in change.remedies)


def _key(changes: list[Change]) -> tuple[object, ...]:
    return tuple(change.remedies for change in changes)
