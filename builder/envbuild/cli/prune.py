"""The `prune` command."""

import sys

import click

from envbuild.cli import options
from envbuild.cli.output import Output, columns
from envbuild.commands import prune
from envbuild.core.errors import InputError
from envbuild.engine.tools import Tools
from envbuild.machine.settings import Settings


@options.command("prune", options.settings, options.output)
@click.option("--dry-run", is_flag=True, help="List what would be removed, and remove nothing.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask for confirmation.")
def prune_command(dry_run: bool, yes: bool, settings: Settings, output: Output) -> None:
    """Remove the images, build cache, downloads and logs that envbuild made.

    Examples:
      envbuild prune --dry-run
    """
    tools = Tools(settings)
    prunable = prune.find(tools)
    sizes = [(image.reference, image.size) for image in prunable.images]
    if prunable.build_cache:
        sizes.append(("envbuild's build cache", sum(record.size for record in prunable.build_cache)))
    rows = [(name, f"{size / 1e9:.1f} GB") for name, size in sizes]
    rows += [(f"envbuild's files in {folder}", "") for folder in prunable.folders]
    data = {
        "images": [image.reference for image in prunable.images],
        "build_cache": [record.reference for record in prunable.build_cache],
        "folders": list(map(str, prunable.folders)),
        "in_use": [],
    }
    if dry_run:
        return output.result(data, columns(rows) or ["There is nothing to remove."])
    if rows and not yes:
        if not sys.stdin.isatty():
            problem = "nothing was removed, because there is no terminal to ask for confirmation"
            raise InputError(problem, "Pass --yes to confirm, or --dry-run to see what would be removed.")
        click.echo("\n".join(columns(rows)), err=True)
        click.confirm("Remove these?", abort=True, err=True)
    kept_images = [image.reference for image in prune.remove(prunable, tools)]
    data["in_use"] = [*kept_images, *map(str, prunable.entries_in_use)]
    summary = (
        f"Removed {len(prunable.images) - len(kept_images)} images, {len(prunable.build_cache)} build cache "
        f"records and {len(prunable.entries)} entries in the cache folder."
    )
    return output.result(data, [summary, *(f"Kept {name}, which is in use." for name in data["in_use"])])
