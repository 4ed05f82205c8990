"""The `fix` and `revive` commands, which repair a profile."""

from typing import IO

import click

from envbuild.cli import options
from envbuild.cli.init import ProfileFlags, profile_options
from envbuild.cli.live import live_tools
from envbuild.cli.output import Output
from envbuild.commands.fix import FixResult, fix
from envbuild.commands.revive import revive
from envbuild.core.findings import verdict
from envbuild.environment.project import Project
from envbuild.machine.settings import Settings
from envbuild.repair.loop import Change
from envbuild.repair.workbench import RepairOptions

_rounds = click.option(
    "--rounds",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    metavar="N",
    help="Try at most N times.",
)


@options.command("revive", profile_options, _rounds, options.settings, options.report)
@click.argument("repository", metavar="PATH|GIT_URL")
def revive_command(
    repository: str, flags: ProfileFlags, rounds: int, settings: Settings, output: Output
) -> int:
    """Build an image for a repository, in which its training script's imports load.

    It writes a profile as `init` does, and then repairs it as `fix` does.

    Examples:
      envbuild revive ~/paper
      envbuild revive https://github.com/google-research/multinerf --entry train.py --gpu a100 --driver 535
    """
    if flags.path is None:
        raise click.UsageError("revive builds from the profile's file, so -o cannot be stdout.")
    with live_tools(settings) as tools:
        result = revive(repository, flags.init, flags.variant, flags.path, flags.overwrite, rounds, tools)
    return _report(result, tools.progress.written_log, output)


@options.command("fix", _rounds, options.project, options.settings, options.report)
@click.option("--log", type=click.File("rb"), metavar="FILE|-", help="Start from the failure in this log.")
@click.option("--dry-run", is_flag=True, help="Show what fails and how to fix it, and change nothing.")
def fix_command(
    project: Project, log: IO[bytes] | None, dry_run: bool, rounds: int, settings: Settings, output: Output
) -> int:
    """Repair a profile: build and test it, edit it to fix what fails, and repeat.

    Examples:
      envbuild fix
      envbuild fix envbuild.yaml --log slurm-4242.out
    """
    with live_tools(settings) as tools:
        result = fix(project, log, RepairOptions(rounds, dry_run), tools)
    return _report(result, tools.progress.written_log, output)


def _report(result: FixResult, log: str | None, output: Output) -> int:
    lines = [f"Profile: {result.path}" if result.path else "No profile was written."]
    for change in (change for repair_round in result.rounds for change in repair_round.applied):
        lines += [f"  {remedy.profile_line}  # {change.why}" for remedy in change.remedies]
    if result.image:
        lines.append(f"Image: {result.image}")
    if result.file:
        lines.append(f"File: {result.file}")
    if result.entry:
        lines.append(f"The imports of {result.entry} {'load' if result.succeeded else 'have not loaded'}.")
    if result.succeeded and result.run_command and verdict(result.findings) != "fail":
        lines.append(f"Next: {result.run_command}")
    rounds = [
        {
            "findings": [finding.as_json() for finding in repair_round.findings],
            "applied": _remedies_json(repair_round.applied),
            "taken_back": _remedies_json(repair_round.taken_back),
        }
        for repair_round in result.rounds
    ]
    more = {
        "path": result.path and str(result.path),
        "image": result.image,
        "file": result.file and str(result.file),
        "entry": result.entry,
        "rounds": rounds,
    }
    status = output.report(result.findings, [*lines, f"Log: {log}"] if log else lines, **more, log=log)
    return status or int(not result.succeeded)


def _remedies_json(changes: list[Change]) -> list[dict[str, object]]:
    return [remedy.as_json() for change in changes for remedy in change.remedies]
