"""Commands that make files: lock and render."""

import shlex
from pathlib import Path

import click
from packaging.utils import canonicalize_name

from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output, finding_lines, plan_json, plan_line
from envbuild.commands import packages
from envbuild.commands.render import render
from envbuild.core.findings import verdict
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy, LockUpdate, update_lock
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.machine.settings import Settings
from envbuild.profile import values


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
            update = edited.update
            notes = edited.notes
        else:
            policy = LockPolicy(upgrade=upgrade, complete=True)
            update = update_lock(project, tools, policy)
            notes = []
    report_lock(update, notes, output)


def report_lock(update: LockUpdate, notes: list[str], output: Output) -> None:
    lock = update.environment.lock
    path = update.environment.lock_path
    findings = update.environment.lock_findings()
    counts = f"{len(lock.packages)} Python and {sum(len(each.packages) for each in lock.conda.values())} conda packages"
    state = f"Wrote {path}" if update.is_changed else f"{path} is up to date"
    data = {
        "verdict": verdict(findings),
        "findings": [finding.as_json() for finding in findings],
        "path": str(path),
        "changed": update.is_changed,
        "stack": plan_json(lock.plan),
        "changes": [change.as_json() for change in update.changes],
        "notes": notes,
    }
    lines = [plan_line(lock.plan), *map(str, update.changes), *notes, f"{state}: {counts}."]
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
    environment, lines = rendered.environment, [rendered.dockerfile.rstrip()]
    if folder:
        wrote = f"Wrote {folder}. Build it with: {rendered.build_command} {shlex.quote(str(folder))}"
        lines = [wrote, *finding_lines(environment.own_files.findings)]
    output.result(
        {"dockerfile": rendered.dockerfile, "path": folder and str(folder), "ref": environment.tag}, lines
    )
