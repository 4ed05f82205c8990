"""Commands for a container that `run` started: ps, logs, exec and stop."""

import sys
from dataclasses import asdict

import click

from envbuild.cli import options
from envbuild.cli.output import Output, columns, hand_over
from envbuild.commands import long_runs
from envbuild.engine.tools import Tools
from envbuild.machine.settings import load_settings

_COMMAND_WIDTH = 50


def _tools() -> Tools:
    return Tools(load_settings({}))


@click.command("ps")
@options.output
@options.debug
def ps_command(output: Output) -> None:
    """List your runs, with the detached ones that have ended.

    \b
    Examples:
      envbuild ps
    """
    containers = long_runs.containers_of(_tools())
    found = containers.all()
    rows = [
        (each.name, each.profile, each.status, " ".join(each.ports), _short(each.command)) for each in found
    ]
    lines = (
        columns([("NAME", "PROFILE", "STATUS", "PORTS", "COMMAND"), *rows])
        if rows
        else ["There are no runs."]
    )
    output.result([asdict(each) | {"exit_status": containers.exit_status(each)} for each in found], lines)


def _short(command: str) -> str:
    line = " ".join(command.split())
    return line if len(line) <= _COMMAND_WIDTH else f"{line[: _COMMAND_WIDTH - 3]}..."


@click.command("logs")
@click.argument("name")
@click.option("-f", "--follow", is_flag=True, help="Go on until it ends. Ctrl-C leaves it running.")
@click.option("-n", "--tail", type=click.IntRange(0), metavar="N", help="Only the last N lines.")
@options.debug
def logs_command(name: str, follow: bool, tail: int | None) -> None:
    """Print what a run has printed.

    \b
    Examples:
      envbuild logs train --follow
    """
    tools = _tools()
    container = long_runs.named(name, tools)
    long_runs.require_client(tools)
    hand_over(long_runs.containers_of(tools).logs_command(container, follow, tail))


@click.command("exec", context_settings={"allow_interspersed_args": False})
@click.argument("name")
@click.argument("command", nargs=-1, metavar="[-- COMMAND]")
@options.debug
def exec_command(name: str, command: tuple[str, ...]) -> None:
    """Run a command, or a shell, inside a running container.

    \b
    Examples:
      envbuild exec train
      envbuild exec train -- nvidia-smi
    """
    tools, terminal = _tools(), sys.stdin.isatty() and sys.stdout.isatty()
    container = long_runs.running(name, tools)
    long_runs.require_client(tools)
    # Options end at the name, so a `--` after it is still among the words.
    words = command[1:] if command[:1] == ("--",) else command
    hand_over(long_runs.containers_of(tools).exec_command(container, words or ("/bin/bash",), terminal))


@click.command("stop")
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@click.option(
    "-t",
    "--time",
    "patience_s",
    type=click.IntRange(0),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="How long it has after SIGTERM, before it is killed.",
)
@click.option("--rm", "remove", is_flag=True, help="Also remove it, with its log.")
@options.output
@options.debug
def stop_command(names: tuple[str, ...], patience_s: int, remove: bool, output: Output) -> None:
    """Stop a run. A detached one keeps its log.

    \b
    Examples:
      envbuild stop train --time 120
    """
    tools = _tools()
    containers, found = long_runs.containers_of(tools), [long_runs.named(name, tools) for name in names]
    lines = []
    for each in found:
        containers.stop(each, patience_s)
        if remove:
            containers.remove(each)
        said = f"Stopped {each.name}" if each.is_running else f"{each.name} had ended"
        lines.append(f"{said}, and it is removed." if remove else f"{said}.")
    output.result(
        {"stopped": [each.name for each in found if each.is_running], "removed": names if remove else []},
        lines,
    )
