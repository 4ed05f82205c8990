"""The prune command."""

import os
import shutil
import sys

import click

from envbuild.cli import options
from envbuild.cli.output import Output, columns
from envbuild.engine import leftovers
from envbuild.engine.client import Engine, translated
from envbuild.errors import InputError
from envbuild.places import cache_entries


@click.command("prune")
@click.option("--dry-run", is_flag=True, help="Only list what would go.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@options.output
@options.debug
def prune_command(dry_run: bool, yes: bool, output: Output) -> None:
    """Remove the images, build cache, downloads and logs that envbuild made, and nothing else.

    \b
    Example:
      envbuild prune --dry-run
    """
    engine = Engine()
    images = leftovers.own_images(engine)
    entries = cache_entries()
    folders = sorted({entry.parent for entry in entries})
    steps = leftovers.own_build_cache(engine)
    rows = [(each.reference, _gigabytes(each.size)) for each in images]
    rows += [("Its steps in BuildKit's cache", _gigabytes(sum(each.size for each in steps)))] * bool(steps)
    rows += [(f"Its files in {at}", "") for at in folders]
    data = {
        "images": [each.reference for each in images],
        "build_cache": [each.reference for each in steps],
        "folders": list(map(str, folders)),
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
    with translated("removing containers"):
        leftovers.remove_orphans(engine)
    data["in_use"] = [each.reference for each in images if not leftovers.remove(engine, each)]
    for step in steps:
        leftovers.remove_from_build_cache(engine, step)
    for entry in entries:
        (shutil.rmtree if entry.is_dir() and not entry.is_symlink() else os.unlink)(entry)
    for folder in folders:
        if not any(folder.iterdir()):
            folder.rmdir()
    count = len(images) - len(data["in_use"])
    removed = (
        f"Removed {count} images, {len(steps)} of BuildKit's steps and {len(entries)} entries in the cache."
    )
    return output.result(data, [removed, *(f"Kept {name}, which is in use." for name in data["in_use"])])


def _gigabytes(size: int) -> str:
    return f"{size / 1e9:.1f} GB"
