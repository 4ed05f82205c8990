"""Runs a short-lived container to its end, and never leaves it behind."""

import contextlib
import io
import tarfile
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO

import docker
import requests
from docker.types import DeviceRequest

from envbuild.engine.client import Engine, translated
from envbuild.engine.leftovers import job_labels, remove_orphans
from envbuild.errors import OutsideError
from envbuild.lock.model import PLATFORM

CDI_ALL_GPUS = "nvidia.com/gpu=all"
TOOLKIT_FIX = (
    "Install the NVIDIA Container Toolkit, run `sudo nvidia-ctk runtime configure`, and restart the engine."
)


class GpuRefusedError(OutsideError):
    """The engine would not start the container with GPUs."""

    @property
    def cause(self) -> str:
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
    # A tar to unpack at / beforehand, and a file to bring back afterwards.
    files: IO[bytes] | None = None
    result: str | None = None


@dataclass(frozen=True)
class Ended:
    status: int
    stdout: str
    stderr: str
    result: bytes | None


def run_job(engine: Engine, job: Job, on_stderr: Callable[[str], None] = lambda line: None) -> Ended:
    api = engine.api
    with translated(f"running {job.image}"):
        remove_orphans(engine)
        container = api.create_container(
            job.image,
            # Bypasses the image's own entrypoint, which on NVIDIA's bases prints a banner on stdout.
            entrypoint=job.command,
            environment=job.env,
            working_dir=job.workdir,
            platform=PLATFORM,
            labels=job_labels(),
            host_config=api.create_host_config(
                network_mode=job.network,
                shm_size="1g",
                device_requests=[_all_gpus(engine)] if job.gpus else None,
            ),
        )["Id"]
        try:
            if job.files:
                api.put_archive(container, "/", job.files)
            # Attached before the start, which works whatever the engine's log driver.
            stream = api.attach(container, stream=True, demux=True)
            with contextlib.closing(stream):
                _start(engine, container, job.gpus)
                stdout, stderr, reported = b"", b"", 0
                for out, err in stream:
                    stdout, stderr = stdout + (out or b""), stderr + (err or b"")
                    complete = stderr.rfind(b"\n") + 1
                    for line in stderr[reported:complete].decode(errors="replace").splitlines():
                        on_stderr(line)
                    reported = complete
            status = api.wait(container)["StatusCode"]
            result = _fetch(engine, container, job.result) if job.result and status == 0 else None
        finally:
            with contextlib.suppress(docker.errors.DockerException, requests.RequestException):
                api.remove_container(container, force=True, v=True)
    return Ended(status, stdout.decode(errors="replace"), stderr.decode(errors="replace"), result)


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


def _fetch(engine: Engine, container: str, path: str) -> bytes | None:
    chunks, _ = engine.api.get_archive(container, path)
    with tarfile.open(fileobj=io.BytesIO(b"".join(chunks))) as archive:
        file = archive.extractfile(archive.getmembers()[0])
        return file.read() if file else None
