"""Commands that start a container to work in: run and shell."""

import secrets
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import get_args

import click

from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import hand_over
from envbuild.commands.run import RunRequest, printable_command, ready_command
from envbuild.core.errors import OutsideError
from envbuild.engine.tools import Tools
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.machine.settings import Settings
from envbuild.profile import values
from envbuild.workspace.caches import Caches

_GPUS = options.Checked(
    "all|none|0,1", values.matching(r"[\w:-]+(,[\w:-]+)*", "a list of GPUs", "all, none or 0,1")
)
_PORT = options.Checked("port", values.matching(r"([\w.\[\]:]+:)?\d+(/\w+)?", "a port", "8888 or 8080:8888"))
_NAME = options.Checked(
    "name",
    values.matching(r"[A-Za-z0-9][\w.-]+", "a name of two or more letters, digits and hyphens", "train-1"),
)


_container = options.group(
    "request",
    RunRequest,
    gpus=click.option(
        "--gpus", type=_GPUS, metavar="GPUS", help="all (the default), none, or indices or UUIDs."
    ),
    mounts=options.mounts,
    ports=click.option(
        "-p",
        "--port",
        "ports",
        multiple=True,
        type=_PORT,
        help="PORT on localhost, or as in docker; repeatable.",
    ),
    env=click.option(
        "-e", "--env", multiple=True, metavar="NAME[=VALUE]", help="Set or pass on a variable; repeatable."
    ),
    env_files=click.option(
        "--env-file",
        "env_files",
        multiple=True,
        type=Path,
        metavar="FILE",
        help="NAME=VALUE lines; repeatable.",
    ),
    caches=click.option(
        "--caches",
        type=click.Choice(get_args(Caches)),
        default="shared",
        help="Keep downloads with this machine's (shared, the default), apart (own), or keep nothing.",
    ),
    name=click.option("--name", type=_NAME, help="For `logs`, `exec` and `stop`."),
    network=click.option("--network", metavar="NAME", help="The container's network, such as host."),
    shared_memory=click.option(
        "--shm-size",
        "shared_memory",
        metavar="SIZE",
        help="Shared memory; half of the machine's memory by default.",
    ),
    force=click.option("--force", is_flag=True, help="Run although the stack does not suit this machine."),
    frozen=options.locked,
)
_print = click.option(
    "--print", "only_print", is_flag=True, help="Print the engine's own command, and run nothing."
)


@click.command("run", cls=options.WithSettings)
@options.profile_and_command
@click.option("-d", "--detach", is_flag=True, help="Leave it running in the background, and print its name.")
@_container
@_print
@options.variant
@options.settings
@options.debug
def run_command(
    profile: str,
    command: tuple[str, ...],
    detach: bool,
    request: RunRequest,
    only_print: bool,
    variant: Variant,
    settings: Settings,
) -> None:
    """Run a command in a profile's image, as yourself, with the GPUs and the working folder.

    The image is built first if it is missing; an edit to a local source needs no build. Without a command it
    runs the profile's, or a shell.

    \b
    Examples:
      envbuild run -- python train.py
      envbuild run --detach --name train --env-file .env -- python train.py
      envbuild run k80-cuda11.4-tf2.11 --mount /mnt/fast_scratch:/data --gpus 0,1 --print
    """
    name = request.name or (f"run-{secrets.token_hex(3)}" if detach else None)
    request = replace(request, command=command, detach=detach, name=name)
    _start(Project.named(profile, variant), request, only_print, settings)


@click.command("shell", cls=options.WithSettings)
@options.profile_argument()
@_container
@_print
@options.variant
@options.settings
@options.debug
def shell_command(
    profile: str, request: RunRequest, only_print: bool, variant: Variant, settings: Settings
) -> None:
    """Open a shell in a profile's image, as `run` would set it up.

    \b
    Examples:
      envbuild shell --gpus 0
    """
    _start(Project.named(profile, variant), replace(request, command=("/bin/bash",)), only_print, settings)


def _start(project: Project, request: RunRequest, only_print: bool, settings: Settings) -> None:
    request = replace(request, terminal=sys.stdin.isatty() and (only_print or sys.stdout.isatty()))
    with live_progress("run") as progress:
        words = (printable_command if only_print else ready_command)(
            project, request, Tools(settings, progress)
        )
    if only_print:
        click.echo(shlex.join(words))
    elif request.detach:
        started = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if started.returncode:
            raise OutsideError(
                f"{request.name} did not start:",
                "Correct that, and run it again.",
                tool_output=started.stderr.strip(),
            )
        click.echo(
            f"{started.stderr}Started. Follow it with: envbuild logs --follow {request.name}", err=True
        )
        click.echo(request.name)
    else:
        hand_over(words)
