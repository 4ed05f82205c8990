"""The command group, and the one place where failures become messages and exit statuses."""

import errno
import importlib
import json
import signal
import sys
import traceback
from itertools import takewhile
from typing import NoReturn

import click

from envbuild import __version__
from envbuild.core.errors import EnvbuildError, InputError, OutsideError, did_you_mean
from envbuild.machine.places import full_folders, written_folders
from envbuild.machine.urls import redacted

# Each job's commands, with their modules. Loaded on demand, so that `check` does not wait for the Docker SDK.
JOBS = {
    "Get code running": {"revive": "fix", "init": "init", "fix": "fix", "build": "build"},
    "Work in it": {
        **dict.fromkeys(("run", "shell"), "run"),
        **dict.fromkeys(("ps", "logs", "exec", "stop"), "long_runs"),
    },
    "Change its packages": {"add": "packages", "remove": "packages", "lock": "make", "diff": "packages"},
    "Find out what fits, and what failed": {
        "doctor": "doctor",
        **dict.fromkeys(("suggest", "check"), "advise"),
        "explain": "explain",
        "smoke": "smoke",
        "audit": "audit",
    },
    "Take it elsewhere": {"push": "ship", "pull": "ship", "export": "export", "render": "make"},
    "Look around and tidy up": {
        **dict.fromkeys(("list", "show", "schema", "completion"), "browse"),
        "prune": "prune",
    },
}
COMMANDS = {name: module for commands in JOBS.values() for name, module in commands.items()}
RUN_FAILED = 125
# Click drops the `--`, which tells a profile from a command.
WORDS_AFTER_DASHES = "envbuild.words_after_dashes"


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(
            importlib.import_module(f"envbuild.cli.{COMMANDS[cmd_name]}"), f"{cmd_name}_command"
        )
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for job, names in JOBS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(width), each.get_short_help_str(120)) for name, each in commands.items()]
                )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            raise click.UsageError(
                f"No such command '{args[0]}'. {did_you_mean(args[0], COMMANDS)}".strip(), ctx
            )
        if "--" in args:
            ctx.meta[WORDS_AFTER_DASHES] = len(args) - args.index("--") - 1
        return super().resolve_command(ctx, args)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="envbuild")
@click.option("--debug", is_flag=True, expose_value=False, help="Show a traceback on failure.")
def cli() -> None:
    """Build GPU training environments as containers, for the GPU and driver that you have.

    \b
    Examples:
      envbuild doctor                          # this machine, and the profiles that fit it
      envbuild revive ~/paper                  # from a paper's code to an image in which it starts
      envbuild init --framework jax            # a profile with the newest JAX that runs here
      envbuild build k80-cuda11.4-tf2.11       # check, lock, build and smoke-test
      envbuild run -- python train.py
    """


def main() -> NoReturn:
    own = list(takewhile(lambda word: word != "--", sys.argv[1:]))
    # Containers and scratch files are removed on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(cli.main(prog_name="envbuild", standalone_mode=False) or 0)
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        sys.exit(130)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except Exception as error:
        if "--debug" in own:
            click.echo(redacted(traceback.format_exc()), err=True, nl=False)
        failure = _as_failure(error)
        message, fix = redacted(failure.message), redacted(failure.fix)
        if "--json" in own:
            remedies = [remedy.as_json() for remedy in failure.remedies]
            click.echo(
                json.dumps({"error": {"message": message, "fix": fix, "remedies": remedies}}, indent=2)
            )
        else:
            click.echo(f"{click.style('error:', fg='red', bold=True)} {message}\n  fix: {fix}", err=True)
        command = next((word for word in own if not word.startswith("-")), None)
        sys.exit(RUN_FAILED if command in ("run", "shell", "exec") else failure.exit_status)


def _as_failure(error: Exception) -> EnvbuildError:
    if isinstance(error, EnvbuildError):
        return error
    if isinstance(error, click.UsageError):
        command = error.ctx.command_path if error.ctx else "envbuild"
        return InputError(error.format_message(), f"See `{command} --help`.")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        # A failed write names no file, and a quota leaves the disk looking free.
        folders = error.filename or " or ".join(map(str, full_folders() or written_folders()))
        fix = "Free some room there, or name other folders in ENVBUILD_CACHE_DIR and TMPDIR."
        return OutsideError(f"cannot write to {folders}: {error.strerror}", fix)
    if isinstance(error, OSError):
        return OutsideError(str(error), "Check the path's permissions and the free space on its disk.")
    fix = "This is a bug in envbuild. Please report it, with the output of --debug."
    return OutsideError(f"{type(error).__name__}: {error}", fix)
