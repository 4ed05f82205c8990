"""The options that commands share. An option group passes its values to the command as a single object."""

import functools
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from envbuild.cli.main import WORDS_AFTER_DASHES
from envbuild.cli.output import Output
from envbuild.core.errors import BadValueError, InputError
from envbuild.core.platforms import Platform, read_platform
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.host.smi import read_smi
from envbuild.machine.files import MAX_TEXT_BYTES, decode, read_text
from envbuild.machine.settings import Settings, load_settings
from envbuild.profile import values
from envbuild.profile.load import names_profile, nearest_profile, profile_file, shipped_profiles

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


class Checked(click.ParamType):  # type: ignore[type-arg]
    """A flag's type, which uses the validator of the profile key with the same meaning."""

    def __init__(self, name: str, validator: Callable[[str], Any]) -> None:
        self.name = name
        self._validator = validator

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._validator(value)
        except BadValueError as error:
            raise error.at(param.opts[0] if param else self.name) from error


class _CommandWithSettings(click.Command):
    """A command whose help lists the machine's settings apart from its other options."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for param in self.get_params(ctx):
            title = _SETTINGS_TITLE if param.name in Settings.model_fields else "Options"
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                sections.setdefault(title, []).append(record)
        for title, records in sorted(sections.items()):
            with formatter.section(title):
                formatter.write_dl(records)


def command(name: str, *shared: Decorator, **attributes: Any) -> Callable[[Command], click.Command]:
    """Define a command that has the function's own parameters, then the `shared` ones, then --debug."""

    def decorate(function: Command) -> click.Command:
        params = click.command(name)(function).params
        # Click rewraps every paragraph that does not start with \b.
        attributes["help"] = (inspect.getdoc(function) or "").replace("\nExamples:", "\n\b\nExamples:")
        for add_options in reversed((*shared, debug)):
            function = add_options(function)
        return click.command(name, cls=_CommandWithSettings, params=params, **attributes)(function)

    return decorate


def group(argument: str, make: Callable[..., Any], /, **members: Decorator) -> Decorator:
    """Combine options or other groups. The command receives `make(**their_values)` as `argument`."""

    def decorate(function: Command) -> Command:
        @functools.wraps(function)
        def wrapper(**arguments: Any) -> Any:
            member_values = {name: arguments.pop(name) for name in members}
            return function(**arguments, **{argument: make(**member_values)})

        decorated: Command = wrapper
        for add_member in reversed(members.values()):
            decorated = add_member(decorated)
        return decorated

    return decorate


def refuse_together(flags: dict[str, object]) -> None:
    """Raise a usage error if more than one of these flags has a value."""
    used = [flag for flag, value in flags.items() if value]
    if len(used) > 1:
        raise click.UsageError(f"{used[0]} cannot be combined with {used[1]}. Pass only one of them.")


def complete_profile(ctx: click.Context, param: click.Parameter, prefix: str) -> list[Any]:
    names = [name for name in shipped_profiles() if name.startswith(prefix)]
    return names or [CompletionItem(prefix, type="file")]


def load_project(profile: str | None, variant: Variant) -> Project:
    return Project.named(nearest_profile() if profile is None else profile, variant)


def _profile(profile: str | None, profile_flag: str | None) -> str | None:
    refuse_together({"PROFILE": profile, "--profile": profile_flag})
    return profile if profile_flag is None else profile_flag


def split_invocation(
    words: tuple[str, ...], profile_flag: str | None, variant: Variant
) -> tuple[Project, tuple[str, ...]]:
    """Split `[PROFILE] [-- COMMAND]` into a project and a command."""
    after_dashes = click.get_current_context().meta.get(WORDS_AFTER_DASHES)
    is_before_dashes = after_dashes is not None and len(words) > after_dashes
    may_be_profile = words and profile_flag is None
    if is_before_dashes or (may_be_profile and _is_profile(words[0], after_dashes is not None)):
        return load_project(_profile(words[0], profile_flag), variant), words[1:]
    return load_project(profile_flag, variant), words


def _is_profile(word: str, is_after_dashes: bool) -> bool:
    if names_profile(word):
        return True
    # A word that is itself a file, such as ./train.sh, is a command.
    has_file = profile_file(word) not in (None, Path(word))
    try:
        nearest_profile()
    except InputError:
        return has_file or not is_after_dashes
    # After `--`, `train` is a command even if the project has a train.yaml.
    return has_file and not is_after_dashes


