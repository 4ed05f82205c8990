"""The smoke command."""

import click

from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output
from envbuild.engine import images
from envbuild.engine.client import Engine
from envbuild.probe.main import CHECKS
from envbuild.profile import values
from envbuild.profile.load import load_profile
from envbuild.settings import Settings
from envbuild.verify.smoke import SmokeOptions, smoke
from envbuild.workflow.building import built_image
from envbuild.workflow.locking import LockPolicy, locked
from envbuild.workflow.variant import Variant
from envbuild.workflow.verifying import engine_host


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
