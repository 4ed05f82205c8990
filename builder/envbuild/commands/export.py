"""Writes a profile's image or its packages as a file, or a job that runs it on another platform."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.pylock import is_valid_pylock_path

from envbuild.commands.image_files import write_archive, write_definition_folder, write_sif
from envbuild.commands.live_job import for_compose, for_devcontainer, for_slurm
from envbuild.commands.render import require_unused_folder
from envbuild.commands.workflow import workflow_for
from envbuild.core.errors import InputError, OutsideError
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy, environment_of
from envbuild.environment.model import Environment, in_registry
from envbuild.environment.project import Project
from envbuild.export import apptainer, python_locks
from envbuild.export.compose import compose
from envbuild.export.devcontainer import devcontainer
from envbuild.export.github import github
from envbuild.export.job import Folder, Job
from envbuild.export.kubernetes import kubernetes
from envbuild.export.sbom import Code, sbom
from envbuild.export.slurm import slurm
from envbuild.images.contents import image_sbom
from envbuild.machine.files import require_new, write_text
from envbuild.machine.settings import Settings
from envbuild.workspace.mounts import stated_mounts

_JOB_FORMATS: dict[str, Callable[[Job], str]] = {
    "apptainer": apptainer.definition,
    "slurm": slurm,
    "kubernetes": kubernetes,
    "compose": compose,
    "devcontainer": devcontainer,
}
TARGETS = ("archive", *_JOB_FORMATS, "github", "sbom", "pylock", "requirements")


@dataclass(frozen=True)
class ExportRequest:
    target: str
    command: tuple[str, ...] = ()
    image: str | None = None
    path: Path | None = None
    overwrite: bool = False
    nodes: int = 1
    gpus: int | None = None
    mounts: tuple[str, ...] = ()
    frozen: bool = False
    # Where a workflow installs envbuild from.
    envbuild_from: str | None = None
    # Whether `path` is a folder from which Apptainer can build the image without envbuild.
    is_folder: bool = False

    @property
    def is_sif(self) -> bool:
        if self.target != "apptainer" or self.is_folder:
            return False
        return self.path.suffix == ".sif" if self.path else not self.image

    @property
    def is_image(self) -> bool:
        return self.target == "archive" or self.is_sif


@dataclass(frozen=True)
class ExportResult:
    image: str
    path: Path | None
    # None if the image itself was written.
    text: str | None = None
    # Notes for the user about the exported text, such as what it omits.
    notes: tuple[str, ...] = ()


def export(project: Project, request: ExportRequest, tools: Tools) -> ExportResult:
    path = request.path
    if request.is_image:
        path = path or Path(project.loaded.name + (".sif" if request.is_sif else ".tar"))
    if path and request.target == "pylock" and not is_valid_pylock_path(path):
        raise InputError(
            f"installers would not read {path} as a lock", "Name it pylock.toml or pylock.NAME.toml."
        )
    if path and request.is_folder:
        require_unused_folder(path)
    elif path and not request.overwrite:
        require_new(path)
    environment = environment_of(project, tools, LockPolicy(frozen=request.frozen))
    if path and request.is_folder:
        write_definition_folder(environment, path, tools)
        return ExportResult(environment.tag, path)
    if path and request.is_image:
        write = write_sif if request.is_sif else write_archive
        return ExportResult(write(environment, request.image, path, tools), path)
    settings = tools.settings
    image = request.image or _default_image(request.target, environment, settings)
    notes: list[str] = []
    if request.target == "github":
        workflow, notes = workflow_for(
            project, environment, request.command, request.mounts, request.envbuild_from, settings.registry
        )
        text = github(workflow)
    elif request.target == "sbom":
        text, notes = _sbom(environment, image, tools)
    elif request.target in ("pylock", "requirements"):
        write_lock = python_locks.pylock if request.target == "pylock" else python_locks.requirements
        text = write_lock(environment.lock, settings)
        notes = python_locks.caveats(environment.profile, environment.lock, request.target, settings)
    else:
        job = _adapted_to_target(_job(project, environment, image, request), environment, request, tools)
        image = job.image
        text = _JOB_FORMATS[request.target](job)
    if path:
        write_text(path, text)
    return ExportResult(image, path, text, tuple(notes))


def _sbom(environment: Environment, image: str, tools: Tools) -> tuple[str, list[str]]:
    """Return the SBOM of the built image, or else an SBOM made from the lock with a note on what it omits."""
    built = None
    with suppress(OutsideError):
        built = next(filter(tools.engine.images.find, (image, environment.tag)), None)
    if built:
        return image_sbom(environment, built, image, tools), []
    note = "This lists only the lock. Run `envbuild build` first to add Debian packages, licences and dependencies."
    return sbom(image, environment.profile, environment.lock, None, Code()), [note]


def _adapted_to_target(job: Job, environment: Environment, request: ExportRequest, tools: Tools) -> Job:
    """Return the job with the working folder and the mounts that its platform needs to find the code."""
    path = request.path
    if request.target == "slurm":
        job = for_slurm(job, environment, not (request.image or tools.settings.registry), tools)
    elif request.target == "kubernetes":
        job = replace(job, needs_launcher=bool(environment.profile.source))
    elif request.target == "compose":
        base = (path.parent if path else Path()).resolve()
        job = for_compose(job, environment, base, not request.image, tools)
    elif request.target == "devcontainer":
        job = for_devcontainer(job, environment, _editors_folder(path), not request.image, tools)
    return job


def _editors_folder(config: Path | None) -> Path:
    """Return the folder that an editor opens with this devcontainer.json."""
    folders = config.resolve().parents if config else (Path.cwd().resolve(),)
    return next((folder.parent for folder in folders if folder.name == ".devcontainer"), folders[0])


def _job(project: Project, environment: Environment, image: str, request: ExportRequest) -> Job:
    mounts = stated_mounts(project.loaded, request.mounts, dollar="$")
    folders = [Folder(source, target, read_only) for target, (source, read_only, _) in mounts.items()]
    job = Job(
        name=environment.name,
        lock=environment.lock,
        image=image,
        command=request.command or tuple(environment.profile.command),
        folders=tuple(folder for folder in folders if folder.target != "/workspace"),
        gpus=int(environment.lock.plan.cuda is not None) if request.gpus is None else request.gpus,
        nodes=request.nodes,
    )
    if request.target == "kubernetes" and not job.command:
        fix = "Add one at the end of the command line, such as `-- python -m train`."
        raise InputError("a Kubernetes Job needs a command, and the profile has none", fix)
    return job


def _default_image(target: str, environment: Environment, settings: Settings) -> str:
    if settings.registry:
        return in_registry(environment.tag, settings.registry)
    if target in ("kubernetes", "apptainer"):
        fix = "Pass its name with --image, or pass --registry and run `envbuild push`."
        raise InputError(f"for {target}, the image must be in a registry", fix)
    if target != "slurm":
        return environment.tag
    built = settings.image_file(environment.tag)
    return str(built) if built and built.is_file() else f"{environment.name}.sif"
