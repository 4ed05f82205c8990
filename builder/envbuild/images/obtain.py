"""Gets a locked profile's image: from this engine, or else from the registry, or else by building it."""

from dataclasses import replace
from typing import Literal

from envbuild.builds.image import BASE_LABEL, make_image
from envbuild.core.errors import InputError, OutsideError
from envbuild.engine.protocols import Image
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.images import registry
from envbuild.images.labels import image_labels, repository_labels
from envbuild.images.last_build import last_build_folder, read_last_build, save_last_build
from envbuild.render.context import SourceChangedError

Origin = Literal["local", "registry", "built"]
ORIGINS: dict[Origin, str] = {"local": "Up to date", "registry": "Pulled", "built": "Built"}


def ensure_image(environment: Environment, tools: Tools) -> tuple[Environment, Origin]:
    """Find, pull or build the image. The returned environment has a new tag if the source changed during the build."""
    try:
        origin = _obtain(environment, tools)
    except SourceChangedError as error:
        tools.progress.result(f"Restarting the build, since {error.problem}")
        environment = replace(environment)
        origin = _obtain(environment, tools)
    if origin != "built":
        _refresh_labels(environment, tools)
    save_last_build(environment)
    return environment, origin


def built_image(environment: Environment, tools: Tools) -> str:
    if tools.engine.images.find(environment.tag):
        return environment.tag
    problem = f"{environment.tag} has not been built"
    fix = f"Run `envbuild build {environment.reference}` with the same options."
    last_build = read_last_build(last_build_folder(environment))
    if last_build and tools.engine.images.find(last_build.tag):
        problem += f": the source or the smoke checks have changed since {last_build.tag} was built"
        fix += f" To use that image with `smoke`, `audit` or `export`, pass `--image {last_build.tag}`."
    raise InputError(problem, fix)


def _obtain(environment: Environment, tools: Tools) -> Origin:
    if (built := tools.engine.images.find(environment.tag)) and is_current(built, environment, tools):
        return "local"
    if tools.settings.registry:
        try:
            registry.pull(environment, tools)
        except OutsideError as error:
            tools.progress.result(f"Building the image instead of pulling it, since {error.message}")
        else:
            return "registry"
    tools.progress.step(f"Building {environment.tag}")
    for finding in environment.own_files.findings:
        tools.progress.result(finding.message)
    labels = image_labels(environment, tools.settings)
    files = environment.own_files.files
    make_image(environment.tag, environment.recipe, files, environment.profile, tools, labels)
    return "built"


def is_current(built: Image, environment: Environment, tools: Tools) -> bool:
    """Return whether the image was built on the current base image. With a registry set, any existing image counts."""
    if tools.settings.registry:
        return True
    base = tools.engine.images.find(tools.settings.image(environment.lock.plan.base_image))
    return base is None or built.labels.get(BASE_LABEL) == base.id


def _refresh_labels(environment: Environment, tools: Tools) -> None:
    """Update the commit and URL labels. A commit that changes none of the image's files does not cause a rebuild."""
    labels = repository_labels(environment)
    image = tools.engine.images.find(environment.tag) if labels else None
    if image and not labels.items() <= image.labels.items():
        tools.engine.builder.relabel(environment.tag, environment.lock.platform, labels)
