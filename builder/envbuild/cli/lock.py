"""The `lock` command."""

import click
from packaging.utils import canonicalize_name

from envbuild.cli import options
from envbuild.cli.live import live_tools
from envbuild.cli.output import Output, finding_lines, plan_json, plan_line
from envbuild.commands import packages
from envbuild.commands.lock_check import check_lock
from envbuild.core.findings import verdict
from envbuild.environment.locking import LockPolicy, LockUpdate, update_lock
from envbuild.environment.project import Project
from envbuild.machine.settings import Settings
from envbuild.profile import values


@options.command("lock", options.locked, options.project, options.settings, options.report)
@click.option(
    "--check", is_flag=True, help="Exit with 1 if the lock is missing or out of date. Write nothing."
)
@click.option("--upgrade", is_flag=True, help="Ignore the existing lock, and choose every version again.")
@click.option(
    "--upgrade-package",
    "names",
    multiple=True,
    type=options.Checked("name", lambda text: canonicalize_name(values.package_name(text))),
    help="Upgrade this package to its newest release, even past `as_of`; repeatable.",
)
def lock_command(
    project: Project,
    check: bool,
    upgrade: bool,
    names: tuple[str, ...],
    frozen: bool,
    settings: Settings,
    output: Output,
) -> int:
    """Pin every package, with its hash, in NAME.lock.yaml beside the profile.

    Examples:
      envbuild lock
      envbuild lock --check
      envbuild lock --upgrade-package transformers
      envbuild lock envbuild.yaml --upgrade
    """
    options.refuse_together(
        {"--upgrade": upgrade, "--upgrade-package": names, "--check": check, "--locked": frozen}
    )
    if check:
        is_current, findings = check_lock(project)
        path = project.own_lock_path
        lines = [f"{path} is up to date."] if is_current else []
        return output.report(findings, lines, path=str(path), up_to_date=is_current)
    policy = LockPolicy(frozen=frozen, upgrade=upgrade, complete=not frozen)
    with live_tools(settings) as tools:
        update = packages.upgrade(project, names, tools) if names else update_lock(project, tools, policy)
    return report_lock(update, output)


def report_lock(update: LockUpdate, output: Output) -> int:
    lock = update.environment.lock
    path = update.environment.lock_path
    findings = update.environment.lock_findings()
    conda_count = sum(len(environment.packages) for environment in lock.conda.values())
    state = f"Wrote {path}" if update.is_changed else f"{path} is up to date"
    summary = f"{state}: {len(lock.packages)} Python and {conda_count} conda packages."
    data = {
        "verdict": verdict(findings),
        "findings": [finding.as_json() for finding in findings],
        "path": str(path),
        "changed": update.is_changed,
        "stack": plan_json(lock.plan),
        "changes": [change.as_json() for change in update.changes],
        "notes": update.notes,
    }
    lines = [plan_line(lock.plan), *map(str, update.changes), *update.notes, summary]
    output.result(data, [*lines, *finding_lines(findings)])
    return output.strict_status(findings)
