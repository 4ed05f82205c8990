"""The export command."""

from pathlib import Path

import click

from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output
from envbuild.commands.export import TEXTS, ExportRequest, export
from envbuild.engine.tools import Tools
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.machine.settings import Settings
from envbuild.profile import values
from envbuild.render.definition import DEFINITION

_IMAGE = options.Checked(
    "ref", lambda text: values.one_line(text) if text.endswith(".sif") else values.image_reference(text)
)


@click.command("export", cls=options.WithSettings)
@click.argument("target", type=click.Choice(["archive", *TEXTS]))
@options.profile_and_command
@click.option("--image", type=_IMAGE, help="The image's name where it will run; for slurm, also a .sif.")
@click.option(
    "-o",
    "--output",
    "typed",
    metavar="PATH",
    help="Without it, text goes to stdout. For apptainer, also FOLDER/.",
)
@click.option("--force", is_flag=True, help="Overwrite the file.")
@click.option(
    "--nodes", type=click.IntRange(1, 100), default=1, metavar="N", help="For slurm and kubernetes."
)
@click.option("--gpus", type=click.IntRange(0), metavar="N", help="On each node; 1 by default.")
@options.mounts
@options.locked
@options.variant
@options.settings
@options.output
@options.debug
def export_command(
    target: str,
    profile: str,
    command: tuple[str, ...],
    image: str | None,
    typed: str | None,
    force: bool,
    nodes: int,
    gpus: int | None,
    mounts: tuple[str, ...],
    frozen: bool,
    variant: Variant,
    settings: Settings,
    output: Output,
) -> None:
    """Write a profile's image, or a job that runs it, for another platform.

    \b
    Examples:
      envbuild export apptainer envbuild.yaml -o train.sif
      envbuild export apptainer envbuild.yaml -o recipe/
      envbuild export slurm envbuild.yaml --image train.sif --nodes 2 --gpus 4 -o job.sh
      envbuild export kubernetes envbuild.yaml --image registry.example.org/lab/train:1 -- python -m train
    """
    if nodes > 1 and target not in ("slurm", "kubernetes"):
        raise click.UsageError("--nodes is for slurm and kubernetes.")
    if (command or mounts) and target in ("archive", "apptainer", "sbom"):
        raise click.UsageError(
            f"{target} describes the image alone, and takes neither a command nor --mount."
        )
    if image and image.endswith(".sif") and target != "slurm":
        raise click.UsageError("Only slurm takes a .sif as --image.")
    path = Path(typed) if typed else None
    is_folder = target == "apptainer" and path is not None and (str(typed).endswith("/") or path.is_dir())
    if is_folder and image:
        raise click.UsageError("A folder builds the profile's image, and takes no --image.")
    project = Project.named(profile, variant)
    request = ExportRequest(target, command, image, path, force, nodes, gpus, mounts, frozen, is_folder)
    with live_progress("export") as progress:
        done = export(project, request, Tools(settings, progress))
    data = {"path": done.path and str(done.path), "ref": done.image}
    line = f"Wrote {done.path}" if done.path else (done.text or "").removesuffix("\n")
    if is_folder:
        line += f". Build it there with: apptainer build ../{project.loaded.name}.sif {DEFINITION}"
    output.result(data if done.text is None else data | {"text": done.text}, [line])
