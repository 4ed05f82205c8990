"""Commands that make files: lock and render."""

from pathlib import Path

import click

from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output, finding_lines, plan_json, plan_line
from envbuild.errors import InputError
from envbuild.files import staged
from envbuild.findings import verdict
from envbuild.profile.load import load_profile
from envbuild.settings import Settings
from envbuild.workflow.locking import LockPolicy, locked
from envbuild.workflow.materials import add_materials
from envbuild.workflow.variant import Variant


@click.command("lock")
@options.profile_argument()
@click.option("--upgrade", is_flag=True, help="Choose the plan and every version afresh.")
@options.variant
@options.settings
@options.output
@options.debug
def lock_command(profile: str, upgrade: bool, variant: Variant, settings: Settings, output: Output) -> None:
    """Pin every package, with its hash, in NAME.lock.yaml beside the profile.

    \b
    Examples:
      envbuild lock envbuild.yaml
      envbuild lock envbuild.yaml --upgrade
    """
    loaded = load_profile(profile)
    with live_progress("lock") as progress:
        current = locked(loaded, variant, LockPolicy(upgrade=upgrade, complete=True), settings, progress)
    lock, findings = current.lock, current.findings()
    counts = f"{len(lock.wheels)} Python and {sum(len(each.packages) for each in lock.conda.values())} conda packages"
    state = f"Wrote {current.path}" if current.changed else f"{current.path} is up to date"
    data = {
        "verdict": verdict(findings),
        "findings": [finding.as_json() for finding in findings],
        "path": str(current.path),
        "changed": current.changed,
        "stack": plan_json(lock.plan),
    }
    output.result(data, [plan_line(lock.plan), f"{state}: {counts}.", *finding_lines(findings)])


@click.command("render")
@options.profile_argument()
@click.option(
    "-o", "--output", "folder", type=Path, metavar="DIR", help="Write the whole context to this new folder."
)
@options.locked
@options.variant
@options.settings
@options.output
@options.debug
def render_command(
    profile: str, folder: Path | None, frozen: bool, variant: Variant, settings: Settings, output: Output
) -> None:
    """Print the Dockerfile, or write a folder that builds without envbuild.

    \b
    Examples:
      envbuild render k80-cuda11.4-tf2.11
      envbuild render k80-cuda11.4-tf2.11 -o context && docker build context
    """
    loaded = load_profile(profile)
    if folder and folder.exists() and (not folder.is_dir() or any(folder.iterdir()) or folder.samefile(".")):
        raise InputError(f"{folder} already exists and is in use", "Name a new folder, or remove this one.")
    with live_progress("render") as progress:
        current = locked(loaded, variant, LockPolicy(frozen=frozen), settings, progress)
        context = current.context(settings)
        lines = [context.dockerfile.rstrip()]
        if folder:
            add_materials(context, current.lock, settings, progress)
            with staged(folder.resolve()) as scratch:
                context.write_folder(scratch)
            lines = [
                f"Wrote {folder}. Build it with: docker build --platform {current.lock.platform} {folder}"
            ]
    output.result(
        {"dockerfile": context.dockerfile, "path": folder and str(folder), "ref": current.tag}, lines
    )
