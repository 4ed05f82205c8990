"""The `fix` and `revive` commands, which repair a profile."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO

import click

from envbuild.checks.rehearsal.model import RehearsalOptions
from envbuild.cli import options
from envbuild.cli.init import ProfileFlags, profile_options
from envbuild.cli.live import live_tools
from envbuild.cli.main import PARTIAL_RESULT, WORDS_AFTER_DASHES
from envbuild.cli.output import Output
from envbuild.cli.rehearse import network, rehearsal_lines
from envbuild.commands.fix import FixResult, Training, fix
from envbuild.commands.revive import revive
from envbuild.core.findings import verdict
from envbuild.environment.project import Project
from envbuild.host import Host
from envbuild.machine.settings import Settings
from envbuild.repair.loop import Change, Round
from envbuild.repair.workbench import RepairOptions


def _repair_options(rounds: int, network: str | None, no_rehearsal: bool) -> RepairOptions:
    return RepairOptions(rounds, rehearsal=None if no_rehearsal else RehearsalOptions(network=network))


_repair = options.group(
    "repair",
    _repair_options,
    rounds=click.option(
        "--rounds",
        type=click.IntRange(1),
        default=10,
        metavar="N",
        help="Try at most N times; 10 by default.",
    ),
    network=network,
    no_rehearsal=click.option("--no-rehearsal", is_flag=True, help="Do not start the training."),
)


@options.command("revive", profile_options, options.mounts, _repair, options.settings, options.report)
@click.argument("repository", metavar="PATH|GIT_URL")
@click.argument("command", nargs=-1, metavar="[-- COMMAND]")
def revive_command(
    repository: str,
    command: tuple[str, ...],
    flags: ProfileFlags,
    mounts: tuple[str, ...],
    repair: RepairOptions,
    settings: Settings,
    output: Output,
) -> int:
    """Build an image in which a repository's own code trains.

    It writes a profile as `init` does, and then repairs it as `fix` does. The command and the mounts are kept
    in the profile.

    Examples:
      envbuild revive ~/paper
      envbuild revive ~/paper --gpu h100 --driver 550 --mount ~/cifar:/data -- python train.py --data /data
    """
    if flags.path is None:
        raise click.UsageError("revive builds from the profile's file, so -o cannot be stdout.")
    if len(command) > click.get_current_context().meta.get(WORDS_AFTER_DASHES, 0):
        raise click.UsageError(f"Got an extra argument ({command[0]}). A command goes after `--`.")
    training = Training(command, mounts)
    with live_tools(settings) as tools, _kept_rounds() as rounds:
        result = revive(
            repository,
            flags.init,
            flags.variant,
            flags.path,
            flags.overwrite,
            repair,
            training,
            rounds,
            tools,
        )
    return _report(result, tools.progress.written_log, output)


@options.command(
    "fix", options.invocation, options.host, options.mounts, _repair, options.settings, options.report
)
@click.option("--log", type=click.File("rb"), metavar="FILE|-", help="Start from the failure in this log.")
@click.option("--dry-run", is_flag=True, help="Show what fails and how to fix it, and change nothing.")
def fix_command(
    invocation: tuple[Project, tuple[str, ...]],
    log: IO[bytes] | None,
    dry_run: bool,
    given_host: Host | None,
    mounts: tuple[str, ...],
    repair: RepairOptions,
    settings: Settings,
    output: Output,
) -> int:
    """Repair a profile: build it, rehearse its training, edit it to fix what fails, and repeat.

    Examples:
      envbuild fix
      envbuild fix envbuild.yaml --log slurm-4242.out
      envbuild fix --gpu 'RTX 5090' --driver 580
      envbuild fix --mount ~/cifar:/data -- python train.py --data /data
    """
    project, command = invocation
    if len(command) > click.get_current_context().meta.get(WORDS_AFTER_DASHES, 0):
        raise click.UsageError(f"No profile is named {command[0]}. A command goes after `--`.")
    with live_tools(settings) as tools, _kept_rounds() as rounds:
        result = fix(
            project,
            log,
            replace(repair, dry_run=dry_run, host=given_host),
            Training(command, mounts),
            rounds,
            tools,
        )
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
    if result.rehearsal:
        lines += rehearsal_lines(result.rehearsal)
    elif result.succeeded:
        lines.append("Training was not seen: it was not rehearsed.")
    if result.succeeded and result.run_command and verdict(result.findings) != "fail":
        lines.append(f"Next: {result.run_command}")
    more = {
        "path": result.path and str(result.path),
        "image": result.image,
        "file": result.file and str(result.file),
        "entry": result.entry,
        "rounds": _rounds_json(result.rounds),
        "rehearsal": result.rehearsal and result.rehearsal.as_json(),
    }
    status = output.report(result.findings, [*lines, f"Log: {log}"] if log else lines, **more, log=log)
    return status or int(not result.succeeded)


@contextmanager
def _kept_rounds() -> Iterator[list[Round]]:
    """Yield a list for the rounds, which is printed even if the command fails or is interrupted."""
    rounds: list[Round] = []
    try:
        yield rounds
    finally:
        PARTIAL_RESULT["rounds"] = _rounds_json(rounds)


def _rounds_json(rounds: list[Round]) -> list[dict[str, object]]:
    return [
        {
            "findings": [finding.as_json() for finding in repair_round.findings],
            "applied": _remedies_json(repair_round.applied),
            "taken_back": _remedies_json(repair_round.taken_back),
        }
        for repair_round in rounds
    ]


def _remedies_json(changes: list[Change]) -> list[dict[str, object]]:
    return [remedy.as_json() for change in changes for remedy in change.remedies]
