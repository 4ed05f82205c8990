"""Commands that make files: lock and render."""

from pathlib import Path

import click

from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output, finding_lines, plan_json, plan_line
from envbuild.findings import verdict
from envbuild.settings import Settings
from envbuild.workflow.locking import LockPolicy, locked
from envbuild.workflow.project import Project
from envbuild.workflow.rendering import render
from envbuild.workflow.tools import Tools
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
    project = Project.named(profile, variant)
    with live_progress("lock") as progress:
        current = locked(project, Tools(settings, progress), LockPolicy(upgrade=upgrade, complete=True))
    lock, findings = current.lock, current.findings()
    counts = f"{len(lock.packages)} Python and {sum(len(each.packages) for each in lock.conda.values())} conda packages"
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
    project = Project.named(profile, variant)
    with live_progress("render") as progress:
        rendered = render(project, folder, LockPolicy(frozen=frozen), Tools(settings, progress))
    current, lines = rendered.locked, [rendered.dockerfile.rstrip()]
    if folder:
        wrote = f"Wrote {folder}. Build it with: docker build --platform {current.lock.platform} {folder}"
        lines = [wrote, *finding_lines(current.own_files.findings)]
    output.result(
        {"dockerfile": rendered.dockerfile, "path": folder and str(folder), "ref": current.tag}, lines
    )
