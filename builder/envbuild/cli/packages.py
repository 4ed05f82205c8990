"""Commands about a profile's packages: add, remove and diff."""

import click

from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.make import report_lock
from envbuild.cli.output import Output
from envbuild.commands import packages
from envbuild.commands.diff import compare
from envbuild.core.errors import BadValueError
from envbuild.engine.tools import Tools
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.machine.settings import Settings
from envbuild.profile import values
from envbuild.profile.load import nearest_profile

_profile = click.option(
    "--profile", metavar="FILE", help="The profile; by default the nearest envbuild.yaml."
)
_VALIDATORS = {"packages": values.requirement, "apt": values.apt_package, "conda": values.conda_spec}


@click.command("add", cls=options.WithSettings)
@click.argument("specs", nargs=-1, required=True, metavar="SPEC...")
@click.option("--apt", is_flag=True, help="They are system packages.")
@click.option("--conda", is_flag=True, help="They are conda-forge's packages.")
@_profile
@options.variant
@options.settings
@options.output
@options.debug
def add_command(
    specs: tuple[str, ...],
    apt: bool,
    conda: bool,
    profile: str | None,
    variant: Variant,
    settings: Settings,
    output: Output,
) -> None:
    """Add packages to a profile, lock it again, and print what moved.

    \b
    Examples:
      envbuild add wandb 'transformers>=4.50'
      envbuild add --apt git less procps
    """
    if apt and conda:
        raise click.UsageError("Give either --apt or --conda.")
    kind: packages.Kind = "apt" if apt else "conda" if conda else "packages"
    try:
        checked = [_VALIDATORS[kind](spec) for spec in specs]
    except BadValueError as error:
        raise error.at("SPEC") from error
    project = Project.named(profile or nearest_profile(), variant)
    with live_progress("add") as progress:
        edited = packages.add(project, checked, kind, Tools(settings, progress))
    report_lock(edited.update, [f"{project.loaded.path} has {', '.join(checked)}.", *edited.notes], output)


@click.command("remove", cls=options.WithSettings)
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@_profile
@options.variant
@options.settings
@options.output
@options.debug
def remove_command(
    names: tuple[str, ...], profile: str | None, variant: Variant, settings: Settings, output: Output
) -> None:
    """Take packages out of a profile, lock it again, and print what moved.

    \b
    Examples:
      envbuild remove wandb
    """
    project = Project.named(profile or nearest_profile(), variant)
    with live_progress("remove") as progress:
        edited = packages.remove(project, names, Tools(settings, progress))
    report_lock(
        edited.update, [f"{project.loaded.path} no longer lists {', '.join(names)}.", *edited.notes], output
    )


@click.command("diff", cls=options.WithSettings)
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@options.variant
@options.settings
@options.output
@options.debug
def diff_command(first: str, second: str, variant: Variant, settings: Settings, output: Output) -> None:
    """Compare two profiles, locks or images: the stack, the packages and the source.

    \b
    Examples:
      envbuild diff old.lock.yaml envbuild.yaml
      envbuild diff envbuild/paper:3f2a9c1b7d4e envbuild.yaml
    """
    with live_progress("diff") as progress:
        changes = compare(first, second, variant, Tools(settings, progress))
    output.result(
        {"changes": [each.as_json() for each in changes]}, [*map(str, changes)] or ["No difference."]
    )
