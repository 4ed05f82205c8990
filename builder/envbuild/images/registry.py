"""Names an image in a registry, and pushes and pulls it."""

from dataclasses import dataclass

from envbuild.core.errors import InputError
from envbuild.core.platforms import DEFAULT_PLATFORM
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment, in_registry
from envbuild.environment.variant import Variant
from envbuild.images.last_build import save_last_build
from envbuild.machine.settings import Settings


@dataclass(frozen=True)
class Pushed:
    repository: str
    # The name with the immutable tag, which includes a hash, and then the name with the tag that each push updates.
    names: tuple[str, str]
    # The digest of the image just pushed, to which the second name now points.
    digest: str
    # The digest of the first name. It differs from `digest` if another build of the same inputs was pushed first.
    exact_digest: str

    @property
    def pinned(self) -> str:
        return f"{self.repository}@{self.digest}"


def registry_of(settings: Settings) -> str:
    if settings.registry is None:
        fix = "Pass --registry registry.example.org/lab/envs, or set ENVBUILD_REGISTRY."
        raise InputError("no registry is set", fix)
    return settings.registry


def push(environment: Environment, variant: Variant, tools: Tools) -> Pushed:
    images = tools.engine.images
    repository = registry_of(tools.settings)
    exact = in_registry(environment.tag, repository)
    # Never overwrite the tag with the hash, so that anyone who has pinned it keeps getting the same image.
    exact_digest = images.published_digest(exact) or images.push_as(environment.tag, exact, tools.progress)
    suffix = {None: "", "none": "-cpu"}.get(variant.cuda_from, f"-{variant.cuda_from}")
    if environment.lock.platform is not DEFAULT_PLATFORM:
        suffix += f"-{environment.lock.platform.architecture}"
    moving = exact.rpartition("-")[0] + suffix
    return Pushed(
        repository, (exact, moving), images.push_as(environment.tag, moving, tools.progress), exact_digest
    )


def pull(environment: Environment, tools: Tools) -> str:
    """Pull the image, and give it the tag that a build would have given it."""
    exact = in_registry(environment.tag, registry_of(tools.settings))
    tools.engine.images.pull_as(exact, environment.tag, environment.lock.platform, tools.progress)
    save_last_build(environment)
    return exact
