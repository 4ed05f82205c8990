"""The prune command."""

import sys

import click

from envbuild.cli import options
from envbuild.cli.output import Output, columns
from envbuild.commands import prune as pruning
from envbuild.core.errors import InputError
from envbuild.engine.tools import Tools
from envbuild.machine.settings import load_settings


@click.command("prune")
@click.option("--dry-run", is_flag=True, help="Only list what would go.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@options.output
@options.debug
def prune_command(dry_run: bool, yes: bool, output: Output) -> None:
    """Remove the images, build cache, downloads and logs that envbuild made, and nothing else.

    \b
    Examples:
      envbuild prune --dry-run
    """
    tools = Tools(load_settings({}))
    found = pruning.find(tools)
    rows = [(each.reference, _gigabytes(each.size)) for each in found.images]
    if found.build_cache:
        rows.append(("Its build cache", _gigabytes(sum(each.size for each in found.build_cache))))
    rows += [(f"Its files in {at}", "") for at in found.folders]
    data = {
        "images": [each.reference for each in found.images],
        "build_cache": [each.reference for each in found.build_cache],
        "folders": list(map(str, found.folders)),
        "in_use": [],
    }
    if dry_run:
        return output.result(data, columns(rows) or ["There is nothing to remove."])
    if rows and not yes:
        if not sys.stdin.isatty():
            raise InputError(
                "nothing was removed, since nobody could be asked", "Pass --yes; --dry-run lists it."
            )
        click.echo("\n".join(columns(rows)), err=True)
        click.confirm("Remove these?", abort=True, err=True)
    data["in_use"] = [each.reference for each in pruning.remove(found, tools)]
    removed = (
        f"Removed {len(found.images) - len(data['in_use'])} images, {len(found.build_cache)} parts of the build cache "
        f"and {len(found.entries)} entries in the cache."
    )
    data["in_use"] += map(str, found.entries_in_use)
    return output.result(data, [removed, *(f"Kept {name}, which is in use." for name in data["in_use"])])


def _gigabytes(size: int) -> str:
    return f"{size / 1e9:.1f} GB"
