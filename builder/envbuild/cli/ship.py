"""Commands that use a registry: push and pull."""

import click

from envbuild.cli import options
from envbuild.cli.build import report_builds
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output
from envbuild.engine.client import Engine
from envbuild.engine.images import NoSuchImageError
from envbuild.errors import OutsideError
from envbuild.profile.load import load_profile
from envbuild.settings import Settings
from envbuild.workflow import pipeline, publishing
from envbuild.workflow.building import built_image
from envbuild.workflow.locking import LockPolicy, locked
from envbuild.workflow.variant import Variant


@click.command("push")
@options.profile_argument()
@options.variant
@options.settings
@options.report
@options.debug
def push_command(profile: str, variant: Variant, settings: Settings, output: Output) -> int:
    """Push a profile's image to the registry, if it passes the audit and the smoke test.

    \b
    Example:
      envbuild push envbuild.yaml --registry registry.example.org/lab/envs
    """
    loaded = load_profile(profile)
    publishing.registry_of(settings)
    with live_progress("push") as progress:
        built_image(Engine(), locked(loaded, variant, LockPolicy(), settings, progress), loaded)
        built = pipeline.build(loaded, pipeline.BuildOptions(variant, push=True), settings, progress)
    return report_builds([built], progress.written_log, output)


@click.command("pull")
@options.profile_argument()
@options.variant
@options.settings
@options.output
@options.debug
def pull_command(profile: str, variant: Variant, settings: Settings, output: Output) -> None:
    """Pull the image that was built from the same profile and lock.

    \b
    Example:
      envbuild pull envbuild.yaml --registry registry.example.org/lab/envs
    """
    loaded = load_profile(profile)
    publishing.registry_of(settings)
    with live_progress("pull") as progress:
        current = locked(loaded, variant, LockPolicy(), settings, progress)
        try:
            remote = publishing.pull(Engine(), current, settings, progress)
        except NoSuchImageError as error:
            fix = f"Nobody has pushed these inputs from this version of envbuild. `envbuild build {profile}` builds it."
            raise OutsideError(error.message, fix) from error
    output.result({"ref": current.tag, "from": remote}, [f"Pulled {remote} as {current.tag}"])
