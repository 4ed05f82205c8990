"""The `run` and `shell` commands."""

import secrets
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import get_args

import click

from envbuild.cli import options
from envbuild.cli.live import live_tools
from envbuild.cli.main import WORDS_AFTER_DASHES
from envbuild.cli.output import replace_process
from envbuild.commands.run import PublishedImage, RunRequest, printable_command, ready_command, start_detached
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.machine.settings import Settings
from envbuild.profile.load import names_profile
from envbuild.profile.values import image_reference, matching
from envbuild.workspace.caches import Caches

_GPUS = options.Checked("gpus", matching(r"[\w:-]+(,[\w:-]+)*", "a list of GPUs", "all, none or 0,1"))
_PORT = options.Checked("port", matching(r"([\w.\[\]:]+:)?\d+(/\w+)?", "a port", "8888 or 8080:8888"))
_NAME = options.Checked(
    "name", matching(r"[A-Za-z0-9][\w.-]+", "a name of two or more letters, digits and hyphens", "train-1")
)

_container = options.group(
    "request",
    RunRequest,
    gpus=click.option("--gpus", type=_GPUS, help="all (the default), none, or GPU indices or UUIDs."),
    mounts=options.mounts,
    ports=click.option(
        "-p",
        "--port",
        "ports",
        multiple=True,
        type=_PORT,
        help="Publish PORT on localhost, or use docker's HOST:CONTAINER form; repeatable.",
    ),
    env=click.option(
        "-e", "--env", multiple=True, metavar="NAME[=VALUE]", help="Set or pass on a variable; repeatable."
    ),
    env_files=click.option(
        "--env-file", "env_files", multiple=True, type=Path, help="A file of NAME=VALUE lines; repeatable."
    ),
    caches=click.option(
        "--caches",
        type=click.Choice(get_args(Caches)),
        default="shared",
        help="Keep downloaded models in this machine's caches (shared, the default), per project (own), or not.",
    ),
    name=click.option("--name", type=_NAME, help="Name the run, for `logs`, `exec` and `stop`."),
    network=click.option("--network", metavar="NAME", help="The container's network, such as host."),
    shared_memory=click.option(
        "--shm-size", "shared_memory", metavar="SIZE", help="Shared memory; half of the RAM by default."
    ),
    force=click.option("--force", is_flag=True, help="Run even if the image does not support this GPU."),
    frozen=options.locked,
)
_print = click.option(
    "--print", "--dry-run", "only_print", is_flag=True, help="Print the engine's command, and run nothing."
)


def _published_image(image: str, profile: str | None, variant: Variant) -> PublishedImage:
    options.refuse_together({"PROFILE": profile, "--image": image})
    if variant or click.get_current_context().params["frozen"]:
        raise click.UsageError("--cpu, --cuda-from, --base-image and --locked apply only to a profile.")
    return PublishedImage(image, variant.platform)


def _run_subject(
    image: str | None, words: tuple[str, ...], profile_flag: str | None, variant: Variant
) -> tuple[Project | PublishedImage, tuple[str, ...]]:
    if image is None:
        return options.split_invocation(words, profile_flag, variant)
    after_dashes = click.get_current_context().meta.get(WORDS_AFTER_DASHES)
    has_profile = bool(words) and (
        names_profile(words[0]) if after_dashes is None else len(words) > after_dashes
    )
    return _published_image(image, words[0] if has_profile else profile_flag, variant), words


def _shell_subject(image: str | None, profile: str | None, variant: Variant) -> Project | PublishedImage:
    return _published_image(image, profile, variant) if image else options.load_project(profile, variant)


_image = click.option(
    "--image",
    type=options.Checked("image", lambda text: text if text.endswith(".sif") else image_reference(text)),
    help="Run an image that envbuild built, with no profile. It is pulled if it is missing.",
)
_invocation = options.group(
    "invocation",
    _run_subject,
    words=options.words,
    profile_flag=options.profile_flag,
    image=_image,
    variant=options.variant,
)
_subject = options.group(
    "subject", _shell_subject, profile=options.profile, image=_image, variant=options.variant
)


@options.command("run", _container, _print, _invocation, options.settings)
@click.option("-d", "--detach", is_flag=True, help="Run in the background, and print the run's name.")
def run_command(
    invocation: tuple[Project | PublishedImage, tuple[str, ...]],
    detach: bool,
    request: RunRequest,
    only_print: bool,
    settings: Settings,
) -> None:
    """Run a command in a profile's image, with your GPUs, user and working folder.

    A missing image is built first. Editing your code needs no new build. Without COMMAND, it runs the
    profile's `command`, or else a shell.

    Examples:
      envbuild run -- python train.py
      envbuild run --image registry.example.org/lab/envs:detr
      envbuild run --detach --name train --env-file .env -- python train.py
      envbuild run k80-cuda11.4-tf2.11 --mount /mnt/fast_scratch:/data --gpus 0,1 --print
    """
    subject, command = invocation
    name = request.name or (f"run-{secrets.token_hex(3)}" if detach else None)
    _start(subject, replace(request, command=command, detach=detach, name=name), only_print, settings)


@options.command("shell", _container, _print, _subject, options.settings)
def shell_command(
    subject: Project | PublishedImage, request: RunRequest, only_print: bool, settings: Settings
) -> None:
    """Open a shell in a new container, set up as for `run`.

    Examples:
      envbuild shell --gpus 0
    """
    _start(subject, replace(request, command=("/bin/bash",)), only_print, settings)


def _start(
    subject: Project | PublishedImage, request: RunRequest, only_print: bool, settings: Settings
) -> None:
    request = replace(request, terminal=sys.stdin.isatty() and (only_print or sys.stdout.isatty()))
    with live_tools(settings) as tools:
        argv = (printable_command if only_print else ready_command)(subject, request, tools)
    if only_print:
        click.echo(shlex.join(argv))
    elif request.detach:
        warnings = start_detached(argv)
        click.echo(f"{warnings}Started. Follow it with: envbuild logs --follow {request.name}", err=True)
        click.echo(request.name)
    else:
        replace_process(argv)
