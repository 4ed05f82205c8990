"""Runs containers through the SDK, and describes the ones that the `docker` client is to run."""

import contextlib
from collections.abc import Callable
from typing import Any

import docker
import requests
from docker.types import DeviceRequest
from docker.utils.socket import STDERR, frames_iter

from envbuild.engine.docker.client import Client, translated
from envbuild.engine.docker.leftovers import job_labels, remove_orphans
from envbuild.engine.protocols import TOOLKIT_FIX, Ended, GpuRefusedError, Job, NoShellError
from envbuild.engine.run_command import EngineTraits, RunOptions, docker_run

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


class DockerRunner:
    def __init__(self, client: Client) -> None:
        self._client, self._api = client, client.api

    def command_line(self, image: str, options: RunOptions) -> list[str]:
        client = self._client
        return docker_run(
            image, options, EngineTraits(client.uses_cdi, client.is_rootless, client.info["MemTotal"])
        )

    def run(self, job: Job, on_stderr: Callable[[str], None] | None = None) -> Ended:
        with translated(f"running {job.image}"):
            remove_orphans(self._client)
            container = self._create(job)
            try:
                if job.files:
                    with job.files.as_tar() as archive:
                        self._api.put_archive(container, "/", archive)
                # Attached before the start, which works whatever the engine's log driver.
                streams = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
                with contextlib.closing(self._api.attach_socket(container, streams)) as connection:
                    self._start(container, job)
                    stdout, stderr = _read(connection, on_stderr)
            finally:
                self._remove(container)
            said, mark, status = stdout.rpartition(_STATUS)
            if mark:
                return Ended(int(status.partition("\n")[0]), said, stderr)
            # The container was killed from outside, unless the engine itself has gone.
            self._api.ping()
            return Ended(137, stdout, stderr)

    def _create(self, job: Job) -> str:
        created = self._api.create_container(
            job.image,
            # Bypasses the image's own entrypoint, which on NVIDIA's bases prints a banner on stdout.
            entrypoint=["/bin/sh", "-c", _TETHERED, "envbuild", *job.command],
            stdin_open=True,
            environment=job.env,
            working_dir=job.workdir,
            platform=job.platform.value,
            labels=job_labels(),
            host_config=self._api.create_host_config(
                auto_remove=True,
                network_mode=job.network,
                shm_size="1g",
                device_requests=[self._all_gpus()] if job.gpus else None,
            ),
        )
        return str(created["Id"])

    def _all_gpus(self) -> DeviceRequest:
        if self._client.uses_cdi:
            return DeviceRequest(driver="cdi", device_ids=["nvidia.com/gpu=all"])
        return DeviceRequest(count=-1, capabilities=[["gpu"]])

    def _start(self, container: str, job: Job) -> None:
        try:
            self._api.start(container)
        except docker.errors.APIError as error:
            said = str(error.explanation)
            if "/bin/sh" in said:
                raise NoShellError(f"{job.image} has no /bin/sh", "Use an image that has a shell.") from error
            if not job.gpus or not any(word in said.lower() for word in ("device driver", "nvidia", "cdi")):
                raise
            problem = f"the engine cannot give the container a GPU: {said}"
            if "unsatisfied condition" in said:
                fix = "`envbuild check` names a stack that fits this driver."
                raise GpuRefusedError(problem, fix, "driver-too-old") from error
            raise GpuRefusedError(problem, TOOLKIT_FIX, "no-container-runtime") from error

    def _remove(self, container: str) -> None:
        with contextlib.suppress(docker.errors.DockerException, requests.RequestException):
            try:
                self._api.remove_container(container, force=True, v=True)
            except docker.errors.APIError:
                # The engine is already removing this container.
                self._api.wait(container, timeout=30, condition="removed")


def _read(connection: Any, on_stderr: Callable[[str], None] | None) -> tuple[str, str]:
    stdout, stderr, reported = bytearray(), bytearray(), 0
    for stream, data in frames_iter(connection, tty=False):  # type: ignore[no-untyped-call]
        (stderr if stream == STDERR else stdout).extend(data)
        complete = stderr.rfind(b"\n") + 1
        if on_stderr:
            for line in stderr[reported:complete].decode(errors="replace").splitlines():
                on_stderr(line)
        reported = complete
    return stdout.decode(errors="replace"), stderr.decode(errors="replace")
