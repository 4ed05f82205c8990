"""Runs the repair loop on a real profile, lock and engine, for `fix` and `revive`."""

import contextlib
import os
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO

from envbuild import catalog
from envbuild.checks.facts import facts_for_repair
from envbuild.checks.ladder import foot_of, has_passed
from envbuild.checks.rehearsal.model import Rehearsal
from envbuild.commands.move import moved_to
from envbuild.core.findings import Finding
from envbuild.engine.tools import Tools
from envbuild.environment.locking import environment_of
from envbuild.environment.project import Project
from envbuild.environment.trial import EditedMeanwhileError, Trial
from envbuild.explain.report import explain
from envbuild.images.obtain import ensure_image
from envbuild.profile.edit import ProfileEditor
from envbuild.profile.load import DEFAULT_NAME
from envbuild.profile.schema import Profile
from envbuild.profile.secrets import secrets_in
from envbuild.repair import obstacles
from envbuild.repair.loop import Attempt, Repair, Round
from envbuild.repair.workbench import LadderWorkbench, RepairOptions, releases_for
from envbuild.workspace.mounts import mounts_for, parse_mount


@dataclass(frozen=True)
class FixResult:
    path: Path | None
    findings: list[Finding]
    image: str | None = None
    entry: str | None = None
    rounds: list[Round] = field(default_factory=list)
    # Whether the entry script's imports loaded. Without an entry script, whether the image passed.
    succeeded: bool = False
    # The image's .sif, if the engine is Apptainer.
    file: Path | None = None
    # The command line that starts the profile's command in that image.
    run_command: str | None = None
    rehearsal: Rehearsal | None = None


@dataclass(frozen=True)
class Training:
    """The command and the mounts from the command line, which are kept in the profile."""

    command: tuple[str, ...] = ()
    # As typed: HOST:CONTAINER[:ro].
    mounts: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """Refuse a command that holds a secret before it is written anywhere."""
        for _, error in secrets_in({"command": list(self.command)}):
            raise error.at("COMMAND")

    def written_into(self, text: str, profile: Profile, keeps_command: bool) -> str:
        """With `keeps_command`, a command that the profile already has stays the one for real runs."""
        editor = ProfileEditor(text, profile)
        if self.command and list(self.command) != (profile.rehearsal.command or profile.command):
            key = (
                "rehearsal.command"
                if keeps_command and (profile.command or profile.rehearsal.command)
                else "command"
            )
            editor.put(key, list(self.command), "from the command line")
        for mount in map(parse_mount, self.mounts):
            source = str(mount.source).replace("$", "$$") + ":ro" * mount.read_only
            editor.put(f"mounts.{mount.target}", source, "from --mount")
        return editor.text


