"""An image's names in a registry, and moving it there and back."""

from envbuild.engine import images, registry
from envbuild.engine.client import Engine
from envbuild.errors import InputError
from envbuild.progress import Progress
from envbuild.settings import Settings
from envbuild.workflow.locking import Locked
from envbuild.workflow.variant import Variant


def registry_of(settings: Settings) -> str:
    if settings.registry is None:
        raise InputError(
            "no registry is set", "Pass --registry registry.example.org/lab/envs, or set ENVBUILD_REGISTRY."
        )
    return settings.registry


def push(
    engine: Engine, locked: Locked, variant: Variant, settings: Settings, progress: Progress
) -> list[str]:
    exact = locked.in_registry(registry_of(settings))
    # Whoever has pinned it must go on getting the same image.
    if not registry.has(engine, exact):
        registry.push(engine, locked.tag, exact, progress)
    suffix = {None: "", "none": "-cpu"}.get(variant.cuda_from, f"-{variant.cuda_from}")
    named = exact.rpartition("-")[0] + suffix
    registry.push(engine, locked.tag, named, progress)
    return [exact, named]


def pull(engine: Engine, locked: Locked, settings: Settings, progress: Progress) -> str:
    """Afterwards the image has the name that a build would have given it."""
    exact = locked.in_registry(registry_of(settings))
    images.pull(engine, exact, progress)
    images.rename(engine, exact, locked.tag)
    return exact
