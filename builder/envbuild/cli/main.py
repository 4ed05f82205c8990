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

HELP_SECTIONS = {
    "Most used": ("revive", "run", "add", "fix", "explain"),
    "Set up step by step": ("init", "lock", "build", "remove", "diff"),
    "Ask what fits a GPU, without building": ("doctor", "suggest", "check", "show"),
    "Test an image or environment that exists": ("rehearse", "smoke", "audit"),
    "Work with containers": ("shell", "ps", "logs", "exec", "stop"),
    "Use an image elsewhere": ("push", "pull", "export", "render"),
    "Other commands": ("list", "schema", "completion", "prune"),
}
COMMANDS = [name for names in HELP_SECTIONS.values() for name in names]
# Each command is in the module of the same name, except for those listed here under another module.
_EXTRA_COMMANDS_BY_MODULE = {
    "add": ("remove",),
    "check": ("suggest",),
    "export": ("render",),
    "fix": ("revive",),
    "ps": ("logs", "exec", "stop"),
    "push": ("pull",),
    "run": ("shell",),
    "show": ("list", "schema", "completion"),
}
RUN_FAILED = 125
# Click drops the `--` between a profile and a command, so `ctx.meta` stores the number of arguments after it.
WORDS_AFTER_DASHES = "envbuild.words_after_dashes"
# The results that a command has so far. With --json, they are printed together with any error.
PARTIAL_RESULT: dict[str, object] = {}


class LazyGroup(click.Group):
    """A group that imports each command on demand, so that `check` does not wait for the Docker SDK."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return _load_command(name) if name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, names in HELP_SECTIONS.items():
            rows = [(name.ljust(width), _load_command(name).get_short_help_str(120)) for name in names]
            with formatter.section(title):
                formatter.write_dl(rows)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            ctx.fail(f"No such command '{args[0]}'. {did_you_mean(args[0], COMMANDS)}".strip())
        if "--" in args:
            ctx.meta[WORDS_AFTER_DASHES] = len(args) - args.index("--") - 1
        return super().resolve_command(ctx, args)


def _load_command(name: str) -> click.Command:
    module = next((module for module, names in _EXTRA_COMMANDS_BY_MODULE.items() if name in names), name)
    command: click.Command = getattr(importlib.import_module(f"envbuild.cli.{module}"), f"{name}_command")
    return command


@click.group(
    cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, prog_name="envbuild")
@click.option("--debug", is_flag=True, expose_value=False, help="Show a traceback on failure.")
def cli() -> None:
    """Build GPU training environments as containers, for the GPU and driver that you have.

    \b
    Examples:
      envbuild revive ~/paper            # build an image for a paper's code
      envbuild run -- python train.py    # run the code in that image
      envbuild add wandb                 # add a package to it
      envbuild fix --log error.log       # repair it after a failure
      envbuild explain error.log         # find the cause of any failure

    A profile is the YAML file that describes an environment. PROFILE is that file, a folder with an
    envbuild.yaml, or a name from `envbuild list`. By default it is the envbuild.yaml here or above.
    """


def main() -> NoReturn:
    arguments = list(takewhile(lambda word: word != "--", sys.argv[1:]))
    # Treat SIGTERM like Ctrl-C, so that containers and scratch files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(cli.main(prog_name="envbuild", standalone_mode=False) or 0)
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        if PARTIAL_RESULT and "--json" in arguments:
            interrupted = {"message": "interrupted", "fix": "Continue with `envbuild fix`.", "remedies": []}
            click.echo(json.dumps({"error": interrupted, **PARTIAL_RESULT}, indent=2))
        sys.exit(130)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except Exception as error:
        if "--debug" in arguments:
            click.echo(redacted(traceback.format_exc()), err=True, nl=False)
        failure = _as_failure(error)
        message = redacted(failure.message)
        fix = redacted(failure.fix)
        if "--json" in arguments:
            remedies = [remedy.as_json() for remedy in failure.remedies]
            details = {"message": message, "fix": fix, "remedies": remedies}
            click.echo(json.dumps({"error": details, **PARTIAL_RESULT}, indent=2))
        else:
            click.echo(f"{click.style('error:', fg='red', bold=True)} {message}\n  fix: {fix}", err=True)
        command = next((word for word in arguments if not word.startswith("-")), None)
        sys.exit(RUN_FAILED if command in ("run", "shell", "exec") else failure.exit_status)


def _as_failure(error: Exception) -> EnvbuildError:
    if isinstance(error, EnvbuildError):
        return error
    if isinstance(error, click.UsageError):
        command = error.ctx.command_path if error.ctx else "envbuild"
        return InputError(error.format_message(), f"See `{command} --help`.")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        # The error often has no file name, and a disk reports free space even when the user's quota is used up.
        folders = error.filename or " or ".join(map(str, full_folders() or written_folders()))
        fix = "Free some disk space there, or set ENVBUILD_CACHE_DIR and TMPDIR to other folders."
        return OutsideError(f"cannot write to {folders}: {error.strerror}", fix)
    if isinstance(error, OSError):
        return OutsideError(str(error), "Check the path's permissions and the free space on its disk.")
    fix = "This is a bug in envbuild. Please report it, with the output of --debug."
    return OutsideError(f"{type(error).__name__}: {error}", fix)
