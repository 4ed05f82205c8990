"""The smoke command."""

from pathlib import Path

import click

from envbuild.checks.smoke import SmokeOptions
from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output
from envbuild.commands.verify import smoke_of
from envbuild.engine.tools import Tools
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.machine.settings import Settings
from envbuild.probe.main import CHECKS, FRAMEWORKS, OWN_CHECKS
from envbuild.profile import values
from envbuild.profile.load import nearest_profile


@click.command("smoke", cls=options.WithSettings)
@options.profile_argument(required=False)
@click.option(
    "--image", type=options.Checked("ref", values.image_reference), help="Test any image, and no profile."
)
@click.option("--python", type=Path, metavar="PATH", help="Test this environment or Python, with no engine.")
@click.option("--framework", type=click.Choice(FRAMEWORKS), help="The one to test, if there are several.")
@click.option(
    "--device",
    type=click.Choice(["auto", "gpu", "cpu"]),
    default="auto",
    help="auto: the GPU, if there is one.",
)
@click.option(
    "--only",
    multiple=True,
    type=click.Choice([*CHECKS, *OWN_CHECKS]),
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
    python: Path | None,
    framework: str | None,
    device: str,
    only: tuple[str, ...],
    time_limit: float | None,
    variant: Variant,
    settings: Settings,
    output: Output,
) -> int:
    """Run real computations in an image or environment: devices, jit, convolution, train step and checkpoint.

    \b
    Examples:
      envbuild smoke k80-cuda11.4-tf2.11 --device gpu
      envbuild smoke --image registry.example.org/lab/train:latest
      envbuild smoke --python .venv
    """
    if [profile, image, python].count(None) == 3:
        profile = nearest_profile()
    if [profile, image, python].count(None) != 2:
        raise click.UsageError("Give one of a profile, --image and --python.")
    subject = Project.named(profile, variant) if profile else python or image or ""
    with live_progress("smoke") as progress:
        done = smoke_of(
            subject,
            SmokeOptions(device, time_limit, only, framework),
            Tools(settings, progress),
            variant.platform,
        )
    report, log = done.report, str(progress.log_path)
    lines = [f"Tested {done.subject} on the {report.device.upper()}.", f"Log: {log}"]
    return output.report(
        report.findings, lines, device=report.device, checks=report.checks, ref=done.subject, log=log
    )
