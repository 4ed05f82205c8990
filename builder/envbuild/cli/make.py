"""Commands that make files: lock and render."""

import shlex
from pathlib import Path

import click
from packaging.utils import canonicalize_name

from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output, finding_lines, plan_json, plan_line
from envbuild.findings import verdict
from envbuild.profile import values
from envbuild.settings import Settings
from envbuild.workflow import packages
from envbuild.workflow.locking import Locked, LockPolicy, locked
from envbuild.workflow.project import Project
from envbuild.workflow.rendering import render
from envbuild.workflow.tools import Tools
from envbuild.workflow.variant import Variant


@click.command("lock", cls=options.WithSettings)
@options.profile_argument()
@click.option("--upgrade", is_flag=True, help="Choose the plan and every version afresh.")
@click.option(
    "--upgrade-package",
    "names",
    multiple=True,
    type=options.Checked("name", lambda text: canonicalize_name(values.package_name(text))),
    help="Move this package to its newest release, past `as_of` too; repeatable.",
)
@options.variant
@options.settings
@options.output
@options.debug
def lock_command(
    profile: str, upgrade: bool, names: tuple[str, ...], variant: Variant, settings: Settings, output: Output
) -> None:
    """Pin every package, with its hash, in NAME.lock.yaml beside the profile.

    \b
    Examples:
      envbuild lock
      envbuild lock --upgrade-package transformers
      envbuild lock envbuild.yaml --upgrade
    """
    if upgrade and names:
        raise click.UsageError("Give either --upgrade or --upgrade-package.")
    project = Project.named(profile, variant)
    with live_progress("lock") as progress:
        tools = Tools(settings, progress)
        if names:
            edited = packages.upgrade(project, names, tools)
            current, notes = edited.locked, edited.notes
        else:
            policy = LockPolicy(upgrade=upgrade, complete=True, announces=False)
            current, notes = locked(project, tools, policy), []
    report_lock(current, notes, output)


def report_lock(current: Locked, notes: list[str], output: Output) -> None:
    lock, findings = current.lock, current.findings()
    counts = f"{len(lock.packages)} Python and {sum(len(each.packages) for each in lock.conda.values())} conda packages"
    state = f"Wrote {current.path}" if current.changed else f"{current.path} is up to date"
    data = {
        "verdict": verdict(findings),
        "findings": [finding.as_json() for finding in findings],
        "path": str(current.path),
        "changed": current.changed,
        "stack": plan_json(lock.plan),
        "changes": [change.as_json() for change in current.changes],
        "notes": notes,
    }
    lines = [plan_line(lock.plan), *map(str, current.changes), *notes, f"{state}: {counts}."]
    output.result(data, [*lines, *finding_lines(findings)])


@click.command("render", cls=options.WithSettings)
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
        wrote = f"Wrote {folder}. Build it with: {rendered.build_command} {shlex.quote(str(folder))}"
        lines = [wrote, *finding_lines(current.own_files.findings)]
    output.result(
        {"dockerfile": rendered.dockerfile, "path": folder and str(folder), "ref": current.tag}, lines
    )
