"""The `rehearse` command, and the options and report that it shares with `revive` and `fix`."""

import click

from envbuild.checks.rehearsal.model import Rehearsal, RehearsalOptions
from envbuild.cli import options
from envbuild.cli.live import live_tools
from envbuild.cli.output import Output
from envbuild.commands.rehearse import rehearse_project
from envbuild.environment.project import Project
from envbuild.machine.settings import Settings

_MOST_SHOWN = 3

network = click.option(
    "--network", metavar="NAME", help="Give the rehearsal a network, such as host. By default it has none."
)
_rehearsal = options.group(
    "rehearsal",
    lambda **flags: flags,
    steps=click.option("--steps", type=click.IntRange(1), metavar="N", help="Steps to take; 5 by default."),
    timeout=click.option(
        "--timeout",
        type=click.FloatRange(1, 10**6),
        metavar="SECONDS",
        help="The time limit; 300 by default.",
    ),
    device=click.option(
        "--device",
        type=click.Choice(["auto", "cpu", "gpu"]),
        default="auto",
        help="auto uses a GPU if there is one. On the CPU, the code's use of CUDA is sent there.",
    ),
    mounts=options.mounts,
    env=click.option(
        "-e", "--env", multiple=True, metavar="NAME[=VALUE]", help="Set or pass on a variable; repeatable."
    ),
    network=network,
)


@options.command("rehearse", options.invocation, _rehearsal, options.locked, options.settings, options.report)
def rehearse_command(
    invocation: tuple[Project, tuple[str, ...]],
    rehearsal: dict[str, object],
    frozen: bool,
    settings: Settings,
    output: Output,
) -> int:
    """Run your own training until it has taken steps and saved, even without a GPU.

    It changes none of your files, has no network, and stops by itself.

    Examples:
      envbuild rehearse
      envbuild rehearse --mount ~/cifar:/data -- python train.py --data /data --batch-size 2
    """
    project, command = invocation
    with live_tools(settings) as tools:
        result = rehearse_project(project, RehearsalOptions(command, **rehearsal), frozen, tools)  # type: ignore[arg-type]
    log = tools.progress.written_log
    lines = [*rehearsal_lines(result), f"Log: {log}"]
    status = output.report(result.findings, lines, rehearsal=result.as_json(), log=log)
    return status or int(not result.has_trained)


def rehearsal_lines(rehearsal: Rehearsal) -> list[str]:
    if not rehearsal.steps:
        reason = "the imports did not load" if rehearsal.reached == "nothing" else "no step was taken"
        return [f"Training was not seen: {reason}."]
    total = rehearsal.steps + rehearsal.more_steps
    taken = f"{total} training step{'s' * (total > 1)} on the {rehearsal.device.upper()} in {rehearsal.seconds:.0f} s"
    lines = [f"Rehearsed {taken}." if rehearsal.has_trained else f"The rehearsal broke off after {taken}."]
    if rehearsal.losses:
        lines.append(f"  Losses: {', '.join(f'{loss:.4g}' for loss in rehearsal.losses)}")
    if rehearsal.checkpoints:
        more = len(rehearsal.checkpoints) - _MOST_SHOWN
        saved = ", ".join(rehearsal.checkpoints[:_MOST_SHOWN]) + (f" and {more} more" if more > 0 else "")
        lines.append(f"  Saved: {saved} (in a copy of your folders, which has been removed)")
    if rehearsal.untested:
        lines.append(f"  Not tested: {'; '.join(rehearsal.untested)}")
    return lines