def _host(gpu: tuple[str, ...], driver: str | None, smi: str | None) -> Host | None:
    refuse_together({"--smi": smi, "--gpu or --driver": gpu or driver})
    if smi is None:
        names = [name.strip() for text in gpu for name in text.split(",")]
        return Host.named(names, driver, "the command line") if gpu or driver else None
    text = decode(sys.stdin.buffer.read(MAX_TEXT_BYTES)) if smi == "-" else read_text(Path(smi), "--smi")
    place = "standard input" if smi == "-" else smi
    host = read_smi(text.replace("\xa0", " "), f"nvidia-smi output in {place}")
    if not host.is_known and not host.problems:
        raise InputError(f"{place} names no GPU and no driver", "Pass the complete output of `nvidia-smi`.")
    return host


def _variant(cpu: bool, cuda_from: Any, base_image: str | None, platform: Platform | None) -> Variant:
    refuse_together({"--cpu": cpu, "--cuda-from": cuda_from})
    return Variant("none" if cpu else cuda_from, base_image, platform)


def _setting(name: str) -> Decorator:
    flag = f"--{name.replace('_', '-')}"
    metavar = _SETTING_METAVARS.get(name, "URL")
    return click.option(flag, metavar=metavar, help=Settings.model_fields[name].description)


_SETTINGS_TITLE = "Settings of this machine (also ENVBUILD_NAME, or in the settings file)"
_SETTING_METAVARS = {
    "ca_bundle": "FILE",
    "base_mirror": "REGISTRY",
    "registry": "REPOSITORY",
    "jobs": "N",
    **dict.fromkeys(("build_network", "builder", "engine"), "NAME"),
    **dict.fromkeys(("scratch_dir", "image_dir"), "DIR"),
}
SPEC = Checked("spec", values.framework)
IMAGE = Checked("image", values.image_reference)

debug = click.option("--debug", is_flag=True, expose_value=False, help="Show a traceback on failure.")
locked = click.option("--locked", "frozen", is_flag=True, help="Fail if the lock is missing or out of date.")
cuda = click.option("--cuda", type=Checked("x.y", values.cuda_version), help="The CUDA version.")
python = click.option("--python", type=Checked("x.y", values.python_version), help="The Python version.")
mounts = click.option(
    "--mount", "mounts", multiple=True, metavar="HOST:CONTAINER[:ro]", help="Mount a folder; repeatable."
)
platform = click.option(
    "--platform",
    type=Checked("platform", read_platform),
    help="linux/amd64 or linux/arm64. The default is the profile's platform, or else the GPU's.",
)
profile_flag = click.option(
    "--profile",
    "profile_flag",
    metavar="PROFILE",
    shell_complete=complete_profile,
    help="A profile's file, folder or name. The default is the envbuild.yaml here or above.",
)
_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_strict = click.option("--strict", is_flag=True, help="Also exit with 1 on `warning` and `unknown`.")

output = group("output", Output, as_json=_json)
report = group("output", Output, as_json=_json, strict=_strict)
_settings = {name: _setting(name) for name in Settings.model_fields}
settings = group("settings", lambda **flags: load_settings(flags), **_settings)
host = group(
    "given_host",
    _host,
    gpu=click.option(
        "--gpu", multiple=True, metavar="NAME", help="A GPU's name or compute capability; repeatable."
    ),
    driver=click.option(
        "--driver", type=Checked("version", values.driver_version), help="The NVIDIA driver's version."
    ),
    smi=click.option("--smi", metavar="FILE", help="The target's saved nvidia-smi output; - is stdin."),
)
variant = group(
    "variant",
    _variant,
    cpu=click.option("--cpu", is_flag=True, help="Use an image without CUDA."),
    cuda_from=click.option(
        "--cuda-from", type=click.Choice(["image", "pip", "conda"]), help="Where to get the CUDA libraries."
    ),
    base_image=click.option("--base-image", type=IMAGE, help="The Debian or Ubuntu image to start from."),
    platform=platform,
)
profile = group(
    "profile",
    _profile,
    profile=click.argument("profile", required=False, shell_complete=complete_profile),
    profile_flag=profile_flag,
)
project = group("project", load_project, profile=profile, variant=variant)
words = click.argument("words", nargs=-1, metavar="[PROFILE] [-- COMMAND]", shell_complete=complete_profile)
invocation = group("invocation", split_invocation, words=words, profile_flag=profile_flag, variant=variant)
