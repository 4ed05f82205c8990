"""Adds to an exported job the source mounts that `run` would use. Without them, the job runs the image's code."""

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
    """Mount the local source if the profile's .sif was built on this cluster. Otherwise use the code in the image."""
    last_build = read_last_build(last_build_folder(environment))
    file = last_build and tools.settings.image_file(last_build.tag)
    if is_own_image and file and file.is_file() and apptainer_program():
        command = _explicit_command(job, environment) or _entry(environment)
        start = start_for(environment.profile, command, Path.cwd().resolve())
        with_apptainer = Tools(tools.settings.model_copy(update={"engine": "apptainer"}), tools.progress)
        if image := as_built(environment, _job_mounts(job, start), with_apptainer):
            return replace(_with_mounts(job, image, start, base=None), image=str(file))
    return replace(job, needs_launcher=bool(environment.profile.source))


def for_compose(job: Job, environment: Environment, base: Path, is_own_image: bool, tools: Tools) -> Job:
    """Mount the local source, with paths relative to the folder `base`."""
    start = start_for(environment.profile, _explicit_command(job, environment), base)
    live = _on_this_machine(job, environment, start, base, is_own_image, tools)
    return live or replace(job, needs_launcher=bool(environment.profile.source))


def for_devcontainer(job: Job, environment: Environment, base: Path, is_own_image: bool, tools: Tools) -> Job:
    live = _on_this_machine(job, environment, Start(base, ()), base, is_own_image, tools)
    if live is None and has_local_source(environment.profile):
        raise InputError(
            "the devcontainer needs a built image, because the build adds files to the source",
            f"Run `envbuild build {environment.reference}` first.",
        )
    return live or job


def _on_this_machine(
    job: Job, environment: Environment, start: Start, base: Path, is_own_image: bool, tools: Tools
) -> Job | None:
    image = without_building(environment, _job_mounts(job, start), tools)
    if image is None:
        return None
    # After an edit to the source, this is the tag of the last build.
    registry = tools.settings.registry
    name = in_registry(image.tag, registry) if registry else image.tag
    return replace(_with_mounts(job, image, start, base), image=name if is_own_image else job.image)


def _explicit_command(job: Job, environment: Environment) -> tuple[str, ...]:
    return () if job.command == tuple(environment.profile.command) else job.command


def _entry(environment: Environment) -> tuple[str, ...]:
    """Return the entry script as a guess at the command, for a job whose real command is passed to sbatch later."""
    entry = environment.profile.smoke.entry
    return (entry,) if entry and not environment.profile.command else ()


def _job_mounts(job: Job, start: Start) -> tuple[Mount, ...]:
    # Only the targets of the job's own folders matter here.
    targets = [str(WORKSPACE), *(folder.target for folder in job.folders)]
    return tuple(Mount(start.folder, target) for target in targets)


def _with_mounts(job: Job, image: LiveImage, start: Start, base: Path | None) -> Job:
    """Add the image's mounts. The user's paths are relative to `base`, so that the export can move with them."""

    def portable(path: Path) -> str:
        if base is None or path.is_relative_to(cache_folder()):
            return str(path)
        relative = Path(os.path.relpath(path, base)).as_posix()
        return relative if relative == "." or relative.startswith("..") else f"./{relative}"

    overlays = [
        Folder(portable(Path(mount.source or "")).replace("$", "$$"), mount.target, mount.read_only)
        for mount in image.mounts
    ]
    # A mount must come after the mounts that contain it.
    folders = sorted([*job.folders, *overlays], key=lambda folder: len(PurePosixPath(folder.target).parts))
    return replace(
        job,
        folders=tuple(folders),
        workspace=portable(start.folder),
        originals={path: sha256 for path in image.originals if (sha256 := sha256_of(path))},
        needs_launcher=start.command[:1] == (START,),
    )
