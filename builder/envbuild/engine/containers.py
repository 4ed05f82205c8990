"""Runs a short-lived container to its end, and never leaves it behind."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, Any

import docker
import requests
from docker.types import DeviceRequest
from docker.utils.socket import STDERR, frames_iter

from envbuild.causes import Cause
from envbuild.engine.client import Engine, translated
from envbuild.engine.leftovers import job_labels, remove_orphans
from envbuild.errors import OutsideError
from envbuild.lock.model import PLATFORM

CDI_ALL_GPUS = "nvidia.com/gpu=all"
TOOLKIT_FIX = (
    "Install the NVIDIA Container Toolkit, run `sudo nvidia-ctk runtime configure`, and restart the engine."
)
_STATUS = "envbuild-exit-status:"
# Standard input closes when envbuild dies, even by SIGKILL. The job then ends, and the engine removes it.
_TETHERED = f"""
exec 3<&0
"$@" </dev/null 3<&- &
job=$!
{{ read -r line <&3; kill -9 "$job"; }} >/dev/null 2>&1 &
wait "$job"
echo {_STATUS}"$?"
"""


class GpuRefusedError(OutsideError):
    """The engine would not start the container with GPUs."""

    @property
    def cause(self) -> Cause:
        return "driver-too-old" if "unsatisfied condition" in self.message else "no-container-runtime"


@dataclass(frozen=True)
class Job:
    image: str
    command: list[str]
    gpus: bool = False
    # "none" unless the job needs to download.
    network: str | None = "none"
    env: dict[str, str] = field(default_factory=dict)
    workdir: str | None = None
    # A tar to unpack at / beforehand.
    files: IO[bytes] | None = None


@dataclass(frozen=True)
class Ended:
    status: int
    stdout: str
    stderr: str


def run_job(engine: Engine, job: Job, on_stderr: Callable[[str], None] = lambda line: None) -> Ended:
    api = engine.api
    with translated(f"running {job.image}"):
        remove_orphans(engine)
        container = api.create_container(
            job.image,
            # Bypasses the image's own entrypoint, which on NVIDIA's bases prints a banner on stdout.
            entrypoint=["/bin/sh", "-c", _TETHERED, "envbuild", *job.command],
            stdin_open=True,
            environment=job.env,
            working_dir=job.workdir,
            platform=PLATFORM,
            labels=job_labels(),
            host_config=api.create_host_config(
                auto_remove=True,
                network_mode=job.network,
                shm_size="1g",
                device_requests=[_all_gpus(engine)] if job.gpus else None,
            ),
        )["Id"]
        try:
            if job.files:
                api.put_archive(container, "/", job.files)
            # Attached before the start, which works whatever the engine's log driver.
            streams = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
            with contextlib.closing(api.attach_socket(container, streams)) as connection:
                _start(engine, container, job.gpus)
                stdout, stderr = _read(connection, on_stderr)
        finally:
            _remove(engine, container)
        said, mark, status = stdout.rpartition(_STATUS)
        if mark:
            return Ended(int(status.partition("\n")[0]), said, stderr)
        # The container was killed from outside, unless the engine itself has gone.
        api.ping()
        return Ended(137, stdout, stderr)


def _read(connection: Any, on_stderr: Callable[[str], None]) -> tuple[str, str]:
    stdout, stderr, reported = bytearray(), bytearray(), 0
    for stream, data in frames_iter(connection, tty=False):  # type: ignore[no-untyped-call]
        (stderr if stream == STDERR else stdout).extend(data)
        complete = stderr.rfind(b"\n") + 1
        for line in stderr[reported:complete].decode(errors="replace").splitlines():
            on_stderr(line)
        reported = complete
    return stdout.decode(errors="replace"), stderr.decode(errors="replace")


def _remove(engine: Engine, container: str) -> None:
    with contextlib.suppress(docker.errors.DockerException, requests.RequestException):
        try:
            engine.api.remove_container(container, force=True, v=True)
        except docker.errors.APIError:
            # The engine is at it already.
            engine.api.wait(container, timeout=30, condition="removed")


def _all_gpus(engine: Engine) -> DeviceRequest:
    if engine.uses_cdi:
        return DeviceRequest(driver="cdi", device_ids=[CDI_ALL_GPUS])
    return DeviceRequest(count=-1, capabilities=[["gpu"]])


def _start(engine: Engine, container: str, gpus: bool) -> None:
    try:
        engine.api.start(container)
    except docker.errors.APIError as error:
        said = str(error.explanation)
        if not gpus or not any(word in said.lower() for word in ("device driver", "nvidia", "cdi")):
            raise
        too_old = "unsatisfied condition" in said
        fix = "`envbuild check` names a stack that fits this driver." if too_old else TOOLKIT_FIX
        raise GpuRefusedError(f"the engine cannot give the container a GPU: {said}", fix) from error
