"""Gets a locked profile's image: from this engine, or else from the registry, or else by building it."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Literal

from envbuild.engine.protocols import LOCK_LABEL
from envbuild.errors import InputError, OutsideError
from envbuild.render.context import SourceChangedError
from envbuild.workflow import publishing
from envbuild.workflow.locking import Locked
from envbuild.workflow.making import BASE_LABEL, make_image
from envbuild.workflow.tools import Tools

PROFILE_LABEL = "envbuild.profile"

Origin = Literal["local", "registry", "built"]
ORIGINS: dict[Origin, str] = {"local": "Up to date", "registry": "Pulled", "built": "Built"}


def ensure_image(locked: Locked, tools: Tools) -> tuple[Locked, Origin]:
    """Returns `locked` anew if a source file was saved before it could be copied, since that changes the tag."""
    try:
        return locked, _obtain(locked, tools)
    except SourceChangedError as error:
        tools.progress.result(f"Starting again, since {error.problem}")
        fresh = replace(locked)
        return fresh, _obtain(fresh, tools)


def built_image(locked: Locked, tools: Tools) -> str:
    if tools.engine.images.find(locked.tag) is None:
        fix = f"Run `envbuild build {locked.reference}` with the same options."
        raise InputError(f"{locked.tag} has not been built", fix)
    return locked.tag


def _obtain(locked: Locked, tools: Tools) -> Origin:
    if _is_current(locked, tools):
        return "local"
    if tools.settings.registry:
        try:
            publishing.pull(locked, tools)
        except OutsideError as error:
            tools.progress.result(f"Building it, since {error.message}")
        else:
            return "registry"
    tools.progress.step(f"Building {locked.tag}")
    for finding in locked.own_files.findings:
        tools.progress.result(finding.message)
    make_image(locked.tag, locked.recipe, locked.own_files.files, locked.profile, tools, _records(locked))
    return "built"


def _is_current(locked: Locked, tools: Tools) -> bool:
    """A base's name can come to mean another image. With a registry, all share the image that was pushed first."""
    built = tools.engine.images.find(locked.tag)
    if built is None or tools.settings.registry:
        return built is not None
    base = tools.engine.images.find(tools.settings.image(locked.lock.plan.base_image))
    return base is None or built.labels.get(BASE_LABEL) == base.id


def _records(locked: Locked) -> dict[str, str]:
    stated = locked.profile.model_dump(exclude_defaults=True, by_alias=True, exclude={"mounts"})
    return {
        PROFILE_LABEL: json.dumps(stated, default=_portable),
        LOCK_LABEL: locked.lock.model_dump_json(exclude_defaults=True),
    }


def _portable(value: object) -> str:
    """A label travels with the image, so it does not tell where things lay on this machine."""
    return value.resolve().name if isinstance(value, Path) else str(value)
