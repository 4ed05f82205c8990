"""The `smoke` command, and the options that it shares with `audit`."""

from pathlib import Path

import click

from envbuild.checks.smoke import SmokeOptions
from envbuild.cli import options
from envbuild.cli.live import live_tools
from envbuild.cli.output import Output
from envbuild.commands.verify import Subject, smoke_subject
from envbuild.environment.locking import LockPolicy
from envbuild.environment.variant import Variant
from envbuild.machine.settings import Settings
from envbuild.probe.main import CHECKS, OWN_CHECKS
from envbuild.profile import values


def _subject(
    profile: str | None,
    image: str | None,
    path: Path | None,
    spec: str | None,
    frozen: bool,
    variant: Variant,
) -> Subject:
    options.refuse_together({"PROFILE": profile, "--image": image, "--path": path})
    if spec and not spec.replace("-", "").isalpha():
        raise click.UsageError("--framework takes no version here, since the installed release is tested.")
    if (image or path) and (variant or frozen):
        raise click.UsageError("--cpu, --cuda-from, --base-image and --locked apply only to a profile.")
    project = None if image or path else options.load_project(profile, variant)
    framework = values.framework_name(spec) if spec else None
    return Subject(project, image, path, framework, variant.platform, LockPolicy(frozen=frozen))


subject_options = options.group(
    "subject",
    _subject,
    profile=options.profile,
    image=click.option("--image", type=options.IMAGE, help="Test any image, with no profile."),
    path=click.option(
        "--path",
        "--python",
        type=Path,
        help="Test a virtualenv or conda environment, with no container. `smoke` also takes a Python "
        "interpreter, and `audit` a wheel.",
    ),
    spec=click.option(
        "--framework",
        "spec",
        type=options.SPEC,
        metavar="NAME",
        help="The framework to test, if several are installed.",
    ),
    frozen=options.locked,
    variant=options.variant,
)


@options.command("smoke", subject_options, options.settings, options.report)
@click.option(
    "--device",
    type=click.Choice(["auto", "gpu", "cpu"]),
    default="auto",
    help="Where to compute. The default is the GPU, if there is one.",
)
@click.option(
    "--only",
    multiple=True,
    type=click.Choice([*CHECKS, *OWN_CHECKS]),
    help="Run only this check; repeatable.",
)
@click.option(
    "--time-limit",
    type=click.FloatRange(1),
    metavar="SECONDS",
    help="The time limit of each check; 300 by default.",
)
def smoke_command(
    subject: Subject,
    device: str,
    only: tuple[str, ...],
    time_limit: float | None,
    settings: Settings,
    output: Output,
) -> int:
    """Run small real computations, such as a training step, on this machine.

    Examples:
      envbuild smoke k80-cuda11.4-tf2.11 --device gpu
      envbuild smoke --image registry.example.org/lab/train:latest
      envbuild smoke --path .venv
    """
    smoke_options = SmokeOptions(device, time_limit, only, subject.framework)
    with live_tools(settings) as tools:
        name, report = smoke_subject(subject, smoke_options, tools)
    log = str(tools.progress.log_path)
    lines = [f"Tested {name} on the {report.device.upper()}.", f"Log: {log}"]
    details = {"device": report.device, "checks": report.checks, "ref": name, "log": log}
    return output.report(report.findings, lines, **details)
