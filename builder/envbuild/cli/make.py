"""Commands that make and test things: lock, render, build and smoke."""

from dataclasses import replace
from pathlib import Path

import click

from envbuild.cli import options
from envbuild.cli.live import LiveProgress, live_progress
from envbuild.cli.output import Output, finding_lines, host_json, host_line, plan_json, plan_line
from envbuild.engine import images
from envbuild.engine.client import Engine
from envbuild.errors import InputError
from envbuild.files import staged
from envbuild.findings import verdict
from envbuild.host import Host
from envbuild.probe.main import CHECKS
from envbuild.profile import values
from envbuild.profile.load import load_profile, shipped_profiles
from envbuild.settings import Settings
from envbuild.verify.smoke import SmokeOptions, smoke
from envbuild.workflow import pipeline, publishing
from envbuild.workflow.building import ORIGINS, built_image
from envbuild.workflow.locking import LockPolicy, locked
from envbuild.workflow.materials import add_materials
from envbuild.workflow.variant import Variant
from envbuild.workflow.verifying import engine_host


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
        {"dockerfile": context.dockerfile, "path": folder and str(folder), "ref": current.tag()}, lines
    )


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
    loaded = [load_profile(profile) for profile in profiles or shipped_profiles()]
    wanted = pipeline.BuildOptions(variant, given_host, frozen, force, verify=not no_verify, push=push)
    with live_progress("build") as progress:
        results = [pipeline.build(each, wanted, settings, progress) for each in loaded]
    return report_builds(results, progress, output)


def report_builds(results: list[pipeline.Built], progress: LiveProgress, output: Output) -> int:
    lines, findings = [], []
    for built in results:
        state = f"{ORIGINS[built.origin]}: {built.tag}" if built.origin else f"Refused: {built.name}"
        lines += [state, f"  {plan_line(built.plan)}", f"  {host_line(built.host)}"]
        lines += [f"  Pushed {reference}" for reference in built.pushed]
        prefix = f"{built.name}: " if len(results) > 1 else ""
        findings += [replace(finding, message=prefix + finding.message) for finding in built.findings]
    log = str(progress.log_path) if progress.has_log else None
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


@click.command("smoke")
@options.profile_argument(required=False)
@click.option(
    "--image", type=options.Checked("ref", values.image_reference), help="Test any image, and no profile."
)
@click.option(
    "--device",
    type=click.Choice(["auto", "gpu", "cpu"]),
    default="auto",
    help="auto: the GPU, if there is one.",
)
@click.option(
    "--only",
    multiple=True,
    type=click.Choice([*CHECKS, "import", "script"]),
    metavar="CHECK",
    help="Run this check; repeatable.",
)
@click.option(
    "--time-limit", type=click.FloatRange(1), metavar="SECONDS", help="For each check; 300 by default."
)
@options.variant
@options.settings
@options.report
@options.debug
def smoke_command(
    profile: str | None,
    image: str | None,
    device: str,
    only: tuple[str, ...],
    time_limit: float | None,
    variant: Variant,
    settings: Settings,
    output: Output,
) -> int:
    """Run real computations in an image: devices, jit, convolution, train step and checkpoint.

    \b
    Examples:
      envbuild smoke k80-cuda11.4-tf2.11 --device gpu
      envbuild smoke --image registry.example.org/lab/train:latest
    """
    if (profile is None) == (image is None):
        raise click.UsageError("Give either a profile or --image.")
    loaded = load_profile(profile) if profile else None
    engine = Engine()
    with live_progress("smoke") as progress:
        has_cuda = True
        if loaded:
            current = locked(loaded, variant, LockPolicy(), settings, progress)
            image, has_cuda = built_image(engine, current, loaded), current.lock.plan.cuda is not None
        assert image is not None
        images.ensure(engine, image, progress)
        host = engine_host(engine)
        if device == "auto" and has_cuda and host.gpus:
            device = "gpu"
        report = smoke(engine, image, SmokeOptions(device, time_limit, only, host), progress)
    lines = [f"Tested {image} on the {report.device.upper()}.", f"Log: {progress.log_path}"]
    # A broken driver must not pass for a machine without a GPU.
    findings = [*(host.problems if has_cuda and device != "cpu" else ()), *report.findings]
    return output.report(
        findings, lines, device=report.device, checks=report.checks, ref=image, log=str(progress.log_path)
    )
