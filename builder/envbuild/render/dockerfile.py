"""Writes a recipe's steps as a Dockerfile, through the templates in dockerfiles/."""

import re
import shlex
from collections.abc import Callable
from functools import cache

import jinja2

from envbuild.machine.files import shipped
from envbuild.machine.settings import Settings
from envbuild.render import quoting
from envbuild.render.context import Context
from envbuild.render.mirrors import mirror_variables
from envbuild.render.steps import Recipe

# What a step that downloads is lent: the logins, and a cache that outlives its layer.
_BUILDKIT_MOUNTS = (
    "--mount=type=secret,id=netrc --mount=type=secret,id=mirrors "
    "--mount=type=cache,id=envbuild,target=/var/cache/envbuild "
)
# Longer than the start that most RUN instructions share.
_TELLING_LENGTH = 45


def dockerfile(recipe: Recipe, settings: Settings, for_buildkit: bool) -> str:
    return (
        templates()
        .get_template("Dockerfile.j2")
        .render(
            recipe=recipe,
            plan=recipe.lock.plan,
            mirrored=settings.image,
            command=build_command(recipe, settings),
            mounts=_BUILDKIT_MOUNTS if for_buildkit else "",
            # Only BuildKit runs stages side by side.
            side_stages=[layer for layer in recipe.wheel_layers if layer.can_install_apart and for_buildkit],
        )
    )


def build_command(recipe: Recipe, settings: Settings) -> str:
    """Return the `docker build` command for a rendered folder, without the folder's name."""
    mirrors = [f"--build-arg={name}={text}" for name, text in mirror_variables(settings).items()]
    network = [f"--network={settings.build_network}"] if settings.build_network else []
    return shlex.join(["docker", "build", "--platform", recipe.platform.value, *network, *mirrors])


def stage_finder(recipe: Recipe) -> Callable[[str], str | None]:
    """From an instruction, as an engine prints it, to the stage of the step that wrote it."""
    stages: dict[str, str | None] = {}
    for step in recipe.steps:
        template = templates().get_template(f"steps/{step.template}.j2")
        text = template.render(recipe=recipe, plan=recipe.lock.plan, step=step, mounts="", side_stages=[])
        for line in text.replace("\\\n", "").splitlines():
            if line.startswith(("RUN ", "COPY ")):
                stages.setdefault(_start(line), step.stage)
    return lambda instruction: stages.get(_start(instruction))


def _start(instruction: str) -> str:
    """Further on, engines expand variables and BuildKit's steps take other flags."""
    return " ".join(re.sub(r"--mount=\S+", "", instruction).split())[:_TELLING_LENGTH]


def with_dockerfile(files: Context, recipe: Recipe, settings: Settings, for_buildkit: bool) -> Context:
    return Context(files.entries | {"Dockerfile": dockerfile(recipe, settings, for_buildkit).encode()})


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(shipped("dockerfiles")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        word=quoting.word, string=quoting.string, shell=quoting.shell, argv=quoting.argv
    )
    return environment
