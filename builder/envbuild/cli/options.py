"""The groups of options that commands share. Each hands its command one ready object."""

import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from envbuild.cli.main import WORDS_AFTER_DASHES
from envbuild.cli.output import Output
from envbuild.core.errors import BadValueError, InputError
from envbuild.core.platforms import Platform, read_platform
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.host.smi import read_smi
from envbuild.machine.files import MAX_TEXT_BYTES, decode, read_text
from envbuild.machine.settings import Settings, load_settings
from envbuild.profile import values
from envbuild.profile.load import names_profile, nearest_profile, shipped_profiles

Command = Callable[..., Any]


class Checked(click.ParamType):  # type: ignore[type-arg]
    """Validates a flag as the profile's key of the same meaning is validated."""

    def __init__(self, name: str, validator: Callable[[str], Any]) -> None:
        self.name, self._validator = name, validator

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._validator(value)
        except BadValueError as error:
            raise error.at(param.opts[0] if param else self.name) from error


class SettingOption(click.Option):
    """About the machine, and so listed apart from a command's own flags."""


class WithSettings(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        own, of_machine = "Options", "This machine's settings (also ENVBUILD_NAME, or in the settings file)"
        sections: dict[str, list[tuple[str, str]]] = {own: [], of_machine: []}
        for param in self.get_params(ctx):
            if record := param.get_help_record(ctx):
                sections[of_machine if isinstance(param, SettingOption) else own].append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


def _complete_profile(ctx: click.Context, param: click.Parameter, typed: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    names = [name for name in shipped_profiles() if name.startswith(typed)]
    return names or [CompletionItem(typed, type="file")]


def _or_nearest(ctx: click.Context, param: click.Parameter, given: str | None) -> str | None:
    return nearest_profile() if given is None and not ctx.resilient_parsing else given


def profile_argument(name: str = "profile", **details: Any) -> Callable[[Command], Command]:
    """PROFILE, which is the nearest envbuild.yaml when it is left out.

    With `required=False` it is None instead, for a command whose flags may name another subject.
    """
    if not details:
        details = {"required": False, "callback": _or_nearest}
    return click.argument(name, shell_complete=_complete_profile, **details)


def profile_and_command(command: Command) -> Command:
    """`[PROFILE] [-- COMMAND]`, for a command that takes `profile` and `command`."""

    @functools.wraps(command)
    def told_apart(profile: str | None, **given: Any) -> Any:
        words = () if profile is None else (profile, *given["command"])
        if not words or not _starts_with_profile(words):
            profile, given["command"] = nearest_profile(), words
        return command(profile=profile, **given)

    words = click.argument("command", nargs=-1, metavar="[-- COMMAND]")
    return profile_argument(required=False)(words(told_apart))


def _starts_with_profile(words: tuple[str, ...]) -> bool:
    first, after_dashes = words[0], click.get_current_context().meta.get(WORDS_AFTER_DASHES)
    if names_profile(first) or (after_dashes is not None and len(words) > after_dashes):
        return True
    # Unlike Path.is_file, this takes a word that is too long for a file's name.
    is_beside = any(os.path.isfile(first + suffix) for suffix in (".yaml", ".yml"))  # noqa: PTH113
    try:
        nearest_profile()
    except InputError:
        return is_beside or after_dashes is None
    # After `--`, `train` is a command although the project has a train.yaml.
    return is_beside and after_dashes is None


def group(
    argument: str, make: Callable[..., Any], /, **options: Callable[[Command], Command]
) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathered(**given: Any) -> Any:
            parts = {name: given.pop(name) for name in options}
            return command(**given, **{argument: make(**parts)})

        decorated: Command = gathered
        for option in reversed(options.values()):
            decorated = option(decorated)
        return decorated

    return decorate


def _host(gpu: tuple[str, ...], driver: str | None, smi: str | None) -> Host | None:
    if smi is None:
        names = [name.strip() for text in gpu for name in text.split(",")]
        return Host.named(names, driver, "the command line") if gpu or driver else None
    if gpu or driver:
        raise InputError("--smi cannot be combined with --gpu or --driver", "Give one or the other.")
    text = decode(sys.stdin.buffer.read(MAX_TEXT_BYTES)) if smi == "-" else read_text(Path(smi), "--smi")
    place = "standard input" if smi == "-" else smi
    host = read_smi(text.replace("\xa0", " "), f"nvidia-smi output in {place}")
    if not host.is_known and not host.problems:
        raise InputError(
            f"{place} names no GPU and no driver", "Save the whole output of `nvidia-smi` in it."
        )
    return host


def _variant(cpu: bool, cuda_from: Any, base_image: str | None, platform: Platform | None) -> Variant:
    if cpu and cuda_from:
        raise InputError("--cpu cannot be combined with --cuda-from", "Give one or the other.")
    return Variant("none" if cpu else cuda_from, base_image, platform)


debug = click.option("--debug", is_flag=True, expose_value=False, help="Show a traceback on failure.")
_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")

output = group("output", Output, as_json=_json)
report = group(
    "output",
    Output,
    as_json=_json,
    strict=click.option("--strict", is_flag=True, help="Exit with 1 on `warning` and `unknown` too."),
)
host = group(
    "given_host",
    _host,
    gpu=click.option(
        "--gpu", multiple=True, metavar="NAME", help="A GPU's name or compute capability; repeatable."
    ),
    driver=click.option(
        "--driver", type=Checked("version", values.driver_version), help="The driver's version."
    ),
    smi=click.option("--smi", metavar="FILE", help="Saved output of nvidia-smi; - reads standard input."),
)
platform = click.option(
    "--platform",
    type=Checked("platform", read_platform),
    help="linux/amd64 or linux/arm64; by default the profile's, or that of the GPU.",
)
variant = group(
    "variant",
    _variant,
    cpu=click.option("--cpu", is_flag=True, help="The same versions without CUDA."),
    cuda_from=click.option(
        "--cuda-from", type=click.Choice(["image", "pip", "conda"]), help="Where CUDA comes from."
    ),
    base_image=click.option(
        "--base-image", type=Checked("image", values.image_reference), help="Another base image."
    ),
    platform=platform,
)
settings = group(
    "settings",
    lambda **flags: load_settings(flags),
    **{
        name: click.option(
            f"--{name.replace('_', '-')}",
            metavar={
                "ca_bundle": "FILE",
                "base_mirror": "REGISTRY",
                "build_network": "NAME",
                "registry": "REPOSITORY",
                "builder": "NAME",
                "engine": "NAME",
                "scratch_dir": "DIR",
                "image_dir": "DIR",
                "jobs": "N",
            }.get(name, "URL"),
            help=field.description,
            cls=SettingOption,
        )
        for name, field in Settings.model_fields.items()
    },
)
locked = click.option("--locked", "frozen", is_flag=True, help="Refuse a lock that is missing or stale.")
cuda = click.option("--cuda", type=Checked("x.y", values.cuda_version), help="With this CUDA version.")
python = click.option("--python", type=Checked("x.y", values.python_version), help="With this Python.")
SPEC = Checked("spec", values.framework)
mounts = click.option(
    "--mount", "mounts", multiple=True, metavar="HOST:CONTAINER[:ro]", help="Mount a folder; repeatable."
)
