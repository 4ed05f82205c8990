"""Names an image in a registry, and pushes and pulls it."""

from envbuild.core.errors import InputError
from envbuild.core.platforms import DEFAULT_PLATFORM
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment, in_registry
from envbuild.environment.variant import Variant
from envbuild.images.last_build import save_last_build
from envbuild.machine.settings import Settings


def registry_of(settings: Settings) -> str:
    if settings.registry is None:
        fix = "Pass --registry registry.example.org/lab/envs, or set ENVBUILD_REGISTRY."
        raise InputError("no registry is set", fix)
    return settings.registry


def push(environment: Environment, variant: Variant, tools: Tools) -> tuple[str, str]:
    images = tools.engine.images
    exact = in_registry(environment.tag, registry_of(tools.settings))
    # An exact name is never replaced, so that whoever has pinned it goes on getting the same image.
    if not images.is_published(exact):
        images.push_as(environment.tag, exact, tools.progress)
    suffix = {None: "", "none": "-cpu"}.get(variant.cuda_from, f"-{variant.cuda_from}")
    if environment.lock.platform is not DEFAULT_PLATFORM:
        suffix += f"-{environment.lock.platform.architecture}"
    named = exact.rpartition("-")[0] + suffix
    images.push_as(environment.tag, named, tools.progress)
    return exact, named


def pull(environment: Environment, tools: Tools) -> str:
    """Pull the image, and give it the tag that a build would have given it."""
    exact = in_registry(environment.tag, registry_of(tools.settings))
    tools.engine.images.pull_as(exact, environment.tag, environment.lock.platform, tools.progress)
    save_last_build(environment)
    return exact
