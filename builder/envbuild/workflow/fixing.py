"""`fix` and `revive`: the repair loop on a real profile, lock and engine."""

import contextlib
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from envbuild.errors import EnvbuildError, InputError
from envbuild.explain.report import explain
from envbuild.findings import Finding, verdict
from envbuild.index.client import Index
from envbuild.profile.edit import ProfileEditor
from envbuild.profile.load import DEFAULT_NAME
from envbuild.repair import obstacles
from envbuild.repair.foresight import foreseen
from envbuild.repair.loop import Attempt, Change, Obstacle, Repair, Round, Stage
from envbuild.repair.releases import Releases
from envbuild.workflow import pipeline, verifying
from envbuild.workflow.knowledge import given_for
from envbuild.workflow.locking import Locked, LockPolicy, locked
from envbuild.workflow.project import Project
from envbuild.workflow.tools import Tools
from envbuild.workflow.trial import EditedMeanwhileError, Trial


@dataclass(frozen=True)
class FixOptions:
    most_rounds: int
    dry_run: bool = False
    # The listed packages that may be left out if they cannot be had.
    dispensable: frozenset[str] = frozenset()
    # Whether what the catalog knows against the lock is mended before a build has shown it to fail.
    foresees: bool = False


@dataclass(frozen=True)
class Fixed:
    path: Path | None
    findings: list[Finding]
    image: str | None = None
    entry: str | None = None
    rounds: list[Round] = field(default_factory=list)
    # Whether the entry's imports loaded in that image; with no entry, whether the image passed.
    succeeded: bool = False
    # The image's .sif, where the engine is Apptainer.
    file: Path | None = None
    # The command line that starts the profile's command in that image.
    run_command: str | None = None


def fix(project: Project, log: IO[bytes] | None, options: FixOptions, tools: Tools) -> Fixed:
    original = Trial.of(project)
    project = original.project()
    loaded = project.loaded
    bench = _Workbench(original, options, tools)
    repair, start = Repair(bench), _from_log(log, project, tools) if log else None
    if start and (options.dry_run or not any(each.changes for each in start.obstacles)):
        return Fixed(loaded.path, start.findings, None, loaded.profile.smoke.entry, [Round(start.findings)])
    try:
        best = repair.run(1 if options.dry_run else options.most_rounds, start)
    except BaseException:
        # What has been tested is worth keeping, also after Ctrl-C or a lost network.
        with contextlib.suppress(EditedMeanwhileError):
            if not options.dry_run:
                bench.best.save()
        raise
    if not options.dry_run:
        _save(bench.best, repair.rounds)
    findings = [*best.findings, *_history(repair.rounds, best, options)]
    if start and best is not start:
        message = "The failure in the log was not reproduced, so only running the code again shows that it is mended."
        findings.append(Finding("not-verified", "warning", message))
    entry = loaded.profile.smoke.entry
    succeeded = best.stage > (Stage.IMPORTS if entry else Stage.VERIFY)
    file = _kept_file(best.image, project, tools) if best.image and not options.dry_run else None
    run = _run_command(project) if loaded.profile.command and not options.dry_run else None
    return Fixed(loaded.path, findings, best.image, entry, repair.rounds, succeeded, file, run)


def _run_command(project: Project) -> str:
    profile = [] if project.loaded.path == Path(DEFAULT_NAME) else [str(project.loaded.path)]
    return shlex.join(["envbuild", "run", *profile, *project.variant.flags])


def _save(trial: Trial, rounds: list[Round]) -> None:
    try:
        trial.save()
    except EditedMeanwhileError as error:
        changes = (change for repair_round in rounds for change in repair_round.applied)
        error.remedies = tuple(remedy for change in changes for remedy in change.remedies)
        if error.remedies:
            lines = "; ".join(remedy.profile_line for remedy in error.remedies)
            error.fix = f"Run `envbuild fix` again, or make its changes yourself: {lines}"
        raise


def _kept_file(image: str, project: Project, tools: Tools) -> Path | None:
    """Only the best attempt is packed. If a worse one came after it, its folder is gone and is built again."""
    if not tools.engine.images.keeps_files:
        return None
    if tools.engine.images.find(image):
        return tools.engine.images.keep(image, tools.progress)
    best = Project.named(str(project.loaded.path), project.variant)
    return pipeline.build(best, pipeline.BuildOptions(verify=False), tools).file


def _from_log(log: IO[bytes], project: Project, tools: Tools) -> Attempt:
    given = given_for(project.loaded.profile, project.own_lock, project.target, tools.settings)
    findings = explain(log, given).findings
    # A log's later errors mostly follow from its first.
    return Attempt(Stage.BUILD, findings, obstacles.of_findings(findings, _releases(project, tools))[:1])


def _releases(project: Project, tools: Tools) -> Releases | None:
    try:
        return Releases(Index(tools.settings), project.loaded.profile, project.plan)
    except InputError:
        # No stack can be planned, and that is the failure at hand.
        return None


def _history(rounds: list[Round], best: Attempt, options: FixOptions) -> list[Finding]:
    if not best.obstacles or options.dry_run:
        return []
    tried = [
        remedy.profile_line for each in rounds for change in each.taken_back for remedy in change.remedies
    ]
    message = f"Tried and taken back: {'; '.join(tried)}." if tried else "No further remedy is known."
    if len(rounds) >= options.most_rounds:
        message = f"Stopped after {len(rounds)} rounds. {message if tried else ''}".strip()
    return [
        Finding(
            "not-fixed",
            "info",
            message,
            "The profile is the best that was found. Edit it, and run `envbuild fix`.",
        )
    ]


