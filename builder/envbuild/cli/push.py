"""The `push` and `pull` commands."""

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
from envbuild.host import Host
from envbuild.images import registry
from envbuild.machine.settings import Settings


@options.command("push", options.locked, options.project, options.host, options.settings, options.report)
def push_command(
    project: Project, frozen: bool, given_host: Host | None, settings: Settings, output: Output
) -> int:
    """Push a profile's image to a registry, if it passes `audit` and `smoke`.

    Examples:
      envbuild push envbuild.yaml --registry registry.example.org/lab/envs
    """
    registry.registry_of(settings)
    climb = ClimbOptions(given_host, LockPolicy(frozen=frozen), must_exist=True)
    with live_tools(settings) as tools:
        result = build(project, climb, tools, push=True)
    return report_builds([result], tools.progress.written_log, output)


@options.command("pull", options.locked, options.project, options.settings, options.output)
def pull_command(project: Project, frozen: bool, settings: Settings, output: Output) -> None:
    """Pull the image that was built from the same profile and lock.

    Examples:
      envbuild pull envbuild.yaml --registry registry.example.org/lab/envs
    """
    registry.registry_of(settings)
    with live_tools(settings) as tools:
        environment = environment_of(project, tools, LockPolicy(frozen=frozen))
        try:
            remote = registry.pull(environment, tools)
        except NoSuchImageError as error:
            fix = f"No image was pushed for this profile and lock. Run `envbuild build {environment.reference}`."
            raise OutsideError(error.message, fix) from error
    output.result({"ref": environment.tag, "from": remote}, [f"Pulled {remote} as {environment.tag}"])
