"""The `ps`, `logs`, `exec` and `stop` commands, for the containers that `run` started."""

import sys
from dataclasses import asdict

import click

from envbuild.cli import options
from envbuild.cli.output import Output, columns, replace_process
from envbuild.commands.containers import containers_of, find_container, require_client, require_running
from envbuild.engine.tools import Tools
from envbuild.machine.settings import Settings

_COMMAND_WIDTH = 50


@options.command("ps", options.settings, options.output)
def ps_command(settings: Settings, output: Output) -> None:
    """List your runs, including detached ones that have ended.

    Examples:
      envbuild ps
    """
    containers = containers_of(Tools(settings))
    runs = containers.all()
    rows = [(run.name, run.profile, run.status, " ".join(run.ports), _shorten(run.command)) for run in runs]
    table = columns([("NAME", "PROFILE", "STATUS", "PORTS", "COMMAND"), *rows])
    data = [asdict(run) | {"exit_status": containers.exit_status(run)} for run in runs]
    output.result(data, table if runs else ["There are no runs."])


def _shorten(command: str) -> str:
    line = " ".join(command.split())
    return line if len(line) <= _COMMAND_WIDTH else f"{line[: _COMMAND_WIDTH - 3]}..."


@options.command("logs", options.settings)
@click.argument("name")
@click.option("-f", "--follow", is_flag=True, help="Follow the output. Ctrl-C leaves it running.")
@click.option("-n", "--tail", type=click.IntRange(0), metavar="N", help="Print only the last N lines.")
def logs_command(name: str, follow: bool, tail: int | None, settings: Settings) -> None:
    """Print the output of a run.

    Examples:
      envbuild logs train --follow
    """
    tools = Tools(settings)
    container = find_container(name, tools)
    require_client(tools)
    replace_process(containers_of(tools).logs_command(container, follow, tail))


@options.command("exec", options.settings, context_settings={"allow_interspersed_args": False})
@click.argument("name")
@click.argument("command", nargs=-1, metavar="[-- COMMAND]")
def exec_command(name: str, command: tuple[str, ...], settings: Settings) -> None:
    """Run a command, or a shell, inside a running container.

    Examples:
      envbuild exec train
      envbuild exec train -- nvidia-smi
    """
    tools = Tools(settings)
    container = find_container(name, tools)
    require_running(container)
    require_client(tools)
    # Click stops parsing options at NAME, so a `--` after it is still part of `command`.
    argv = command[1:] if command[:1] == ("--",) else command
    terminal = sys.stdin.isatty() and sys.stdout.isatty()
    replace_process(containers_of(tools).exec_command(container, argv or ("/bin/bash",), terminal))


@options.command("stop", options.settings, options.output)
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@click.option(
    "-t", "--time", type=click.IntRange(0), default=10, help="Seconds from SIGTERM to SIGKILL; 10 by default."
)
@click.option("--rm", "remove", is_flag=True, help="Also remove the container and its log.")
def stop_command(names: tuple[str, ...], time: int, remove: bool, settings: Settings, output: Output) -> None:
    """Stop a run. A detached run keeps its log.

    Examples:
      envbuild stop train --time 120
    """
    tools = Tools(settings)
    runs = [find_container(name, tools) for name in names]
    lines = []
    for run in runs:
        containers_of(tools).stop(run, time)
        lines.append(f"Stopped {run.name}." if run.is_running else f"{run.name} had already ended.")
        if remove:
            containers_of(tools).remove(run)
            lines.append(f"Removed {run.name}.")
    stopped = [run.name for run in runs if run.is_running]
    output.result({"stopped": stopped, "removed": names if remove else []}, lines)
