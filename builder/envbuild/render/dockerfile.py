"""Writes a recipe's steps as a Dockerfile, through the templates in dockerfiles/."""

import re
import shlex
from collections.abc import Callable
from functools import cache

import jinja2

from envbuild.machine.files import shipped
from envbuild.machine.settings import Settings
from envbuild.render.context import Context
from envbuild.render.mirrors import mirror_variables
from envbuild.render.quoting import argv, shell, string, word
from envbuild.render.steps import Recipe

# A step that downloads gets the credentials, and a cache that outlives its layer.
_BUILDKIT_MOUNTS = (
    "--mount=type=secret,id=netrc --mount=type=secret,id=mirrors "
    "--mount=type=cache,id=envbuild,target=/var/cache/envbuild "
)
# Instructions are identified by this many leading characters, which is more than most RUN lines have in common.
_PREFIX_LENGTH = 45


def dockerfile(recipe: Recipe, settings: Settings, for_buildkit: bool) -> str:
    return template("Dockerfile").render(
        recipe=recipe,
        plan=recipe.lock.plan,
        mirrored=settings.image,
        command=build_command(recipe, settings),
        mounts=_BUILDKIT_MOUNTS if for_buildkit else "",
        # Only BuildKit runs stages in parallel.
        side_stages=[layer for layer in recipe.wheel_layers if layer.can_install_apart and for_buildkit],
    )


def build_command(recipe: Recipe, settings: Settings) -> str:
    """Return the `docker build` command for a rendered folder, without the folder's name."""
    mirrors = [f"--build-arg={name}={text}" for name, text in mirror_variables(settings).items()]
    network = [f"--network={settings.build_network}"] if settings.build_network else []
    return shlex.join(["docker", "build", "--platform", recipe.platform.value, *network, *mirrors])


def stage_finder(recipe: Recipe) -> Callable[[str], str | None]:
    """Return a function that maps an instruction, as an engine prints it, to the stage that it belongs to."""
    stages: dict[str, str | None] = {}
    for step in recipe.steps:
        values = {"recipe": recipe, "plan": recipe.lock.plan, "step": step, "mounts": "", "side_stages": []}
        text = template(f"steps/{step.template}").render(values)
        for line in text.replace("\\\n", "").splitlines():
            if line.startswith(("RUN ", "COPY ")):
                stages.setdefault(_prefix(line), step.stage)
    return lambda instruction: stages.get(_prefix(instruction))


def _prefix(instruction: str) -> str:
    """Return the start of an instruction. Later parts differ, since engines expand variables and add flags."""
    return " ".join(re.sub(r"--mount=\S+", "", instruction).split())[:_PREFIX_LENGTH]


def with_dockerfile(files: Context, recipe: Recipe, settings: Settings, for_buildkit: bool) -> Context:
    return Context(files.entries | {"Dockerfile": dockerfile(recipe, settings, for_buildkit).encode()})


def template(name: str) -> jinja2.Template:
    return _environment().get_template(f"{name}.j2")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(shipped("dockerfiles")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(word=word, string=string, shell=shell, argv=argv)
    return environment
