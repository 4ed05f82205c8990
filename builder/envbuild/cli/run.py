"""The run command."""

import os
import shlex
import signal
import sys

import click

from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.profile import values
from envbuild.settings import Settings
from envbuild.workflow.project import Project
from envbuild.workflow.running import RunRequest, printable_command, ready_command
from envbuild.workflow.tools import Tools
from envbuild.workflow.variant import Variant

_GPUS = options.Checked(
    "all|none|0,1", values.matching(r"[\w:-]+(,[\w:-]+)*", "a list of GPUs", "all, none or 0,1")
)
_PORT = options.Checked("port", values.matching(r"([\w.\[\]:]+:)?\d+(/\w+)?", "a port", "8888 or 8080:8888"))


@click.command("run")
@options.profile_argument()
@click.argument("command", nargs=-1, metavar="[-- COMMAND]")
@click.option("--gpus", type=_GPUS, metavar="GPUS", help="all (the default), none, or indices or UUIDs.")
@options.mounts
@click.option(
    "-p", "--port", "ports", multiple=True, type=_PORT, help="PORT on localhost, or as in docker; repeatable."
)
@click.option(
    "-e", "--env", multiple=True, metavar="NAME[=VALUE]", help="Set or pass on a variable; repeatable."
)
@click.option("--network", metavar="NAME", help="The container's network, such as host.")
@click.option("--shm-size", metavar="SIZE", help="Shared memory; half of the machine's memory by default.")
@click.option("--force", is_flag=True, help="Run although the stack does not suit this machine.")
@click.option(
    "--print", "only_print", is_flag=True, help="Print the equivalent `docker run`, and run nothing."
)
@options.locked
@options.variant
@options.settings
@options.debug
def run_command(
    profile: str,
    command: tuple[str, ...],
    gpus: str | None,
    mounts: tuple[str, ...],
    ports: tuple[str, ...],
    env: tuple[str, ...],
    network: str | None,
    shm_size: str | None,
    force: bool,
    only_print: bool,
    frozen: bool,
    variant: Variant,
    settings: Settings,
) -> None:
    """Run a command in a profile's image, as yourself, with the GPUs and the working folder.

    The image is built first if it is missing. Without a command it runs the profile's, or a shell.

    \b
    Examples:
      envbuild run k80-cuda11.4-tf2.11 --mount /mnt/fast_scratch:/data -- python train.py
      envbuild run envbuild.yaml --gpus 0,1 -p 6006 --print
    """
    project = Project.named(profile, variant)
    terminal = sys.stdin.isatty() and (only_print or sys.stdout.isatty())
    request = RunRequest(command, gpus, mounts, ports, env, network, shm_size, terminal, frozen, force)
    with live_progress("run") as progress:
        words = (printable_command if only_print else ready_command)(
            project, request, Tools(settings, progress)
        )
    if only_print:
        click.echo(shlex.join(words))
        return
    # From here on the client is this process, so signals, the terminal and the exit status need no relay.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execvp(words[0], words)
