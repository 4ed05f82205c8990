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
    """Returns `environment` anew if a source file was saved before it could be copied, since that changes the tag."""
    try:
        origin = _obtain(environment, tools)
    except SourceChangedError as error:
        tools.progress.result(f"Starting again, since {error.problem}")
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
        problem += f": the source's files or the smoke checks have changed since {last_build.tag} was"
        fix += (
            f" `smoke`, `audit` and `export` take the earlier image as it is with `--image {last_build.tag}`."
        )
    raise InputError(problem, fix)


def _obtain(environment: Environment, tools: Tools) -> Origin:
    if (built := tools.engine.images.find(environment.tag)) and is_current(built, environment, tools):
        return "local"
    if tools.settings.registry:
        try:
            registry.pull(environment, tools)
        except OutsideError as error:
            tools.progress.result(f"Building it, since {error.message}")
        else:
            return "registry"
    tools.progress.step(f"Building {environment.tag}")
    for finding in environment.own_files.findings:
        tools.progress.result(finding.message)
    make_image(
        environment.tag,
        environment.recipe,
        environment.own_files.files,
        environment.profile,
        tools,
        _records(environment),
    )
    return "built"


def is_current(built: Image, environment: Environment, tools: Tools) -> bool:
    """A base's name can come to mean another image. With a registry, all share the image that was pushed first."""
    if tools.settings.registry:
        return True
    base = tools.engine.images.find(tools.settings.image(environment.lock.plan.base_image))
    return base is None or built.labels.get(BASE_LABEL) == base.id


def portable_profile(profile: Profile) -> str:
    stated = profile.model_dump(exclude_defaults=True, by_alias=True, exclude={"mounts", "description"})
    return json.dumps(stated, default=_portable)


def source_digest(environment: Environment) -> str:
    """Of the local files under /src. Empty if there are none."""
    entries = {
        path: each for path, each in environment.own_files.files.entries.items() if path.startswith("src/")
    }
    return Context(entries).digest()[:12] if entries else ""


def _records(environment: Environment) -> dict[str, str]:
    return {
        PROFILE_LABEL: portable_profile(environment.profile),
        SOURCE_LABEL: source_digest(environment),
        LOCK_LABEL: environment.lock.model_dump_json(exclude_defaults=True),
    }


def _portable(value: object) -> str:
    """A label travels with the image, so it does not tell where things lay on this machine."""
    return value.resolve().name if isinstance(value, Path) else str(value)
