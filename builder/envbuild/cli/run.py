"""The run command."""

import contextlib
import os
import shlex
import shutil
import signal
import sys
from dataclasses import replace

import click

from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import finding_lines
from envbuild.engine.client import Engine
from envbuild.engine.containers import GpuRefusedError, Job, run_job
from envbuild.engine.run_command import RunOptions, docker_run
from envbuild.errors import InputError, OutsideError
from envbuild.plan.advice import check_stack
from envbuild.plan.model import Plan
from envbuild.profile import values
from envbuild.profile.load import load_profile
from envbuild.settings import Settings
from envbuild.workflow.building import ORIGINS, ensure_image
from envbuild.workflow.locking import LockPolicy, locked
from envbuild.workflow.mounts import mounts_for
from envbuild.workflow.variant import Variant
from envbuild.workflow.verifying import engine_host

_GPUS = options.Checked(
    "all|none|0,1", values.matching(r"[\w:-]+(,[\w:-]+)*", "a list of GPUs", "all, none or 0,1")
)
_PORT = options.Checked("port", values.matching(r"([\w.\[\]:]+:)?\d+(/\w+)?", "a port", "8888 or 8080:8888"))
_WITHOUT_GPU = "To run without a GPU, pass `--gpus none` (this image) or `--cpu` (a smaller one)."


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
    loaded = load_profile(profile)
    folders = mounts_for(loaded, mounts)
    with live_progress("run") as progress:
        current = locked(loaded, variant, LockPolicy(frozen=frozen), settings, progress)
        wanted = RunOptions(
            command=command,
            gpus=gpus or ("all" if current.lock.plan.cuda else "none"),
            mounts=folders,
            # A notebook server should not be open to the whole network unasked.
            ports=tuple(f"127.0.0.1:{port}:{port}" if port.isdecimal() else port for port in ports),
            env=env,
            network=network,
            shared_memory=shm_size,
            terminal=sys.stdin.isatty() and (only_print or sys.stdout.isatty()),
        )
        if only_print:
            engine = None
            with contextlib.suppress(OutsideError):
                engine = Engine()
            words = docker_run(current.tag, wanted, engine)
        else:
            engine = _local_engine()
            if wanted.gpus != "none" and not force:
                _require_fit(current.lock.plan, engine, wanted.gpus)
            tag, origin = ensure_image(engine, current, settings, progress)
            if settings.registry:
                progress.step(f"{ORIGINS[origin]}: {tag}")
            if wanted.gpus != "none":
                _require_gpus(engine, tag)
            words = docker_run(tag, wanted, engine)
    if only_print:
        click.echo(shlex.join(words))
        return
    # From here on the client is this process, so signals, the terminal and the exit status need no relay.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execvp(words[0], words)


def _local_engine() -> Engine:
    if shutil.which("docker") is None:
        raise OutsideError("`run` needs the docker command, which is not on PATH", "Install Docker's client.")
    engine = Engine()
    if not engine.is_local:
        raise InputError(
            f"the engine at {engine.address} is on another machine, where this one's folders do not exist",
            "Run envbuild there, or adapt the command that --print gives.",
        )
    return engine


def _require_fit(plan: Plan, engine: Engine, gpus: str) -> None:
    host = engine_host(engine)
    indices = gpus.split(",")
    if all(index.isdecimal() for index in indices):
        host = replace(
            host, gpus=tuple(gpu for number, gpu in enumerate(host.gpus) if str(number) in indices)
        )
    errors = [finding for finding in check_stack(plan.stack(), host) if finding.severity == "error"]
    if errors:
        said = "\n".join(finding_lines(errors))
        raise InputError(
            f"the image cannot use this machine's GPUs\n{said}", f"--force tries anyway. {_WITHOUT_GPU}"
        )


def _require_gpus(engine: Engine, tag: str) -> None:
    """The client's own message for a missing GPU runtime names no fix."""
    try:
        run_job(engine, Job(tag, ["true"], gpus=True))
    except GpuRefusedError as error:
        raise OutsideError(error.message, f"{error.fix} {_WITHOUT_GPU}") from error
