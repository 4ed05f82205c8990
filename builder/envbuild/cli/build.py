"""The `build` command."""

from dataclasses import replace

import click

from envbuild.checks.climb import ClimbOptions
from envbuild.cli import options
from envbuild.cli.live import live_tools
from envbuild.cli.output import Output, host_json, host_line, plan_line
from envbuild.commands.build import BuildResult, build
from envbuild.core.findings import verdict
from envbuild.environment.locking import LockPolicy
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.images import registry
from envbuild.images.obtain import ORIGINS
from envbuild.machine.settings import Settings
from envbuild.profile.load import shipped_profiles


def _projects(
    names: tuple[str, ...], profile_flag: str | None, shipped: bool, variant: Variant
) -> list[Project]:
    options.refuse_together({"PROFILE": names, "--profile": profile_flag, "--all": shipped})
    references = shipped_profiles() if shipped else names or [profile_flag]
    return [options.load_project(reference, variant) for reference in references]


_project_options = options.group(
    "projects",
    _projects,
    names=click.argument("names", nargs=-1, metavar="[PROFILE]...", shell_complete=options.complete_profile),
    profile_flag=options.profile_flag,
    shipped=click.option("--all", "shipped", is_flag=True, help="Build every shipped profile."),
    variant=options.variant,
)


@options.command("build", options.locked, _project_options, options.host, options.settings, options.report)
@click.option("--push", is_flag=True, help="Push each image that passes its tests to the registry.")
@click.option("--no-verify", is_flag=True, help="Skip the audit and the smoke test.")
@click.option("--force", is_flag=True, help="Build even if the image cannot run on the target GPU.")
def build_command(
    projects: list[Project],
    push: bool,
    no_verify: bool,
    force: bool,
    frozen: bool,
    given_host: Host | None,
    settings: Settings,
    output: Output,
) -> int:
    """Build a profile's image and test it: check, lock, build, audit and smoke.

    Examples:
      envbuild build k80-cuda11.4-tf2.11
      envbuild build envbuild.yaml --locked --cuda-from conda
    """
    if push and (no_verify or force):
        raise click.UsageError(
            "--push needs a tested image, so it cannot be used with --no-verify or --force."
        )
    if push:
        registry.registry_of(settings)
    check_options = ClimbOptions(given_host, LockPolicy(frozen=frozen), force)
    with live_tools(settings) as tools:
        results = [
            build(project, check_options, tools, verify=not no_verify, push=push) for project in projects
        ]
    return report_builds(results, tools.progress.written_log, output)


def report_builds(results: list[BuildResult], log: str | None, output: Output) -> int:
    lines = []
    findings = []
    for result in results:
        state = f"{ORIGINS[result.origin]}: {result.tag}" if result.origin else f"Refused: {result.name}"
        lines += [state, f"  {plan_line(result.plan)}", f"  {host_line(result.host)}"]
        lines += [f"  File: {result.file}"] if result.file else []
        lines += _pushed_lines(result.pushed) if result.pushed else []
        prefix = f"{result.name}: " if len(results) > 1 else ""
        findings += [replace(finding, message=prefix + finding.message) for finding in result.findings]
    images = [
        {
            "profile": result.name,
            "ref": result.tag,
            "file": result.file and str(result.file),
            "verdict": verdict(result.findings),
            "origin": result.origin,
            "pushed": result.pushed.names if result.pushed else [],
            "digest": result.pushed and result.pushed.digest,
            "pinned": result.pushed and result.pushed.pinned,
            "host": host_json(result.host),
        }
        for result in results
    ]
    return output.report(findings, [*lines, f"Log: {log}"] if log else lines, images=images, log=log)


def _pushed_lines(pushed: registry.Pushed) -> list[str]:
    exact_tag, moving_tag = pushed.names
    first = f"  Pushed {exact_tag}"
    if pushed.exact_digest != pushed.digest:
        first = f"  Kept {exact_tag}, an earlier push of the same inputs ({pushed.exact_digest})"
    return [first, f"  Pushed {moving_tag}", f"  Digest: {pushed.pinned}"]
