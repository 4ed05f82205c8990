"""Gives an exported job the code that `run` would see, or else the image's own."""

import os
from dataclasses import replace
from pathlib import Path, PurePosixPath

from envbuild.core.errors import InputError
from envbuild.engine.programs import apptainer_program
from envbuild.engine.run_command import Mount
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment, in_registry
from envbuild.export.job import Folder, Job
from envbuild.images.last_build import has_local_source, last_build_folder, read_last_build
from envbuild.machine.places import cache_folder
from envbuild.render.recipe import START
from envbuild.source.snapshot import sha256_of
from envbuild.workspace.live_source import LiveImage, as_built, without_building
from envbuild.workspace.overlay import WORKSPACE
from envbuild.workspace.working_folder import Start, start_for


def for_slurm(job: Job, environment: Environment, is_own_image: bool, tools: Tools) -> Job:
    """Mount the local source if its .sif was built on this cluster. Any other image runs its own code."""
    last_build = read_last_build(last_build_folder(environment))
    file = last_build and tools.settings.image_file(last_build.tag)
    if is_own_image and file and file.is_file() and apptainer_program():
        start = start_for(
            environment.profile, _given(job, environment) or _entry(environment), Path.cwd().resolve()
        )
        with_apptainer = Tools(tools.settings.model_copy(update={"engine": "apptainer"}), tools.progress)
        if image := as_built(environment, _stated(job, start), with_apptainer):
            return replace(_with_mounts(job, image, start, base=None), image=str(file))
    return replace(job, needs_launcher=bool(environment.profile.source))


def for_compose(job: Job, environment: Environment, base: Path, is_own_image: bool, tools: Tools) -> Job:
    """`base` is the folder from which the file's relative paths start."""
    start = start_for(environment.profile, _given(job, environment), base)
    live = _on_this_machine(job, environment, start, base, is_own_image, tools)
    return live or replace(job, needs_launcher=bool(environment.profile.source))


def for_devcontainer(job: Job, environment: Environment, base: Path, is_own_image: bool, tools: Tools) -> Job:
    live = _on_this_machine(job, environment, Start(base, ()), base, is_own_image, tools)
    if live is None and has_local_source(environment.profile):
        raise InputError(
            "the build adds files to the source, so a devcontainer's mounts can be told only from its image",
            f"Run `envbuild build {environment.reference}` first.",
        )
    return live or job


def _on_this_machine(
    job: Job, environment: Environment, start: Start, base: Path, is_own_image: bool, tools: Tools
) -> Job | None:
    image = without_building(environment, _stated(job, start), tools)
    if image is None:
        return None
    # After an edit, the image that exists is the earlier one.
    registry = tools.settings.registry
    own = in_registry(image.tag, registry) if registry else image.tag
    return replace(_with_mounts(job, image, start, base), image=own if is_own_image else job.image)


def _given(job: Job, environment: Environment) -> tuple[str, ...]:
    return () if job.command == tuple(environment.profile.command) else job.command


def _entry(environment: Environment) -> tuple[str, ...]:
    """A Slurm job without a command gets one from sbatch, which most likely starts the entry script."""
    entry = environment.profile.smoke.entry
    return (entry,) if entry and not environment.profile.command else ()


def _stated(job: Job, start: Start) -> tuple[Mount, ...]:
    # Of the job's own folders, only the targets matter here.
    return Mount(start.folder, str(WORKSPACE)), *(
        Mount(start.folder, folder.target) for folder in job.folders
    )


def _with_mounts(job: Job, image: LiveImage, start: Start, base: Path | None) -> Job:
    """The user's files are named relative to `base`, so that the export can move with them."""

    def written(path: Path) -> str:
        if base is None or path.is_relative_to(cache_folder()):
            return str(path)
        relative = Path(os.path.relpath(path, base)).as_posix()
        return relative if relative == "." or relative.startswith("..") else f"./{relative}"

    laid = [
        Folder(written(Path(mount.source or "")).replace("$", "$$"), mount.target, mount.read_only)
        for mount in image.mounts
    ]
    # Each comes after the folders that it lies in.
    folders = sorted([*job.folders, *laid], key=lambda folder: len(PurePosixPath(folder.target).parts))
    return replace(
        job,
        folders=tuple(folders),
        workspace=written(start.folder),
        originals={path: sha256 for path in image.originals if (sha256 := sha256_of(path))},
        needs_launcher=start.command[:1] == (START,),
    )
