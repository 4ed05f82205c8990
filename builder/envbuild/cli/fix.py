"""Commands that repair a profile: revive and fix."""

from pathlib import Path
from typing import IO

import click

from envbuild.adopt.options import InitOptions
from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output
from envbuild.commands.fix import Fixed, fix
from envbuild.commands.revive import revive
from envbuild.core.findings import verdict
from envbuild.engine.tools import Tools
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.machine.settings import Settings
from envbuild.profile.load import DEFAULT_NAME, nearest_profile
from envbuild.repair.loop import Change
from envbuild.repair.workbench import RepairOptions

_rounds = click.option(
    "--rounds", type=click.IntRange(1), default=10, show_default=True, metavar="N", help="The most attempts."
)


@click.command("revive", cls=options.WithSettings)
@click.argument("repository", metavar="PATH|GIT_URL")
@click.option("--entry", type=Path, metavar="FILE", help="The script that trains, if there are several.")
@click.option(
    "--framework", "spec", type=options.SPEC, help="The framework that trains, if there are several."
)
@_rounds
@click.option(
    "-o",
    "--output",
    "path",
    type=Path,
    default=DEFAULT_NAME,
    show_default=True,
    metavar="FILE",
    help="The new profile.",
)
@options.host
@options.variant
@options.settings
@options.report
@options.debug
def revive_command(
    repository: str,
    entry: Path | None,
    spec: str | None,
    rounds: int,
    path: Path,
    given_host: Host | None,
    variant: Variant,
    settings: Settings,
    output: Output,
) -> int:
    """From a repository to an image in which its training script's imports load.

    \b
    Examples:
      envbuild revive ~/paper
      envbuild revive https://github.com/google-research/multinerf --entry train.py --gpu a100 --driver 535
    """
    wanted = InitOptions(given_host or this_machine(), spec, entry=entry)
    with live_progress("revive") as progress:
        fixed = revive(repository, wanted, variant, path, rounds, Tools(settings, progress))
    return _report(fixed, progress.written_log, output)


@click.command("fix", cls=options.WithSettings)
@options.profile_argument(required=False)
@click.option("--log", type=click.File("rb"), metavar="FILE|-", help="Start from the failure in this log.")
@click.option("--dry-run", is_flag=True, help="Show what fails and its remedies, and change nothing.")
@_rounds
@options.variant
@options.settings
@options.report
@options.debug
def fix_command(
    profile: str | None,
    log: IO[bytes] | None,
    dry_run: bool,
    rounds: int,
    variant: Variant,
    settings: Settings,
    output: Output,
) -> int:
    """Lock, build and test a profile, apply the remedy for what fails, and repeat.

    \b
    Examples:
      envbuild fix
      envbuild fix envbuild.yaml --log slurm-4242.out
    """
    project = Project.named(profile or nearest_profile(), variant)
    with live_progress("fix") as progress:
        fixed = fix(project, log, RepairOptions(rounds, dry_run), Tools(settings, progress))
    return _report(fixed, progress.written_log, output)


def _report(fixed: Fixed, log: str | None, output: Output) -> int:
    lines = [f"Profile: {fixed.path}" if fixed.path else "No profile was written."]
    for change in (change for each in fixed.rounds for change in each.applied):
        lines += [f"  {remedy.profile_line}  # {change.why}" for remedy in change.remedies]
    if fixed.image:
        lines.append(f"Image: {fixed.image}")
    if fixed.file:
        lines.append(f"File: {fixed.file}")
    if fixed.entry:
        lines.append(f"The imports of {fixed.entry} {'load' if fixed.succeeded else 'have not loaded'}.")
    if fixed.succeeded and fixed.run_command and verdict(fixed.findings) != "fail":
        lines.append(f"Next: {fixed.run_command}")
    rounds = [
        {
            "findings": [finding.as_json() for finding in each.findings],
            "applied": _as_json(each.applied),
            "taken_back": _as_json(each.taken_back),
        }
        for each in fixed.rounds
    ]
    more = {
        "path": fixed.path and str(fixed.path),
        "image": fixed.image,
        "file": fixed.file and str(fixed.file),
        "entry": fixed.entry,
        "rounds": rounds,
    }
    status = output.report(fixed.findings, [*lines, f"Log: {log}"] if log else lines, **more, log=log)
    return status or int(not fixed.succeeded)


def _as_json(changes: list[Change]) -> list[dict[str, object]]:
    return [remedy.as_json() for change in changes for remedy in change.remedies]
