"""Connects to the engine, and asks about its features."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import docker
import requests
import urllib3
from docker.context import ContextAPI
from docker.context.config import get_current_context_name
from docker.credentials.errors import StoreError

from envbuild.core.errors import OutsideError
from envbuild.engine.run_command import EngineTraits, open_files_limit

# The read timeout, not a limit on total time. Creating a container from a large image can send nothing for minutes.
SILENCE_LIMIT_S = 600


class Client:
    def __init__(self, podman_socket: str | None = None) -> None:
        self.program = "podman" if podman_socket else "docker"
        self.context = "default" if podman_socket or os.environ.get("DOCKER_HOST") else current_context()
        if podman_socket:
            self.address = "Podman's own storage"
            with translated("connecting to Podman"):
                self.api = docker.APIClient(f"unix://{podman_socket}", timeout=SILENCE_LIMIT_S)
            return
        if self.context == "default":
            self.address = os.environ.get("DOCKER_HOST") or "the default socket"
        elif ContextAPI.get_context(self.context):
            self.address = f"the context '{self.context}'"
        else:
            # The SDK would silently fall back to the local socket.
            fix = "List the contexts with `docker context ls`."
            raise OutsideError(f"there is no Docker context named '{self.context}'", fix)
        try:
            self.api = docker.from_env(timeout=20).api
        except (docker.errors.DockerException, OSError) as error:
            raise _unreachable(self.address, str(error)) from error
        self.api.timeout = SILENCE_LIMIT_S

    @cached_property
    def info(self) -> dict[str, Any]:
        with translated("asking the engine about itself"):
            return dict(self.api.info())

    @cached_property
    def is_podman(self) -> bool:
        with translated("asking the engine about itself"):
            return "podman" in str(self.api.version().get("Components")).lower()

    @property
    def is_local(self) -> bool:
        return self.api.base_url in ("http+docker://localhost", "http+docker://localnpipe")

    @property
    def is_desktop(self) -> bool:
        return "Docker Desktop" in self.info.get("OperatingSystem", "")

    @property
    def has_containerd_store(self) -> bool:
        return ["driver-type", "io.containerd.snapshotter.v1"] in (self.info.get("DriverStatus") or [])

    @property
    def uses_cdi(self) -> bool:
        """Check whether to request GPUs through CDI. Podman ignores the usual request, and Docker may have only CDI.

        From 29.2, Docker serves the usual request through CDI by itself, and falls back where CDI cannot.
        """
        lists_gpus = "nvidia.com/gpu" in str(self.info.get("DiscoveredDevices"))
        return self.is_podman or (lists_gpus and self._release < (29, 2))

    @property
    def traits(self) -> EngineTraits:
        is_rootless = any("rootless" in option for option in self.info.get("SecurityOptions") or [])
        # Docker's default limit on open files is ample before release 29.
        open_files = open_files_limit() if not self.is_podman and self._release >= (29,) else None
        return EngineTraits(self.uses_cdi, is_rootless, self.info["MemTotal"], open_files)

    @property
    def _release(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self.info.get("ServerVersion", ""))[:2]))


def current_context() -> str:
    return os.environ.get("DOCKER_CONTEXT") or get_current_context_name()


@contextmanager
def translated(action: str) -> Iterator[None]:
    """Convert errors from the Docker SDK, and from the libraries under it, into `OutsideError`."""
    try:
        yield
    except docker.errors.APIError as error:
        fix = "Run `envbuild doctor` to check the engine."
        raise OutsideError(f"{action} failed: {error.explanation or error}", fix) from error
    except (StoreError, docker.errors.DockerException) as error:
        fix = "If a credential helper is named, install it or remove it from ~/.docker/config.json."
        raise OutsideError(f"{action} failed: {error}", fix) from error
    except (requests.RequestException, urllib3.exceptions.HTTPError, ConnectionError) as error:
        raise OutsideError(
            f"lost the connection to the engine while {action} ({type(error).__name__})",
            "Check that it is running and has disk space, then run the command again.",
        ) from error


def error_in(event: dict[str, Any]) -> str:
    """Return an event's error, if any. Once a stream has begun, errors come as events and the status is 200."""
    return str((event.get("errorDetail") or {}).get("message") or event.get("error") or "")


def _unreachable(address: str, reason: str) -> OutsideError:
    if "Permission denied" in reason:
        return OutsideError(
            f"no permission to use the Docker engine at {address}",
            "Join the docker group (`sudo usermod -aG docker $USER`) and log in again, or use rootless Docker.",
        )
    if "paramiko" in reason:
        fix = "Install `docker[ssh]` into the Python environment that envbuild runs in."
        return OutsideError(f"connecting to {address} needs the Docker SDK's SSH support", fix)
    start = "`sudo systemctl start docker`" if sys.platform == "linux" else "Docker Desktop"
    fix = f"Start one ({start}), or point DOCKER_HOST at one."
    return OutsideError(f"no Docker engine answers at {address}", fix)
