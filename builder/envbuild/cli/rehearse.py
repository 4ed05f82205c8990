"""The `rehearse` command, and the options and report that it shares with `revive` and `fix`."""

from dataclasses import replace

import click

from envbuild.checks.rehearsal.model import Rehearsal, RehearsalOptions
from envbuild.cli import options
from envbuild.cli.live import live_tools
from envbuild.cli.output import Output
from envbuild.commands.rehearse import rehearse_against, rehearse_project
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.machine.settings import Settings

_MAX_CHECKPOINTS_SHOWN = 3
_AGREEMENT = {True: "The losses agree.", False: "The losses differ.", None: "The runs cannot be compared."}

network = click.option(
    "--network", metavar="NAME", help="Give the rehearsal a network, such as host. By default it has none."
)
_rehearsal = options.group(
    "rehearsal",
    RehearsalOptions,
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
        help="auto uses a GPU if there is one. In a CPU run, CUDA calls are redirected to the CPU.",
    ),
    mounts=options.mounts,
    env=click.option(
        "-e", "--env", multiple=True, metavar="NAME[=VALUE]", help="Set or pass on a variable; repeatable."
    ),
    network=network,
)


@options.command("rehearse", options.invocation, _rehearsal, options.locked, options.settings, options.report)
@click.option(
    "--against",
    metavar="PROFILE",
    help="Also rehearse this profile with the same seed, and compare the losses.",
)
def rehearse_command(
    invocation: tuple[Project, tuple[str, ...]],
    against: str | None,
    rehearsal: RehearsalOptions,
    frozen: bool,
    settings: Settings,
    output: Output,
) -> int:
    """Run your own training until it has taken steps and saved, even without a GPU.

    It changes none of your files, has no network, and stops by itself.

    Examples:
      envbuild rehearse
      envbuild rehearse --mount ~/cifar:/data -- python train.py --data /data --batch-size 2
      envbuild rehearse --against original.yaml
    """
    project, command = invocation
    options.refuse_together({"--against": against, "--device gpu": rehearsal.device == "gpu"})
    wanted = replace(rehearsal, command=command)
    comparison = None
    with live_tools(settings) as tools:
        if against:
            result, comparison = rehearse_against(
                project, Project.named(against, Variant()), wanted, frozen, tools
            )
        else:
            result = rehearse_project(project, wanted, frozen, tools)
    lines = rehearsal_lines(result)
    findings = list(result.findings)
    data = result.as_json()
    if comparison:
        lines += [f"With {against}:", *rehearsal_lines(comparison.other), _AGREEMENT[comparison.agrees]]
        findings += comparison.findings
        data |= {"against": comparison.other.as_json(), "agrees": comparison.agrees}
    log = tools.progress.written_log
    # The JSON has the comparison's keys both inside `rehearsal` and at the top level.
    comparison_keys = {key: data[key] for key in ("against", "agrees") if key in data}
    status = output.report(findings, [*lines, f"Log: {log}"], rehearsal=data, **comparison_keys, log=log)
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
        more = len(rehearsal.checkpoints) - _MAX_CHECKPOINTS_SHOWN
        saved = ", ".join(rehearsal.checkpoints[:_MAX_CHECKPOINTS_SHOWN]) + (
            f" and {more} more" if more > 0 else ""
        )
        lines.append(f"  Saved: {saved} (in a copy of your folders, which has been removed)")
    if rehearsal.untested:
        lines.append(f"  Not tested: {'; '.join(rehearsal.untested)}")
    return lines
