"""The `push` and `pull` commands."""

import re

import click

from envbuild.checks.climb import ClimbOptions
from envbuild.cli import options
from envbuild.cli.build import report_builds
from envbuild.cli.live import live_tools
from envbuild.cli.output import Output
from envbuild.commands.build import build
from envbuild.core.errors import OutsideError
from envbuild.engine.protocols import NoSuchImageError
from envbuild.environment.locking import LockPolicy, environment_of
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.images import registry
from envbuild.images.labels import REVISION_LABEL, URL_LABEL
from envbuild.images.published import pull_image
from envbuild.machine.settings import Settings
from envbuild.profile.load import names_profile, profile_file

# Matches an image name with a registry host, a tag or a digest. Any other argument is taken for a profile.
_IMAGE_NAME = re.compile(r"(localhost|\w[\w-]*(\.[\w-]+)+)/.+|[^:]+:.+")


@options.command("push", options.locked, options.project, options.host, options.settings, options.report)
def push_command(
    project: Project, frozen: bool, given_host: Host | None, settings: Settings, output: Output
) -> int:
    """Push a profile's image to a registry, with its SBOM, if it passes `audit` and `smoke`.

    Examples:
      envbuild push envbuild.yaml --registry registry.example.org/lab/envs
    """
    registry.registry_of(settings)
    check_options = ClimbOptions(given_host, LockPolicy(frozen=frozen), must_exist=True)
    with live_tools(settings) as tools:
        result = build(project, check_options, tools, push=True)
    return report_builds([result], tools.progress.written_log, output)


@options.command("pull", options.locked, options.profile, options.variant, options.settings, options.output)
def pull_command(
    profile: str | None, variant: Variant, frozen: bool, settings: Settings, output: Output
) -> None:
    """Pull the image that was built from the same profile and lock, or an image by its name.

    In place of PROFILE, give an image's name with its registry or its tag. That needs no checkout.

    Examples:
      envbuild pull envbuild.yaml --registry registry.example.org/lab/envs
      envbuild pull registry.example.org/lab/envs:detr
    """
    if profile and _IMAGE_NAME.fullmatch(profile) and not (names_profile(profile) or profile_file(profile)):
        if variant or frozen:
            raise click.UsageError("--cpu, --cuda-from, --base-image and --locked apply only to a profile.")
        _pull_by_name(options.IMAGE.convert(profile, None, None), variant, settings, output)
    else:
        _pull_for_project(options.load_project(profile, variant), frozen, settings, output)


def _pull_by_name(reference: str, variant: Variant, settings: Settings, output: Output) -> None:
    with live_tools(settings) as tools:
        name = pull_image(reference, variant.platform, tools)
        image = tools.engine.images.find(name)
        file = tools.engine.images.keep(name, tools.progress)
    labels = image.labels if image else {}
    facts = {"source": labels.get(URL_LABEL) or None, "revision": labels.get(REVISION_LABEL) or None}
    facts["file"] = str(file) if file else None
    lines = [f"  {key.capitalize()}: {text}" for key, text in facts.items() if text and text.isprintable()]
    lines.append(f"Start it with: envbuild run --image {reference}")
    output.result({"ref": name, "from": reference, **facts}, [f"Pulled {reference}", *lines])


def _pull_for_project(project: Project, frozen: bool, settings: Settings, output: Output) -> None:
    registry.registry_of(settings)
    with live_tools(settings) as tools:
        environment = environment_of(project, tools, LockPolicy(frozen=frozen))
        try:
            remote = registry.pull(environment, tools)
        except NoSuchImageError as error:
            fix = f"No image was pushed for this profile and lock. Run `envbuild build {environment.reference}`."
            raise OutsideError(error.message, fix) from error
    output.result({"ref": environment.tag, "from": remote}, [f"Pulled {remote} as {environment.tag}"])
