"""Gets a locked profile's image: from this engine, or else from the registry, or else by building it."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Literal

from envbuild.builds.image import BASE_LABEL, make_image
from envbuild.core.errors import InputError, OutsideError
from envbuild.engine.protocols import LOCK_LABEL, Image
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.images import registry
from envbuild.images.last_build import last_build_folder, read_last_build, save_last_build
from envbuild.profile.schema import Profile
from envbuild.render.context import Context, SourceChangedError

PROFILE_LABEL = "envbuild.profile"
SOURCE_LABEL = "envbuild.source"

Origin = Literal["local", "registry", "built"]
ORIGINS: dict[Origin, str] = {"local": "Up to date", "registry": "Pulled", "built": "Built"}


def ensure_image(environment: Environment, tools: Tools) -> tuple[Environment, Origin]:
    """Get the image, and return its environment: a new one, with a new tag, if a source file changed meanwhile."""
    try:
        origin = _obtain(environment, tools)
    except SourceChangedError as error:
        tools.progress.result(f"Restarting the build, since {error.problem}")
        environment = replace(environment)
        origin = _obtain(environment, tools)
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
    labels = {
        PROFILE_LABEL: portable_profile(environment.profile),
        SOURCE_LABEL: source_digest(environment),
        LOCK_LABEL: environment.lock.model_dump_json(exclude_defaults=True),
    }
    files = environment.own_files.files
    make_image(environment.tag, environment.recipe, files, environment.profile, tools, labels)
    return "built"


def is_current(built: Image, environment: Environment, tools: Tools) -> bool:
    """Check that the image's base has not been replaced. With a registry, the first image pushed always counts."""
    if tools.settings.registry:
        return True
    base = tools.engine.images.find(tools.settings.image(environment.lock.plan.base_image))
    return base is None or built.labels.get(BASE_LABEL) == base.id


def portable_profile(profile: Profile) -> str:
    keys = profile.model_dump(
        exclude_defaults=True, by_alias=True, exclude={"mounts", "description", "rehearsal"}
    )
    return json.dumps(keys, default=_portable)


def source_digest(environment: Environment) -> str:
    """Return a digest of the local files under /src, or an empty string if there are none."""
    entries = environment.own_files.files.entries
    source = {path: entry for path, entry in entries.items() if path.startswith("src/")}
    return Context(source).digest()[:12] if source else ""


def _portable(value: object) -> str:
    """Reduce a path to its last part. A label travels with the image, and must not reveal this machine's paths."""
    return value.resolve().name if isinstance(value, Path) else str(value)