def fix(
    project: Project,
    log: IO[bytes] | None,
    options: RepairOptions,
    training: Training,
    rounds: list[Round],
    tools: Tools,
) -> FixResult:
    """Repair the profile. Each round is added to `rounds` as it ends, so that a failure loses none."""
    original = Trial.of(project)
    original = original.edited(
        training.written_into(original.text, project.loaded.profile, keeps_command=True)
    )
    if options.host:
        before = original.project().main_plan.framework.version
        original, moves = moved_to(original, options.host, tools)
        rounds.append(Round([], moves))
        has_moved = original.project().main_plan.framework.version != before
        options = replace(options, has_moved=has_moved, fixes_known_faults=has_moved)
    project = original.project()
    loaded = project.loaded
    if options.rehearsal and loaded.profile.command:
        # A missing folder is refused before a build is spent on it.
        mounts_for(loaded, ())
    bench = LadderWorkbench(original, options, tools)
    repair = Repair(bench, rounds)
    entry = loaded.profile.smoke.entry
    start = _attempt_from_log(log, project, tools) if log else None
    if start and options.rehearsal and loaded.profile.command and not options.dry_run:
        # A failure that shows here too is repaired as any other is, and its repair is confirmed.
        causes = {obstacle.finding.cause for obstacle in start.obstacles}
        seen = bench.attempt([]).obstacles
        start = (
            None if seen and (not causes or causes & {obstacle.finding.cause for obstacle in seen}) else start
        )
    if start and (options.dry_run or not any(obstacle.changes for obstacle in start.obstacles)):
        return FixResult(loaded.path, start.findings, None, None, [Round(start.findings)])
    try:
        best = repair.run(1 if options.dry_run else options.most_rounds, start)
    except BaseException:
        # Keep the changes that have been tested, even after Ctrl-C or a network failure.
        with contextlib.suppress(EditedMeanwhileError):
            if not options.dry_run:
                bench.best.save()
        raise
    if not options.dry_run:
        _save(bench.best, repair.rounds)
    findings = [*best.findings, *_history(repair, bench, best, options)]
    if start and best is not start:
        message = "The failure in the log was not reproduced. Run your code again to confirm the fix."
        findings.append(Finding("not-verified", "warning", message))
    if options.has_moved and best.image and not best.obstacles and loaded.profile.source:
        findings.append(_how_to_compare(loaded.profile, loaded.path))
    succeeded = has_passed(best.milestone, "imports") if entry else has_passed(best.milestone, "smoke")
    file = _pack_image(best.image, project, tools) if best.image and not options.dry_run else None
    run = _run_command(project) if loaded.profile.command and not options.dry_run else None
    return FixResult(
        loaded.path, findings, best.image, entry, repair.rounds, succeeded, file, run, best.rehearsal
    )


def _how_to_compare(profile: Profile, path: Path) -> Finding:
    source = profile.source[0]
    original = [
        "envbuild",
        "revive",
        source.git or os.path.relpath(source.path or "."),
        "--cpu",
        "--no-rehearsal",
    ]
    entry = PurePosixPath(profile.smoke.entry or "")
    if entry.name and entry.is_relative_to(source.into):
        original += ["--entry", str(entry.relative_to(source.into))]
    if profile.base_image and not catalog.image_tag(profile.base_image):
        original += ["--base-image", profile.base_image]
    build = shlex.join([*original, "-o", "original.yaml"])
    compare = shlex.join(["envbuild", "rehearse", str(path), "--against", "original.yaml"])
    message = "The losses have not been compared with those on the code's own versions."
    return Finding("not-verified", "info", message, f"Run `{build}`, and then `{compare}`.")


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


def _pack_image(image: str, project: Project, tools: Tools) -> Path | None:
    """Pack the best attempt's image as a .sif. Build it again if a later attempt has replaced it."""
    if not tools.engine.images.keeps_files:
        return None
    if not tools.engine.images.find(image):
        ensure_image(environment_of(Project.named(str(project.loaded.path), project.variant), tools), tools)
    return tools.engine.images.keep(image, tools.progress)


def _attempt_from_log(log: IO[bytes], project: Project, tools: Tools) -> Attempt:
    facts = facts_for_repair(project.loaded.profile, project.own_lock, project.target, tools.settings)
    findings = explain(log, facts).findings
    # A log's later errors mostly follow from its first.
    first = obstacles.of_findings(findings, releases_for(project, tools))[:1]
    return Attempt(foot_of("build"), findings, first)


def _history(repair: Repair, bench: LadderWorkbench, best: Attempt, options: RepairOptions) -> list[Finding]:
    if not best.obstacles or options.dry_run:
        return []
    changes = (change for repair_round in repair.rounds for change in repair_round.taken_back)
    tried = "; ".join(remedy.profile_line for change in changes for remedy in change.remedies)
    message = f"These changes did not help and were undone: {tried}." if tried else "No other fix is known."
    if repair.is_out_of_rounds:
        message = f"Stopped after {len(repair.rounds)} rounds. {message if tried else ''}".strip()
    elif cleared := bench.cleared.get(best.obstacles[0].finding.identity):
        message += (
            f" The other releases of {', '.join(cleared)} that were tried fail too,"
            " which suggests that the fault is in the code or the data."
        )
    fix = "The profile has the changes that worked best. Edit it, and run `envbuild fix` again."
    return [Finding("not-fixed", "info", message, fix)]
