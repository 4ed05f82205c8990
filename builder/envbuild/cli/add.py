"""The `add` and `remove` commands."""

import click

from envbuild.cli import options
from envbuild.cli.live import live_tools
from envbuild.cli.lock import report_lock
from envbuild.cli.output import Output
from envbuild.commands import packages
from envbuild.core.errors import BadValueError
from envbuild.environment.project import Project
from envbuild.machine.settings import Settings
from envbuild.profile import values

_VALIDATORS = {None: values.requirement, "apt": values.apt_package, "conda": values.conda_spec}


def _list_key(apt: bool, conda: bool) -> str | None:
    options.refuse_together({"--apt": apt, "--conda": conda})
    return "apt" if apt else "conda" if conda else None


_key = options.group(
    "key",
    _list_key,
    apt=click.option("--apt", is_flag=True, help="These are system packages, from apt."),
    conda=click.option("--conda", is_flag=True, help="These are packages from conda-forge."),
)
# The positional arguments are packages, so the profile can be given only with --profile.
_project = options.group(
    "project",
    lambda profile_flag, variant: options.load_project(profile_flag, variant),
    profile_flag=options.profile_flag,
    variant=options.variant,
)


@options.command("add", _key, _project, options.settings, options.report)
@click.argument("specs", nargs=-1, required=True, metavar="SPEC...")
def add_command(
    specs: tuple[str, ...], key: str | None, project: Project, settings: Settings, output: Output
) -> int:
    """Add packages to a profile, update its lock, and print the changed versions.

    Examples:
      envbuild add wandb 'transformers>=4.50'
      envbuild add --apt git less procps
    """
    try:
        valid_specs = list(map(_VALIDATORS[key], specs))
    except BadValueError as error:
        raise error.at("SPEC") from error
    with live_tools(settings) as tools:
        update = packages.add(project, valid_specs, key or "packages", tools)
    return report_lock(update, output)


@options.command("remove", _key, _project, options.settings, options.report)
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
def remove_command(
    names: tuple[str, ...], key: str | None, project: Project, settings: Settings, output: Output
) -> int:
    """Remove packages from a profile, update its lock, and print the changed versions.

    Without --apt or --conda, a name is removed from every list that has it.

    Examples:
      envbuild remove wandb
    """
    with live_tools(settings) as tools:
        update = packages.remove(project, names, key, tools)
    return report_lock(update, output)
