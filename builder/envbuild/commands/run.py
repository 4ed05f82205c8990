"""Gets an image ready, and works out the command that starts the user's container."""

import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

from envbuild.commands.containers import release_name, require_client, require_free_name
from envbuild.core.errors import InputError, OutsideError
from envbuild.core.platforms import Platform
from envbuild.engine.env_file import read_env_file
from envbuild.engine.protocols import GpuRefusedError, Job
from envbuild.engine.run_command import EngineTraits, RunOptions, docker_run, open_files_limit
from envbuild.engine.tools import Tools
from envbuild.environment.compatibility import check_plan
from envbuild.environment.locking import LockPolicy, environment_of
from envbuild.environment.model import Environment
from envbuild.environment.project import Project
from envbuild.host.local import only_gpus, usable_machine, whole_machine
from envbuild.host.visible import VISIBLE_DEVICES, visible_gpus
from envbuild.images.published import image_environment, pull_image
from envbuild.plan.advice import check_stack
from envbuild.plan.compat import needs_forward_compatibility
from envbuild.render.recipe import START
from envbuild.workspace.caches import Caches, cache_variables
from envbuild.workspace.container import all_mounts, plan_launch
from envbuild.workspace.kept_folders import link_images_home, make_mount_points, project_folder
from envbuild.workspace.live_source import LiveImage, printable_image, ready_image
from envbuild.workspace.mounts import mounts_for, parse_mount


@dataclass(frozen=True)
class RunRequest:
    """The flags of `run` and `shell`, as the user typed them."""

    command: tuple[str, ...] = ()
    gpus: str | None = None
    mounts: tuple[str, ...] = ()
    ports: tuple[str, ...] = ()
    env: tuple[str, ...] = ()
    network: str | None = None
    shared_memory: str | None = None
    terminal: bool = False
    frozen: bool = False
    force: bool = False
    env_files: tuple[Path, ...] = ()
    caches: Caches = "shared"
    name: str | None = None
    detach: bool = False


@dataclass(frozen=True)
class PublishedImage:
    """An image that is run by its name, with no profile."""

    reference: str
    # The platform to pull it for. With None, the engine chooses.
    platform: Platform | None = None


def printable_command(subject: Project | PublishedImage, request: RunRequest, tools: Tools) -> list[str]:
    """Return the engine's command without building or pulling. For a profile, this needs no engine."""
    environment, options = _prepare(subject, request, tools)
    if isinstance(subject, PublishedImage):
        image = LiveImage(tools.engine.images.local_name(subject.reference))
    else:
        image = printable_image(environment, options.mounts, tools)
    try:
        runner = tools.engine.runner
    except OutsideError:
        options = _with_mounts(options, image, environment, request.caches, shares_tmp=False)
        return docker_run(image.tag, options, EngineTraits(open_files=open_files_limit()))
    options = _with_mounts(options, image, environment, request.caches, runner.shares_tmp)
    return runner.command_line(image.tag, options)


def ready_command(subject: Project | PublishedImage, request: RunRequest, tools: Tools) -> list[str]:
    """Build or pull the image if it is missing, and return the engine's command."""
    if isinstance(subject, PublishedImage):
        _pull_if_missing(subject, request, tools)
    environment, options = _prepare(subject, request, tools)
    _require_local_engine(tools)
    runner = tools.engine.runner
    if options.gpus != "none" and not request.force:
        _require_compatible_gpus(subject, environment, options.gpus, tools)
    if options.name:
        require_free_name(options.name, tools)
    if isinstance(subject, PublishedImage):
        image = LiveImage(tools.engine.images.local_name(subject.reference))
    else:
        image = ready_image(environment, options.mounts, tools)
    # This test starts a container, so it runs only if the engine reports no GPU support.
    if options.gpus != "none" and tools.engine.report().gpu_runtime is None:
        _require_gpus(image.tag, environment, _without_gpu(subject), tools)
    mounted = _with_mounts(options, image, environment, request.caches, runner.shares_tmp)
    argv = runner.command_line(image.tag, mounted)
    link_images_home(image.tag, environment, tools)
    make_mount_points(list(options.mounts[:1]), options.mounts[1:])
    if options.name:
        release_name(options.name, tools)
    kept = "home folder is" if runner.shares_tmp else "home folder and /tmp are"
    tools.progress.result(f"The container's {kept} kept in {project_folder(environment)}")
    return argv


def start_detached(argv: list[str]) -> str:
    """Run the `ready_command` of a detached request, and return the warnings that the engine printed."""
    client = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if client.returncode:
        fix = "Fix the problem that the engine reports, and run the command again."
        raise OutsideError("the container did not start:", fix, tool_output=client.stderr.strip())
    return client.stderr


