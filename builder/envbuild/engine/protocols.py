"""The interfaces of an engine, which builds, stores and runs images."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from envbuild.core.causes import Cause
from envbuild.core.errors import OutsideError
from envbuild.core.platforms import Platform
from envbuild.core.progress import Progress
from envbuild.engine.run_command import Mount, RunOptions
from envbuild.render.context import Context
from envbuild.render.steps import Recipe

LOCK_LABEL = "envbuild.lock"
MISSING_IMAGE_FIX = (
    "Check the name. NVIDIA deletes old tags: name another with --base-image, or use `--cuda-from conda`."
)
TOOLKIT_FIX = (
    "Install the NVIDIA Container Toolkit, run `sudo nvidia-ctk runtime configure`, and restart the engine."
)


class NoSuchImageError(OutsideError):
    """The registry answered, but does not have the image."""


class NoShellError(OutsideError):
    """The image has no /bin/sh, which every job needs."""


class GpuRefusedError(OutsideError):
    """The engine would not start the container with GPUs."""

    def __init__(self, problem: str, fix: str, cause: Cause) -> None:
        super().__init__(problem, fix)
        self.cause = cause


@dataclass(frozen=True)
class Image:
    id: str
    size: int
    architecture: str
    labels: dict[str, str]
    env: dict[str, str]
    # None for an image that was never in a registry.
    digest: str | None


@dataclass(frozen=True)
class BuildRequest:
    """The steps and files from which to build an image. The base images must already be pulled."""

    recipe: Recipe
    files: Context
    tag: str
    labels: dict[str, str]
    # Credential files, by name. Download steps may read them, and they must not be stored in the image.
    secrets: dict[str, str]


@dataclass(frozen=True)
class Attachment:
    """A document that describes an image in a registry."""

    file_name: str
    media_type: str
    content: bytes


@dataclass(frozen=True)
class Job:
    image: str
    platform: Platform
    command: list[str]
    # Whether the job gets GPUs. CUDA_VISIBLE_DEVICES limits which ones.
    gpus: bool = False
    # "none" unless the job needs to download.
    network: str | None = "none"
    env: dict[str, str] = field(default_factory=dict)
    workdir: str | None = None
    # Files to copy into the container before it starts, by their paths from its root.
    files: Context | None = None
    # Whether the job writes to the image's files. Apptainer must then copy the image, which is read-only.
    writable: bool = False
    # Folders and single files, each listed after any mount that contains it.
    mounts: tuple[Mount, ...] = ()
    # Run as `envbuild run` does: with the caller's uid and groups, a read-only root and an init process.
    as_user: bool = False
    # Give /dev/shm half of the engine's memory, as `envbuild run` does, instead of 1 GB.
    large_shared_memory: bool = False

    def __post_init__(self) -> None:
        if self.as_user and (self.files or self.writable):
            raise ValueError("a job with `as_user` has a read-only root, and takes no `files` or `writable`")


@dataclass(frozen=True)
class JobResult:
    status: int
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Leftover:
    reference: str
    size: int


@dataclass(frozen=True)
class EngineReport:
    name: str
    version: str | None
    architecture: str
    gpu_runtime: str | None
    # The free space on the disk that stores images, or None if that disk cannot be seen from here.
    free_gb: int | None
    # The folder in which `free_gb` was measured, if the user can choose that folder with a setting.
    workplace: str | None = None


@dataclass(frozen=True)
class Container:
    """A container that `run` started."""

    id: str
    name: str
    profile: str
    command: str
    is_running: bool
    # In the engine's words, such as "Up 2 hours" or "Exited (1) 5 minutes ago".
    status: str
    ports: tuple[str, ...]


class Builder(Protocol):
    def build(self, request: BuildRequest, progress: Progress) -> None: ...

    def relabel(self, tag: str, platform: Platform, labels: dict[str, str]) -> None:
        """Set labels on a built image, if the engine can do so without writing the image's files again."""


class ImageStore(Protocol):
    # Whether this engine stores images as .sif files.
    keeps_files: bool

    def find(self, reference: str) -> Image | None: ...

    def ensure(self, reference: str, platform: Platform, progress: Progress) -> Image:
        """Return the image, and pull it first unless it is here for that platform."""

    def keep(self, tag: str, progress: Progress) -> Path | None:
        """Save a built image permanently, and return its file if the engine stores images as files.

        Until then, an engine may drop the image at the next build. That avoids packing images from a failed
        repair attempt.
        """

    def pull_as(self, remote: str, tag: str, platform: Platform, progress: Progress) -> None: ...

    def pull(self, reference: str, platform: Platform | None, progress: Progress) -> None:
        """Pull an image, and keep it under its `local_name`. Without a platform, the engine chooses one."""

    def local_name(self, reference: str) -> str: ...

    def published_digest(self, remote: str) -> str | None:
        """Return the image's digest in its registry, or None if it is not there."""

    def push_as(self, tag: str, remote: str, progress: Progress) -> str:
        """Push an image, and return its digest."""

    def attach(self, pinned: str, attachment: Attachment) -> None:
        """Store a document in the registry, as a referrer of the image REPOSITORY@DIGEST."""

    def save(self, reference: str, platform: Platform, progress: Progress) -> Iterator[bytes]:
        """Yield the archive that `docker save` writes, or the .sif."""


class Runner(Protocol):
    # Whether the user's containers have this machine's own /tmp and /var/tmp.
    shares_tmp: bool

    def run(self, job: Job, on_stderr: Callable[[str], None] | None = None) -> JobResult:
        """Run a short-lived container to its end, and remove it."""

    def command_line(self, image: str, options: RunOptions) -> list[str]:
        """Return the command that starts a container for the user to work in."""


class Containers(Protocol):
    """The containers that this user started with `run`, and no others."""

    def all(self) -> list[Container]:
        """List the containers, newest first, including detached ones that have ended."""

    def exit_status(self, container: Container) -> int | None: ...

    def is_taken(self, name: str) -> bool:
        """Check whether any user's container has this name."""

    def log(self, container: Container) -> Iterator[bytes]: ...

    def stop(self, container: Container, patience_s: int) -> None: ...

    def remove(self, container: Container) -> None: ...

    def logs_command(self, container: Container, follow: bool, tail: int | None) -> list[str]: ...

    def exec_command(self, container: Container, command: tuple[str, ...], terminal: bool) -> list[str]: ...


class Leftovers(Protocol):
    """The images and build cache that envbuild itself has left on the engine."""

    def images(self) -> list[Leftover]: ...

    def build_cache(self) -> list[Leftover]: ...

    def in_use(self, paths: list[Path]) -> set[Path]:
        """Return those of the files and folders that a running container, or a waiting job, may need."""

    def remove(self, images: list[Leftover], build_cache: list[Leftover]) -> list[Leftover]:
        """Remove these, and return the images that had to stay because a container uses them."""


class Engine(Protocol):
    builder: Builder
    images: ImageStore
    runner: Runner
    # None for an engine without a daemon, such as Apptainer, which cannot keep containers running.
    containers: Containers | None
    leftovers: Leftovers
    address: str
    # The command that `command_line` starts with: docker, podman, apptainer or singularity.
    program: str
    # Only a local engine shares this machine's GPUs and paths.
    is_local: bool

    def emulates(self, platform: Platform) -> bool: ...

    def report(self) -> EngineReport: ...
