"""Gets a locked profile's image: from this engine, or else from the registry, or else by building it."""

import json
from pathlib import Path
from typing import Any, Literal

from envbuild.credentials import download_urls, netrc_for
from envbuild.engine import buildx, images
from envbuild.engine.client import Engine
from envbuild.engine.leftovers import LOCK_LABEL
from envbuild.errors import InputError, OutsideError
from envbuild.profile.load import LoadedProfile
from envbuild.progress import Progress
from envbuild.settings import Settings, redacted
from envbuild.workflow import publishing
from envbuild.workflow.locking import Locked
from envbuild.workflow.materials import add_materials

PROFILE_LABEL, BASE_LABEL = "envbuild.profile", "envbuild.base-id"


Origin = Literal["local", "registry", "built"]
ORIGINS: dict[Origin, str] = {"local": "Up to date", "registry": "Pulled", "built": "Built"}


def ensure_image(
    engine: Engine, locked: Locked, settings: Settings, progress: Progress
) -> tuple[str, Origin]:
    """The image's tag, and where it came from."""
    tag = locked.tag
    built, base = (
        images.inspect(engine, tag),
        images.inspect(engine, settings.image(locked.lock.plan.base_image)),
    )
    # A base's name can come to mean another image. With a registry, all share the image that was pushed first.
    if built and (base is None or settings.registry or labels_of(built).get(BASE_LABEL) == base["Id"]):
        return tag, "local"
    if settings.registry:
        try:
            publishing.pull(engine, locked, settings, progress)
        except OutsideError as error:
            progress.result(f"Building it, since {error.message}")
        else:
            return tag, "registry"
    _build(engine, locked, settings, progress)
    return tag, "built"


def _build(engine: Engine, locked: Locked, settings: Settings, progress: Progress) -> None:
    plan, context = locked.lock.plan, locked.context(settings)
    private = [url for url in settings.download_urls if redacted(url) != url]
    if private and settings.builder != "buildx":
        raise InputError(
            f"{redacted(private[0])} needs a login, which this builder could only put into the image",
            "Pass `--builder buildx`, which takes it as a secret.",
        )
    progress.step(f"Building {locked.tag}")
    base = images.ensure(engine, settings.image(plan.base_image), progress)
    if plan.toolkit_image:
        images.ensure(engine, settings.image(plan.toolkit_image), progress)
    add_materials(context, locked.lock, settings, progress)
    labels = _labels(locked, base)
    with context.as_tar() as archive:
        if settings.builder == "buildx":
            netrc = netrc_for(download_urls(locked.profile, settings))
            buildx.build(archive, locked.tag, labels, netrc, settings, progress)
        else:
            images.build(engine, archive, locked.tag, labels, settings, progress)


def _labels(locked: Locked, base: dict[str, Any]) -> dict[str, str]:
    stated = locked.profile.model_dump(exclude_defaults=True, by_alias=True, exclude={"mounts"})
    # A base that was never in a registry has none.
    digests = [reference.partition("@")[2] for reference in base.get("RepoDigests") or []]
    return {
        "org.opencontainers.image.title": locked.name,
        "org.opencontainers.image.base.name": locked.lock.plan.base_image,
        **({"org.opencontainers.image.base.digest": digests[0]} if digests else {}),
        BASE_LABEL: base["Id"],
        PROFILE_LABEL: json.dumps(stated, default=_portable),
        LOCK_LABEL: locked.lock.model_dump_json(exclude_defaults=True),
    }


def built_image(engine: Engine, locked: Locked, loaded: LoadedProfile) -> str:
    tag = locked.tag
    if images.inspect(engine, tag) is None:
        raise InputError(
            f"{tag} has not been built", f"Run `envbuild build {loaded.reference}` with the same options."
        )
    return tag


def labels_of(image: dict[str, Any]) -> dict[str, str]:
    return image.get("Config", {}).get("Labels") or {}


def _portable(value: object) -> str:
    """A label travels with the image, so it does not tell where things lay on this machine."""
    return value.resolve().name if isinstance(value, Path) else str(value)
