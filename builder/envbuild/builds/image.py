"""Builds an image from a recipe: either a profile's image, or the image in which setup scripts run."""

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
    tag: str, recipe: Recipe, files: Context, profile: Profile, tools: Tools, long_labels: dict[str, str]
) -> None:
    """Build the image. `long_labels` go straight to the engine, since they may not fit a Dockerfile's line."""
    images = tools.engine.images
    base = images.ensure(tools.settings.image(recipe.base_image), recipe.platform, tools.progress)
    for image in recipe.other_images:
        images.ensure(tools.settings.image(image), recipe.platform, tools.progress)
    labels = recipe.labels | {BASE_LABEL: base.id}
    if base.digest:
        labels["org.opencontainers.image.base.digest"] = base.digest
    context = all_files(recipe, files, profile, tools.settings, tools.progress)
    secrets = build_secrets(profile, tools.settings)
    request = BuildRequest(replace(recipe, labels=labels), context, tag, long_labels, secrets)
    tools.engine.builder.build(request, tools.progress)
