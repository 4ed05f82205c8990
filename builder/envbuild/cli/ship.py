"""Commands that use a registry: push and pull."""

import click

from envbuild.checks.climb import ClimbOptions
from envbuild.cli import options
from envbuild.cli.build import report_builds
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output
from envbuild.commands.build import build
from envbuild.core.errors import OutsideError
from envbuild.engine.protocols import NoSuchImageError
from envbuild.engine.tools import Tools
from envbuild.environment.locking import environment_of
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.images import registry
from envbuild.machine.settings import Settings


@click.command("push", cls=options.WithSettings)
@options.profile_argument()
@options.variant
@options.settings
@options.report
@options.debug
def push_command(profile: str, variant: Variant, settings: Settings, output: Output) -> int:
    """Push a profile's image to the registry, if it passes the audit and the smoke test.

    \b
    Examples:
      envbuild push envbuild.yaml --registry registry.example.org/lab/envs
    """
    project = Project.named(profile, variant)
    registry.registry_of(settings)
    with live_progress("push") as progress:
        built = build(project, ClimbOptions(must_exist=True), Tools(settings, progress), push=True)
    return report_builds([built], progress.written_log, output)


@click.command("pull", cls=options.WithSettings)
@options.profile_argument()
@options.variant
@options.settings
@options.output
@options.debug
def pull_command(profile: str, variant: Variant, settings: Settings, output: Output) -> None:
    """Pull the image that was built from the same profile and lock.

    \b
    Examples:
      envbuild pull envbuild.yaml --registry registry.example.org/lab/envs
    """
    project = Project.named(profile, variant)
    registry.registry_of(settings)
    with live_progress("pull") as progress:
        tools = Tools(settings, progress)
        environment = environment_of(project, tools)
        try:
            remote = registry.pull(environment, tools)
        except NoSuchImageError as error:
            fix = f"Nobody has pushed these inputs. `envbuild build {profile}` builds it."
            raise OutsideError(error.message, fix) from error
    output.result({"ref": environment.tag, "from": remote}, [f"Pulled {remote} as {environment.tag}"])