def _pull_if_missing(subject: PublishedImage, request: RunRequest, tools: Tools) -> None:
    # Bad input is refused before gigabytes are downloaded.
    for flag in request.mounts:
        parse_mount(flag)
    _require_local_engine(tools)
    images = tools.engine.images
    if subject.reference.endswith(".sif") and not images.keeps_files:
        raise InputError(f"Docker cannot run {subject.reference}", "Pass --engine apptainer.")
    image = images.find(images.local_name(subject.reference))
    if image is None or (subject.platform and subject.platform.architecture != image.architecture):
        pull_image(subject.reference, subject.platform, tools)


def _prepare(
    subject: Project | PublishedImage, request: RunRequest, tools: Tools
) -> tuple[Environment, RunOptions]:
    variables = {name for path in request.env_files for name in read_env_file(path)}
    command = request.command
    if isinstance(subject, PublishedImage):
        environment = image_environment(subject.reference, tools)
        mounts = mounts_for(environment.loaded, request.mounts)
        # Apptainer's `exec` skips the image's entrypoint, so call it explicitly to set up the image's code.
        if command and tools.engine.images.keeps_files:
            command = (START, "--entrypoint", *command)
    else:
        mounts = mounts_for(subject.loaded, request.mounts)
        environment = environment_of(subject, tools, LockPolicy(frozen=request.frozen))
    variables |= {*environment.profile.env, *(text.partition("=")[0] for text in request.env)}
    launch = plan_launch(environment, command, mounts, tools.progress)
    defaults = {"PYTHONUNBUFFERED": "1", **cache_variables(environment, request.caches)}
    return environment, RunOptions(
        platform=environment.lock.platform,
        command=launch.command,
        gpus=request.gpus or ("all" if environment.lock.plan.cuda else "none"),
        visible_gpus=None if VISIBLE_DEVICES in variables else visible_gpus(),
        mounts=launch.mounts,
        # A notebook server must not be open to the network by default.
        ports=tuple(f"127.0.0.1:{port}:{port}" if port.isdecimal() else port for port in request.ports),
        env=(*(f"{name}={value}" for name, value in defaults.items() if name not in variables), *request.env),
        network=request.network,
        shared_memory=request.shared_memory,
        terminal=request.terminal and not request.detach,
        env_files=tuple(path.absolute() for path in request.env_files),
        name=request.name,
        profile=environment.name,
        detach=request.detach,
    )


def _with_mounts(
    options: RunOptions, image: LiveImage, environment: Environment, caches: Caches, shares_tmp: bool
) -> RunOptions:
    return replace(options, mounts=all_mounts(options.mounts, image, environment, caches, shares_tmp))


def _require_local_engine(tools: Tools) -> None:
    require_client(tools)
    if not tools.engine.is_local:
        raise InputError(
            f"the engine at {tools.engine.address} is on another machine, so it cannot mount your folders",
            "Run envbuild on that machine, or adapt the command that --print shows.",
        )


def _without_gpu(subject: Project | PublishedImage) -> str:
    smaller = " (this image) or `--cpu` (a smaller one)" if isinstance(subject, Project) else ""
    return f"To run without a GPU, pass `--gpus none`{smaller}."


def _require_compatible_gpus(
    subject: Project | PublishedImage, environment: Environment, gpus: str, tools: Tools
) -> None:
    # With Docker, --gpus indexes all of the machine's GPUs. With Apptainer, it indexes CUDA_VISIBLE_DEVICES.
    is_docker_selection = gpus != "all" and tools.engine.containers is not None
    machine = whole_machine() if is_docker_selection else usable_machine()
    host = machine if gpus == "all" else only_gpus(machine, gpus.split(","))
    plan = environment.plan
    if isinstance(subject, Project):
        findings = check_plan(subject, plan, host)
    else:
        findings = check_stack(plan.stack(needs_forward_compatibility(plan, environment.target)), host)
    errors = [finding for finding in findings if finding.severity == "error"]
    if errors:
        raise InputError(
            f"the image cannot use this machine's GPUs. {' '.join(error.message for error in errors)}",
            f"{errors[0].fix} Pass --force to try anyway. {_without_gpu(subject)}".strip(),
            remedies=errors[0].remedies,
        )


def _require_gpus(image: str, environment: Environment, alternative: str, tools: Tools) -> None:
    """Check that a container can get a GPU, because the client's own error message offers no fix."""
    try:
        tools.engine.runner.run(Job(image, environment.lock.platform, ["true"], gpus=True))
    except GpuRefusedError as error:
        error.fix += f" {alternative}"
        raise
