"""`fix` and `revive`: the repair loop on a real profile, lock and engine."""

import contextlib
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from envbuild.checks.facts import facts_for_repair
from envbuild.checks.ladder import TOP, foot_of, has_passed
from envbuild.core.findings import Finding
from envbuild.engine.tools import Tools
from envbuild.environment.locking import environment_of
from envbuild.environment.project import Project
from envbuild.environment.trial import EditedMeanwhileError, Trial
from envbuild.explain.report import explain
from envbuild.images.obtain import ensure_image
from envbuild.profile.load import DEFAULT_NAME
from envbuild.repair import obstacles
from envbuild.repair.loop import Attempt, Repair, Round
from envbuild.repair.workbench import LadderWorkbench, RepairOptions, releases_for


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


def fix(project: Project, log: IO[bytes] | None, options: RepairOptions, tools: Tools) -> Fixed:
    original = Trial.of(project)
    project = original.project()
    loaded = project.loaded
    bench = LadderWorkbench(original, options, tools)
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
    succeeded = has_passed(best.milestone, "imports") if entry else best.milestone == TOP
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
    if not tools.engine.images.find(image):
        ensure_image(environment_of(Project.named(str(project.loaded.path), project.variant), tools), tools)
    return tools.engine.images.keep(image, tools.progress)


def _from_log(log: IO[bytes], project: Project, tools: Tools) -> Attempt:
    given = facts_for_repair(project.loaded.profile, project.own_lock, project.target, tools.settings)
    findings = explain(log, given).findings
    # A log's later errors mostly follow from its first.
    return Attempt(
        foot_of("build"), findings, obstacles.of_findings(findings, releases_for(project, tools))[:1]
    )


def _history(rounds: list[Round], best: Attempt, options: RepairOptions) -> list[Finding]:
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
