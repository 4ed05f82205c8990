"""The build command."""

import contextlib
import subprocess
from dataclasses import replace

import click

from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output, host_json, host_line, plan_line
from envbuild.engine.client import Engine
from envbuild.errors import EnvbuildError
from envbuild.findings import verdict
from envbuild.host import Host
from envbuild.profile.load import load_profile, shipped_profiles
from envbuild.progress import Progress
from envbuild.settings import Settings
from envbuild.workflow import pipeline, publishing, receipt
from envbuild.workflow.building import ORIGINS
from envbuild.workflow.variant import Variant


@click.command("build")
@options.profile_argument("profiles", nargs=-1, metavar="PROFILE...")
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
    if bool(profiles) == everything:
        raise click.UsageError("Give either profiles or --all.")
    if push and (no_verify or force):
        raise click.UsageError(
            "Only an image that passes is pushed, so --push goes with neither --no-verify nor --force."
        )
    if push:
        publishing.registry_of(settings)
    names = list(profiles or shipped_profiles())
    loaded = [load_profile(name) for name in names]
    wanted = pipeline.BuildOptions(variant, given_host, frozen, force, verify=not no_verify, push=push)
    with live_progress("build") as progress:
        results = [pipeline.build(each, wanted, settings, progress) for each in loaded]
    status = report_builds(results, progress.written_log, output)
    # A registry, and what --smi read, can change unseen.
    if status == 0 and not push and not click.get_current_context().params["smi"]:
        _leave_receipt(names, results, wanted, settings, output)
    return status


def report_builds(results: list[pipeline.Built], log: str | None, output: Output) -> int:
    lines, findings = [], []
    for built in results:
        state = f"{ORIGINS[built.origin]}: {built.tag}" if built.origin else f"Refused: {built.name}"
        lines += [state, f"  {plan_line(built.plan)}", f"  {host_line(built.host)}"]
        lines += [f"  Pushed {reference}" for reference in built.pushed]
        prefix = f"{built.name}: " if len(results) > 1 else ""
        findings += [replace(finding, message=prefix + finding.message) for finding in built.findings]
    summary = [
        {
            "profile": each.name,
            "ref": each.tag,
            "verdict": verdict(each.findings),
            "cached": each.origin == "local",
            "origin": each.origin,
            "pushed": each.pushed,
            "host": host_json(each.host),
        }
        for each in results
    ]
    return output.report(findings, lines + [f"Log: {log}"] * bool(log), images=summary, log=log)


class _NotIdleError(Exception):
    pass


class _Idle(Progress):
    """Stops a build at its first step of real work."""

    def step(self, text: str) -> None:
        raise _NotIdleError


def _leave_receipt(
    names: list[str],
    first: list[pipeline.Built],
    wanted: pipeline.BuildOptions,
    settings: Settings,
    output: Output,
) -> None:
    """Asks the same again, and records the answer if that took no work and came to the same."""
    with contextlib.suppress(_NotIdleError, EnvbuildError, OSError, ValueError, subprocess.SubprocessError):
        socket = Engine().socket_path
        if socket is None:
            return
        with receipt.watching() as seen:
            loaded = [load_profile(name) for name in names]
            results = [pipeline.build(each, wanted, settings, _Idle()) for each in loaded]
        if all(each.origin == "local" for each in results) and _gist(results) == _gist(first):
            said: list[str] = []
            if report_builds(results, None, replace(output, echo=said.append)) != 0:
                return
            folders = [document.path.parent for each in loaded for document in each.documents]
            built = [each.tag for each in results if each.tag]
            bases = [settings.image(each.plan.base_image) for each in results]
            receipt.leave(seen, folders, socket, built, bases, "\n".join(said))


def _gist(results: list[pipeline.Built]) -> list[object]:
    return [(each.tag, {one.cause for one in each.findings} - {"not-run-again"}) for each in results]
