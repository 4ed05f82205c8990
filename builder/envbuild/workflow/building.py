"""Builds a locked profile's image, unless it is there already."""

import json
from pathlib import Path
from typing import Any

from envbuild.engine import images
from envbuild.engine.client import Engine
from envbuild.errors import InputError
from envbuild.profile.load import LoadedProfile
from envbuild.progress import Progress
from envbuild.settings import Settings
from envbuild.workflow.locking import Locked
from envbuild.workflow.materials import add_materials

PROFILE_LABEL, LOCK_LABEL, BASE_LABEL = "envbuild.profile", "envbuild.lock", "envbuild.base-id"


def ensure_image(engine: Engine, locked: Locked, settings: Settings, progress: Progress) -> tuple[str, bool]:
    """The image's tag, and whether it had to be built."""
    tag, plan = locked.tag(), locked.lock.plan
    base_image = settings.image(plan.base_image)
    built, base = images.inspect(engine, tag), images.inspect(engine, base_image)
    # A base's name can come to mean another image.
    if built and (base is None or labels_of(built).get(BASE_LABEL) == base["Id"]):
        return tag, False
    context = locked.context(settings)
    base = images.ensure(engine, base_image, progress)
    if plan.toolkit_image:
        images.ensure(engine, settings.image(plan.toolkit_image), progress)
    add_materials(context, locked.lock, settings, progress)
    stated = locked.profile.model_dump(exclude_defaults=True, by_alias=True, exclude={"mounts"})
    labels = {
        "org.opencontainers.image.title": locked.name,
        "org.opencontainers.image.base.name": plan.base_image,
        BASE_LABEL: base["Id"],
        PROFILE_LABEL: json.dumps(stated, default=_portable),
        LOCK_LABEL: locked.lock.model_dump_json(exclude_defaults=True),
    }
    with context.as_tar() as archive:
        images.build(engine, archive, tag, labels, settings, progress)
    return tag, True


def built_image(engine: Engine, locked: Locked, loaded: LoadedProfile) -> str:
    tag = locked.tag()
    if images.inspect(engine, tag) is None:
        raise InputError(
            f"{tag} has not been built", f"Run `envbuild build {loaded.reference}` with the same options."
        )
    return tag


def labels_of(image: dict[str, Any]) -> dict[str, str]:
    return image.get("Config", {}).get("Labels") or {}


def _portable(value: object) -> str:
    """A label travels with the image, so it does not tell where things lay on this machine."""
    return value.name if isinstance(value, Path) else str(value)
