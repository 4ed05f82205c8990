"""The build rung: finds, pulls or builds the image."""

from envbuild.checks.climb import Climb
from envbuild.core.findings import Finding
from envbuild.images.obtain import built_image, ensure_image


def check(climb: Climb) -> list[Finding]:
    if climb.options.must_exist:
        built_image(climb.environment, climb.tools)
    climb.environment, climb.origin = ensure_image(climb.environment, climb.tools)
    return climb.environment.own_files.findings
