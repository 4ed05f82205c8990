"""The groups of options that commands share. Each hands its command one ready object."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from envbuild.cli.output import Output
from envbuild.errors import BadValueError, InputError
from envbuild.files import MAX_TEXT_BYTES, decode, read_text
from envbuild.host import Host
from envbuild.host.smi import read_smi
from envbuild.profile import values
from envbuild.profile.load import shipped_profiles
from envbuild.settings import Settings, load_settings
from envbuild.workflow.variant import Variant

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


def _complete_profile(ctx: click.Context, param: click.Parameter, typed: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    names = [name for name in shipped_profiles() if name.startswith(typed)]
    return names or [CompletionItem(typed, type="file")]


def profile_argument(name: str = "profile", **details: Any) -> Callable[[Command], Command]:
    return click.argument(name, shell_complete=_complete_profile, **details)


def _group(
    argument: str, make: Callable[..., Any], **options: Callable[[Command], Command]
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


def _variant(cpu: bool, cuda_from: Any, base_image: str | None) -> Variant:
    if cpu and cuda_from:
        raise InputError("--cpu cannot be combined with --cuda-from", "Give one or the other.")
    return Variant("none" if cpu else cuda_from, base_image)


debug = click.option("--debug", is_flag=True, expose_value=False, help="Show a traceback on failure.")
_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")

output = _group("output", Output, as_json=_json)
report = _group(
    "output",
    Output,
    as_json=_json,
    strict=click.option("--strict", is_flag=True, help="Exit with 1 on `warning` and `unknown` too."),
)
host = _group(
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
variant = _group(
    "variant",
    _variant,
    cpu=click.option("--cpu", is_flag=True, help="The same versions without CUDA."),
    cuda_from=click.option(
        "--cuda-from", type=click.Choice(["image", "pip", "conda"]), help="Where CUDA comes from."
    ),
    base_image=click.option(
        "--base-image", type=Checked("image", values.image_reference), help="Another base image."
    ),
)
settings = _group(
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
            }.get(name, "URL"),
            help=field.description,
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
