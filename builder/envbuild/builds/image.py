"""Has the engine build a recipe: the part that a profile's image and the resolver's share."""

from dataclasses import replace

from envbuild.builds.context import all_files
from envbuild.engine.credentials import build_secrets
from envbuild.engine.protocols import BuildRequest
from envbuild.engine.tools import Tools
from envbuild.profile.schema import Profile
from envbuild.render.context import Context
from envbuild.render.steps import Recipe

BASE_LABEL = "envbuild.base-id"


def make_image(
    tag: str, recipe: Recipe, own: Context, profile: Profile, tools: Tools, long_labels: dict[str, str]
) -> None:
    """`long_labels` could exceed the length of a Dockerfile's line, so the engine is given them directly."""
    engine, settings, progress = tools.engine, tools.settings, tools.progress
    base = engine.images.ensure(settings.image(recipe.base_image), recipe.platform, progress)
    for image in recipe.other_images:
        engine.images.ensure(settings.image(image), recipe.platform, progress)
    labels = recipe.labels | {BASE_LABEL: base.id}
    if base.digest:
        labels["org.opencontainers.image.base.digest"] = base.digest
    files = all_files(recipe, own, profile, settings, progress)
    secrets = build_secrets(profile, settings)
    engine.builder.build(
        BuildRequest(replace(recipe, labels=labels), files, tag, long_labels, secrets), progress
    )
