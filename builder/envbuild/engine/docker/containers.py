"""Runs jobs through the SDK, and writes the command line for containers that the `docker` client runs."""

import contextlib
from collections.abc import Callable
from typing import Any

import docker
import requests
from docker.types import DeviceRequest, Ulimit
from docker.utils.socket import STDERR, frames_iter

from envbuild.engine.docker.client import Client, translated
from envbuild.engine.docker.leftovers import job_labels, remove_orphans
from envbuild.engine.protocols import TOOLKIT_FIX, GpuRefusedError, Job, JobResult, NoShellError
from envbuild.engine.run_command import NO_IMPLICIT_GPUS, Mount, RunOptions, docker_run
from envbuild.host.visible import visible_gpus

_CDI_FIX = (
    "The CDI specification is missing or out of date, as after a change of driver or MIG devices. Write it again: "
    "`sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml`."
)
_STATUS = "envbuild-exit-status:"
# This wrapper kills the job when stdin closes, which happens even if envbuild dies by SIGKILL.
_TETHERED = f"""
exec 3<&0
"$@" </dev/null 3<&- &
job=$!
{{ read -r line <&3; kill -9 "$job"; }} >/dev/null 2>&1 &
wait "$job"
echo {_STATUS}"$?"
"""


class DockerRunner:
    shares_tmp = False

    def __init__(self, client: Client) -> None:
        self._client = client
        self._api = client.api

    def command_line(self, image: str, options: RunOptions) -> list[str]:
        return docker_run(image, options, self._client.traits)

    def run(self, job: Job, on_stderr: Callable[[str], None] | None = None) -> JobResult:
        with translated(f"running {job.image}"):
            remove_orphans(self._client)
            container = self._create(job)
            try:
                if job.files:
                    with job.files.as_tar() as archive:
                        self._api.put_archive(container, "/", archive)
                if job.as_user and self._client.traits.user:
                    self._make_empty_folders_writable(container, job)
                # Attaching before the start works with any log driver.
                streams = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
                with contextlib.closing(self._api.attach_socket(container, streams)) as connection:
                    self._start(container, job)
                    stdout, stderr = _read(connection, on_stderr)
            finally:
                self._remove(container)
            output, mark, status = stdout.rpartition(_STATUS)
            if mark:
                return JobResult(int(status.partition("\n")[0]), output, stderr)
            # No exit status was printed, so the container was killed. The ping raises an error if the engine has died.
            self._api.ping()
            return JobResult(137, stdout, stderr)

    def _create(self, job: Job) -> str:
        gpus = self._gpu_request() if job.gpus else None
        traits = self._client.traits
        limit = traits.open_files
        created = self._api.create_container(
            job.image,
            # This bypasses the image's own entrypoint, which on NVIDIA's bases prints a banner on stdout.
            entrypoint=["/bin/sh", "-c", _TETHERED, "envbuild", *job.command],
            stdin_open=True,
            environment=(NO_IMPLICIT_GPUS if gpus is None or self._client.uses_cdi else {}) | job.env,
            working_dir=job.workdir,
            platform=job.platform.value,
            labels=job_labels(),
            user=traits.user if job.as_user else None,
            host_config=self._api.create_host_config(
                auto_remove=True,
                network_mode=job.network,
                mounts=[_sdk_mount(mount) for mount in job.mounts],
                group_add=traits.groups if job.as_user else None,
                read_only=job.as_user,
                init=job.as_user or None,
                shm_size=traits.shared_memory if job.large_shared_memory else "1g",
                device_requests=[gpus] if gpus else None,
                ulimits=[Ulimit(name="nofile", soft=limit, hard=limit)] if limit else None,
            ),
        )
        return str(created["Id"])

    def _make_empty_folders_writable(self, container: str, job: Job) -> None:
        """Make the job's new volumes world-writable. Docker creates them as root, and has no option to change that."""
        targets = [mount.target for mount in job.mounts if mount.source is None]
        if not targets:
            return
        chmod = self._api.create_container(
            job.image,
            entrypoint=["chmod", "1777", *targets],
            user="0",
            environment=NO_IMPLICIT_GPUS,
            platform=job.platform.value,
            labels=job_labels(),
            host_config=self._api.create_host_config(volumes_from=[container], network_mode="none"),
        )["Id"]
        try:
            self._api.start(chmod)
            self._api.wait(chmod)
        finally:
            self._remove(chmod)

    def _gpu_request(self) -> DeviceRequest | None:
        """Request the GPUs in CUDA_VISIBLE_DEVICES. The variable is not passed on, as the container renumbers them."""
        visible = visible_gpus() if self._client.is_local else None
        if visible == []:
            return None
        if self._client.uses_cdi:
            devices = [f"nvidia.com/gpu={gpu}" for gpu in visible or ["all"]]
            return DeviceRequest(driver="cdi", device_ids=devices)
        if visible:
            return DeviceRequest(device_ids=visible, capabilities=[["gpu"]])
        return DeviceRequest(count=-1, capabilities=[["gpu"]])

    def _start(self, container: str, job: Job) -> None:
        try:
            self._api.start(container)
        except docker.errors.APIError as error:
            reason = str(error.explanation)
            if "/bin/sh" in reason:
                raise NoShellError(f"{job.image} has no /bin/sh", "Use an image that has a shell.") from error
            if not job.gpus or not any(word in reason.lower() for word in ("device driver", "nvidia", "cdi")):
                raise
            problem = f"the engine cannot give the container a GPU: {reason}"
            if "unsatisfied condition" in reason:
                fix = "Run `envbuild check` to find versions that work with this driver."
                raise GpuRefusedError(problem, fix, "driver-too-old") from error
            fix = _CDI_FIX if "cdi" in reason.lower() and "device driver" not in reason else TOOLKIT_FIX
            raise GpuRefusedError(problem, fix, "no-container-runtime") from error

    def _remove(self, container: str) -> None:
        with contextlib.suppress(docker.errors.DockerException, requests.RequestException):
            try:
                self._api.remove_container(container, force=True, v=True)
            except docker.errors.APIError:
                # The engine is already removing this container.
                self._api.wait(container, timeout=30, condition="removed")


def _sdk_mount(mount: Mount) -> docker.types.Mount:
    if mount.source is None:
        # Docker would otherwise fill the volume with what the image has at the target.
        return docker.types.Mount(mount.target, None, "volume", no_copy=True)
    return docker.types.Mount(mount.target, str(mount.source), mount.type, mount.read_only)


def _read(connection: Any, on_stderr: Callable[[str], None] | None) -> tuple[str, str]:
    stdout = bytearray()
    stderr = bytearray()
    reported = 0
    for stream, data in frames_iter(connection, tty=False):  # type: ignore[no-untyped-call]
        (stderr if stream == STDERR else stdout).extend(data)
        complete = stderr.rfind(b"\n") + 1
        if on_stderr:
            for line in stderr[reported:complete].decode(errors="replace").splitlines():
                on_stderr(line)
        reported = complete
    return stdout.decode(errors="replace"), stderr.decode(errors="replace")
