"""The `export` and `render` commands, which write files for use without envbuild."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from envbuild.cli import options
from envbuild.cli.live import live_tools
from envbuild.cli.output import Output, finding_lines
from envbuild.commands.export import TARGETS, ExportRequest, export
from envbuild.commands.render import render
from envbuild.environment.locking import LockPolicy
from envbuild.environment.project import Project
from envbuild.machine.settings import Settings
from envbuild.profile import values
from envbuild.render.definition import DEFINITION

_IMAGE_OR_SIF = options.Checked(
    "image", lambda text: values.one_line(text) if text.endswith(".sif") else values.image_reference(text)
)


# Refuse a bare package name, because anyone could publish a package of that name on PyPI.
_ENVBUILD_SOURCE = values.matching(
    r"((git\+)?https://|git\+ssh://|\./)[\w./:@+%~#=&-]*",
    "a URL or a ./path",
    "git+https://example.org/envbuild@COMMIT",
)
_WITHOUT_COMMAND = ("archive", "apptainer", "sbom", "pylock", "requirements")


def _request(target: str, destination: str, **flags: Any) -> ExportRequest:
    path = None if destination in ("", "-") else Path(destination)
    is_folder = target == "apptainer" and path is not None and (destination.endswith("/") or path.is_dir())
    request = ExportRequest(target, path=path, is_folder=is_folder, **flags)
    if request.nodes > 1 and target not in ("slurm", "kubernetes"):
        raise click.UsageError("--nodes is for slurm and kubernetes only.")
    if request.image and request.image.endswith(".sif") and target != "slurm":
        raise click.UsageError("Only slurm takes a .sif file as --image.")
    if request.envbuild_from and target != "github":
        raise click.UsageError("--envbuild-from is for github only.")
    if (request.image or request.gpus is not None) and target in ("github", "pylock", "requirements"):
        raise click.UsageError(f"{target} takes no --image or --gpus.")
    if is_folder and request.image:
        raise click.UsageError("An exported folder builds the profile's own image, so it takes no --image.")
    if destination == "-" and request.is_image:
        raise click.UsageError("An image cannot be written to stdout. Pass a file name to -o.")
    return request


_export_options = options.group(
    "request",
    _request,
    target=click.argument("target", type=click.Choice(TARGETS)),
    image=click.option(
        "--image", type=_IMAGE_OR_SIF, help="The image's name where the job will run. For slurm, also a .sif."
    ),
    destination=click.option(
        "-o",
        "--output",
        "destination",
        default="",
        metavar="PATH",
        help="The file to write; text goes to stdout by default. For apptainer, also FOLDER/.",
    ),
    overwrite=click.option("--force", "overwrite", is_flag=True, help="Overwrite the file if it exists."),
    nodes=click.option(
        "--nodes",
        type=click.IntRange(1, 100),
        default=1,
        metavar="N",
        help="The number of nodes, for slurm and kubernetes.",
    ),
    gpus=click.option("--gpus", type=click.IntRange(0), metavar="N", help="GPUs per node; 1 by default."),
    envbuild_from=click.option(
        "--envbuild-from",
        type=options.Checked("url", lambda text: _ENVBUILD_SOURCE(values.without_password(text))),
        help="For github: where the workflow installs envbuild from. The default is this copy's repository.",
    ),
    mounts=options.mounts,
    frozen=options.locked,
)


@options.command("export", _export_options, options.invocation, options.settings, options.output)
def export_command(
    request: ExportRequest, invocation: tuple[Project, tuple[str, ...]], settings: Settings, output: Output
) -> None:
    """Write the image or its packages as a file, or a job for Slurm, Kubernetes, GitHub and others.

    Examples:
      envbuild export apptainer envbuild.yaml -o train.sif
      envbuild export apptainer envbuild.yaml -o recipe/
      envbuild export pylock -o pylock.toml
      envbuild export github -o .github/workflows/image.yml
      envbuild export slurm envbuild.yaml --image train.sif --nodes 2 --gpus 4 -o job.sh
      envbuild export kubernetes envbuild.yaml --image registry.example.org/lab/train:1 -- python -m train
    """
    project, command = invocation
    if (command or request.mounts) and request.target in _WITHOUT_COMMAND:
        raise click.UsageError(f"{request.target} exports no job, so it takes no command or --mount.")
    with live_tools(settings) as tools:
        result = export(project, replace(request, command=command), tools)
    for note in result.notes:
        click.echo(f"note: {note}", err=True)
    data = {"path": result.path and str(result.path), "ref": result.image, "notes": result.notes}
    line = f"Wrote {result.path}" if result.path else (result.text or "").removesuffix("\n")
    if request.is_folder:
        line += f". Build it there with: apptainer build ../{project.loaded.name}.sif {DEFINITION}"
    output.result(data if result.text is None else data | {"text": result.text}, [line])


@options.command("render", options.locked, options.project, options.settings, options.output)
@click.option("-o", "--output", "folder", type=Path, metavar="DIR", help="A new folder to write it to.")
def render_command(
    project: Project, folder: Path | None, frozen: bool, settings: Settings, output: Output
) -> None:
    """Print the Dockerfile, or write a folder that builds without envbuild.

    Examples:
      envbuild render k80-cuda11.4-tf2.11
      envbuild render k80-cuda11.4-tf2.11 -o context && docker build context
    """
    folder = None if folder == Path("-") else folder
    with live_tools(settings) as tools:
        result = render(project, folder, LockPolicy(frozen=frozen), tools)
    lines = [result.dockerfile.rstrip()]
    if folder:
        summary = f"Wrote {folder}. Build it with: {result.build_command} {shlex.quote(str(folder))}"
        lines = [summary, *finding_lines(result.environment.own_files.findings)]
    data = {"dockerfile": result.dockerfile, "path": folder and str(folder), "ref": result.environment.tag}
    output.result(data, lines)
