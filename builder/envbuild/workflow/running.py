"""Gets a profile's image ready, and works out the command that starts the user's container."""

import shutil
from dataclasses import dataclass, replace

from envbuild.engine.protocols import GpuRefusedError, Job
from envbuild.engine.run_command import EngineTraits, RunOptions, docker_run
from envbuild.errors import InputError, OutsideError
from envbuild.plan.model import Plan
from envbuild.workflow.advising import check_plan
from envbuild.workflow.building import ORIGINS, ensure_image
from envbuild.workflow.locking import Locked, LockPolicy, locked
from envbuild.workflow.mounts import mounts_for
from envbuild.workflow.project import Project
from envbuild.workflow.tools import Tools
from envbuild.workflow.verifying import engine_host

_WITHOUT_GPU = "To run without a GPU, pass `--gpus none` (this image) or `--cpu` (a smaller one)."


@dataclass(frozen=True)
class RunRequest:
    """As the user typed it."""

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


def printable_command(project: Project, request: RunRequest, tools: Tools) -> list[str]:
    """Builds nothing, and does without an engine."""
    current, options = _prepared(project, request, tools)
    try:
        return tools.engine.runner.command_line(current.tag, options)
    except OutsideError:
        return docker_run(current.tag, options, EngineTraits())


def ready_command(project: Project, request: RunRequest, tools: Tools) -> list[str]:
    current, options = _prepared(project, request, tools)
    _require_local_engine(tools)
    if options.gpus != "none" and not request.force:
        _require_fit(project, current.lock.plan, options.gpus, tools)
    current, origin = ensure_image(current, tools)
    if tools.settings.registry:
        tools.progress.step(f"{ORIGINS[origin]}: {current.tag}")
    if options.gpus != "none":
        _require_gpus(current, tools)
    return tools.engine.runner.command_line(current.tag, options)


def _prepared(project: Project, request: RunRequest, tools: Tools) -> tuple[Locked, RunOptions]:
    mounts = mounts_for(project.loaded, request.mounts)
    current = locked(project, tools, LockPolicy(frozen=request.frozen))
    return current, RunOptions(
        platform=current.lock.platform,
        command=request.command,
        gpus=request.gpus or ("all" if current.lock.plan.cuda else "none"),
        mounts=mounts,
        # A notebook server should not be open to the whole network unasked.
        ports=tuple(f"127.0.0.1:{port}:{port}" if port.isdecimal() else port for port in request.ports),
        env=request.env,
        network=request.network,
        shared_memory=request.shared_memory,
        terminal=request.terminal,
    )


def _require_local_engine(tools: Tools) -> None:
    if shutil.which("docker") is None:
        raise OutsideError("`run` needs the docker command, which is not on PATH", "Install Docker's client.")
    if not tools.engine.is_local:
        raise InputError(
            f"the engine at {tools.engine.address} is on another machine, where this one's folders do not exist",
            "Run envbuild there, or adapt the command that --print gives.",
        )


def _require_fit(project: Project, plan: Plan, gpus: str, tools: Tools) -> None:
    host, indices = engine_host(tools), gpus.split(",")
    if all(index.isdecimal() for index in indices):
        host = replace(
            host, gpus=tuple(gpu for number, gpu in enumerate(host.gpus) if str(number) in indices)
        )
    errors = [finding for finding in check_plan(project, plan, host) if finding.severity == "error"]
    if errors:
        raise InputError(
            f"the image cannot use this machine's GPUs. {' '.join(each.message for each in errors)}",
            f"{errors[0].fix} --force tries anyway. {_WITHOUT_GPU}".strip(),
            remedies=errors[0].remedies,
        )


def _require_gpus(current: Locked, tools: Tools) -> None:
    """The client's own message for a missing GPU runtime names no fix."""
    try:
        tools.engine.runner.run(Job(current.tag, current.lock.platform, ["true"], gpus=True))
    except GpuRefusedError as error:
        error.fix += f" {_WITHOUT_GPU}"
        raise