class _Workbench:
    """Tries changes to a profile in memory. `best` is the trial to save."""

    def __init__(self, original: Trial, options: FixOptions, tools: Tools) -> None:
        self._original = original
        self._project = original.project()
        self._options = options
        self._tools = tools
        self._rounds_left = options.most_rounds
        self._foresees = options.foresees
        self._foreseen: set[Obstacle] = set()
        self.best = self._last_attempted = original
        # For each list of changes that has locked, the profile and its lock.
        self._locked: dict[tuple[Change, ...], Trial] = {(): original}

    def alters(self, kept: list[Change], change: Change) -> bool:
        return self._edited(kept) != self._edited([*kept, change])

    def lock(self, changes: list[Change]) -> Attempt | None:
        outcome = self._lock(changes, self._trial(changes))
        return outcome if isinstance(outcome, Attempt) else None

    def attempt(self, changes: list[Change]) -> Attempt:
        for change in changes[-1:]:
            self._tools.progress.step(
                f"Trying again; change {len(changes)} is {change.remedies[0].profile_line}"
            )
        self._rounds_left -= 1
        self._last_attempted = self._trial(changes)
        outcome = self._lock(changes, self._last_attempted)
        if isinstance(outcome, Attempt):
            return outcome
        project, current = outcome
        if ahead := self._ahead(changes, current):
            return Attempt(Stage.LOCK, [each.finding for each in ahead], ahead, is_foreseen=True)
        # From here on a change is judged by the next build, with nothing in between.
        self._foresees = False
        try:
            built = pipeline.build(project, pipeline.BuildOptions(verify=False, keep=False), self._tools)
        except EnvbuildError as error:
            return self._failed(Stage.BUILD, error, project)
        given = given_for(current.profile, current.lock, project.target, self._tools.settings)
        findings, releases = (
            verifying.imports_of(current, given, self._tools),
            _releases(project, self._tools),
        )
        if verdict(findings) == "fail":
            return Attempt(Stage.IMPORTS, findings, obstacles.of_findings(findings, releases), built.tag)
        findings = pipeline.build(project, pipeline.BuildOptions(keep=False), self._tools).findings
        left = obstacles.of_findings(findings, releases)
        return Attempt(Stage.VERIFY if left else Stage.DONE, findings, left, built.tag)

    def keep(self) -> None:
        self.best = self._last_attempted

    def _ahead(self, changes: list[Change], current: Locked) -> list[Obstacle]:
        """Each is offered once, and only if its change locks, so that a build is sure to follow."""
        if not self._foresees or self._rounds_left < 1:
            return []
        fresh = [each for each in foreseen(current.lock, current.profile) if each not in self._foreseen]
        self._foreseen.update(fresh)
        found: list[Obstacle] = []
        for obstacle in fresh:
            made = [*changes, *(each.changes[0] for each in found)]
            if self.alters(made, obstacle.changes[0]) and not self.lock([*made, obstacle.changes[0]]):
                found.append(obstacle)
        return found

    def _trial(self, changes: list[Change]) -> Trial:
        # From the lock of the changes before, since a change that was taken back must leave no version behind.
        known = next(
            tuple(changes[:end])
            for end in range(len(changes), -1, -1)
            if tuple(changes[:end]) in self._locked
        )
        return self._locked[known].edited(self._edited(changes))

    def _lock(self, changes: list[Change], trial: Trial) -> Attempt | tuple[Project, Locked]:
        project = trial.project()
        try:
            findings = pipeline.check(project, pipeline.BuildOptions())
            if verdict(findings) == "fail":
                return Attempt(Stage.CHECK, findings, obstacles.of_findings(findings))
            current = locked(project, self._tools, LockPolicy(complete=True, announces=False))
        except EnvbuildError as error:
            if changes and isinstance(error, InputError) and not error.packages:
                return Attempt(Stage.CHECK, [Finding("build-failed", "error", error.message, error.fix)])
            return self._failed(Stage.LOCK, error, project)
        if unreachable := obstacles.of_unreachable_index(current.lock, project.target):
            return Attempt(Stage.LOCK, [unreachable.finding], [unreachable])
        self._locked[tuple(changes)] = trial
        # A project remembers the lock that it read, and would resolve it again.
        return replace(project), current

    def _failed(self, stage: Stage, error: EnvbuildError, project: Project) -> Attempt:
        profile = project.loaded.profile
        given = given_for(profile, project.read_own_lock(), project.target, self._tools.settings)
        # After a failed resolution, the project's lock is an earlier one.
        given = given if stage > Stage.LOCK else replace(given, installed={})
        obstacle = obstacles.of_error(
            error, profile, given, self._options.dispensable, _releases(project, self._tools)
        )
        if obstacle is None:
            raise error
        return Attempt(stage, [obstacle.finding], [obstacle])

    def _edited(self, changes: list[Change]) -> str:
        editor = ProfileEditor(self._original.text, self._project.loaded.profile)
        for change in changes:
            for remedy in change.remedies:
                remedy.apply(editor, change.why)
        return editor.text
