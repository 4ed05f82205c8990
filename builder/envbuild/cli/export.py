"""The export command."""

import gzip
import tempfile
from collections.abc import Callable
from pathlib import Path

import click

from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output
from envbuild.engine import images
from envbuild.engine.client import Engine
from envbuild.errors import InputError
from envbuild.export import apptainer
from envbuild.export.compose import compose
from envbuild.export.devcontainer import devcontainer
from envbuild.export.job import Folder, Job
from envbuild.export.kubernetes import kubernetes
from envbuild.export.sbom import sbom
from envbuild.export.slurm import slurm
from envbuild.files import staged, write_text
from envbuild.profile import values
from envbuild.profile.load import load_profile
from envbuild.progress import Progress
from envbuild.settings import Settings
from envbuild.workflow.building import built_image
from envbuild.workflow.locking import Locked, LockPolicy, locked
from envbuild.workflow.mounts import stated_mounts
from envbuild.workflow.variant import Variant

TEXTS: dict[str, Callable[[Job], str]] = {
    "apptainer": apptainer.definition,
    "slurm": slurm,
    "kubernetes": kubernetes,
    "compose": compose,
    "devcontainer": devcontainer,
    "sbom": sbom,
}
_IMAGE = options.Checked(
    "ref", lambda text: values.one_line(text) if text.endswith(".sif") else values.image_reference(text)
)


@click.command("export")
@click.argument("target", type=click.Choice(["archive", *TEXTS]))
@options.profile_argument()
@click.argument("command", nargs=-1, metavar="[-- COMMAND]")
@click.option("--image", type=_IMAGE, help="The image's name where it will run; for slurm, also a .sif.")
@click.option("-o", "--output", "path", type=Path, metavar="PATH", help="Without it, text goes to stdout.")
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
    path: Path | None,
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
    loaded = load_profile(profile)
    is_sif = target == "apptainer" and (path.suffix == ".sif" if path else not image)
    if target == "archive" or is_sif:
        path = path or Path(loaded.name + (".sif" if is_sif else ".tar"))
    if path and path.exists() and not force:
        raise InputError(f"{path} already exists", "Name another file with -o, or overwrite it with --force.")
    with live_progress("export") as progress:
        current = locked(loaded, variant, LockPolicy(frozen=frozen), settings, progress)
        if path and (target == "archive" or is_sif):
            engine = Engine()
            image = image or built_image(engine, current, loaded)
            (_write_sif if is_sif else _write_archive)(engine, image, path, progress)
            return output.result({"path": str(path), "ref": image}, [f"Wrote {path}"])
    folders = (
        Folder(source, at, read_only)
        for at, (source, read_only, _) in stated_mounts(loaded, mounts, dollar="$").items()
    )
    job = Job(
        name=loaded.name,
        lock=current.lock,
        image=image or _usual_image(target, current, settings),
        command=command or tuple(loaded.profile.command),
        folders=tuple(folder for folder in folders if folder.target != "/workspace"),
        gpus=int(current.lock.plan.cuda is not None) if gpus is None else gpus,
        nodes=nodes,
    )
    if target == "kubernetes" and not job.command:
        raise InputError(
            "a Job needs a command, and the profile has none", "Add one at the end: -- python -m train"
        )
    text = TEXTS[target](job)
    if path:
        write_text(path, text)
    data = {"path": path and str(path), "ref": job.image, "text": text}
    return output.result(data, [f"Wrote {path}" if path else text.removesuffix("\n")])


def _usual_image(target: str, current: Locked, settings: Settings) -> str:
    if settings.registry:
        return current.in_registry(settings.registry)
    if target in ("kubernetes", "apptainer"):
        raise InputError(
            f"for {target}, the image must be in a registry",
            "Name it with --image, or set --registry and push.",
        )
    return f"{current.name}.sif" if target == "slurm" else current.tag


def _write_archive(engine: Engine, image: str, path: Path, progress: Progress) -> None:
    with (
        staged(path) as scratch,
        gzip.open(scratch, "wb", 1) if path.suffix in (".gz", ".tgz") else scratch.open("wb") as file,
    ):
        for chunk in images.save(engine, image, progress):
            file.write(chunk)


def _write_sif(engine: Engine, image: str, path: Path, progress: Progress) -> None:
    apptainer.program()
    # Beside the result, since /tmp is often too small.
    with staged(path) as scratch, tempfile.TemporaryDirectory(dir=path.parent, prefix=".envbuild-") as folder:
        _write_archive(engine, image, Path(folder, "image.tar"), progress)
        progress.step(f"Converting it to {path}")
        apptainer.make_sif(Path(folder, "image.tar"), scratch)
