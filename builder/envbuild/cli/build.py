"""The build command."""

from dataclasses import replace

import click

from envbuild.checks.climb import ClimbOptions
from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output, host_json, host_line, plan_line
from envbuild.commands.build import Built, build
from envbuild.core.findings import verdict
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.images import registry
from envbuild.images.obtain import ORIGINS
from envbuild.machine.settings import Settings
from envbuild.profile.load import nearest_profile, shipped_profiles


@click.command("build", cls=options.WithSettings)
@options.profile_argument("profiles", nargs=-1, metavar="[PROFILE]...")
@click.option("--all", "everything", is_flag=True, help="Build every shipped profile.")
@click.option("--push", is_flag=True, help="Push each image that passes to the registry.")
@click.option("--no-verify", is_flag=True, help="Skip the audit and the smoke test.")
@click.option("--force", is_flag=True, help="Build a stack that cannot run on its target.")
@options.locked
@options.host
@options.variant
@options.settings
@options.report
@options.debug
def build_command(
    profiles: tuple[str, ...],
    everything: bool,
    push: bool,
    no_verify: bool,
    force: bool,
    frozen: bool,
    given_host: Host | None,
    variant: Variant,
    settings: Settings,
    output: Output,
) -> int:
    """Check, lock, build, audit and smoke-test a profile's image.

    \b
    Examples:
      envbuild build k80-cuda11.4-tf2.11
      envbuild build envbuild.yaml --locked --cuda-from conda
    """
    if profiles and everything:
        raise click.UsageError("Give either profiles or --all.")
    if push and (no_verify or force):
        raise click.UsageError(
            "Only an image that passes is pushed, so --push goes with neither --no-verify nor --force."
        )
    if push:
        registry.registry_of(settings)
    names = shipped_profiles() if everything else profiles or [nearest_profile()]
    projects = [Project.named(name, variant) for name in names]
    wanted = ClimbOptions(given_host, LockPolicy(frozen=frozen), force)
    with live_progress("build") as progress:
        tools = Tools(settings, progress)
        results = [build(project, wanted, tools, verify=not no_verify, push=push) for project in projects]
    return report_builds(results, progress.written_log, output)


def report_builds(results: list[Built], log: str | None, output: Output) -> int:
    lines, findings = [], []
    for built in results:
        state = f"{ORIGINS[built.origin]}: {built.tag}" if built.origin else f"Refused: {built.name}"
        lines += [state, f"  {plan_line(built.plan)}", f"  {host_line(built.host)}"]
        lines += [f"  File: {built.file}"] if built.file else []
        lines += [f"  Pushed {reference}" for reference in built.pushed]
        prefix = f"{built.name}: " if len(results) > 1 else ""
        findings += [replace(finding, message=prefix + finding.message) for finding in built.findings]
    summary = [
        {
            "profile": each.name,
            "ref": each.tag,
            "file": each.file and str(each.file),
            "verdict": verdict(each.findings),
            "origin": each.origin,
            "pushed": each.pushed,
            "host": host_json(each.host),
        }
        for each in results
    ]
    return output.report(findings, [*lines, f"Log: {log}"] if log else lines, images=summary, log=log)
