"""The connection to the engine, and what it says about itself."""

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

# A limit on silence, not on duration. Creating a container from a large image can be quiet for long.
SILENCE_LIMIT_S = 600


class Client:
    def __init__(self, podman_socket: str | None = None) -> None:
        if podman_socket:
            self.context, self.address, self.program = "default", "Podman's own storage", "podman"
            with translated("connecting to Podman"):
                self.api = docker.APIClient(f"unix://{podman_socket}", timeout=SILENCE_LIMIT_S)
            return
        context = os.environ.get("DOCKER_CONTEXT") or get_current_context_name()
        # The SDK would fall back to the local socket without a word.
        if not os.environ.get("DOCKER_HOST") and context != "default" and not ContextAPI.get_context(context):
            raise OutsideError(f"there is no Docker context named '{context}'", "See `docker context ls`.")
        self.context = "default" if os.environ.get("DOCKER_HOST") else context
        self.address = os.environ.get("DOCKER_HOST") or (
            f"the context '{context}'" if context != "default" else "the default socket"
        )
        self.program = "docker"
        try:
            self.api = docker.from_env(timeout=20).api
        except (docker.errors.DockerException, OSError) as error:
            raise _unreachable(self.address, str(error)) from error
        self.api.timeout = SILENCE_LIMIT_S

    @cached_property
    def info(self) -> dict[str, Any]:
        with translated("asking the engine about itself"):
            info: dict[str, Any] = self.api.info()
            return info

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
        """Podman ignores the usual GPU request in silence, and Docker may have CDI alone.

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


@contextmanager
def translated(doing: str) -> Iterator[None]:
    """The SDK lets through the errors of three other libraries."""
    try:
        yield
    except docker.errors.APIError as error:
        raise OutsideError(
            f"{doing} failed: {error.explanation or error}", "`envbuild doctor` checks the engine."
        ) from error
    except (StoreError, docker.errors.DockerException) as error:
        fix = "If a credential helper is named, install it or remove it from ~/.docker/config.json."
        raise OutsideError(f"{doing} failed: {error}", fix) from error
    except (requests.RequestException, urllib3.exceptions.HTTPError, ConnectionError) as error:
        raise OutsideError(
            f"lost the engine while {doing} ({type(error).__name__})",
            "Check that it is running and has disk space, then run the command again.",
        ) from error


def error_in(event: dict[str, Any]) -> str:
    """Once output has begun the status is 200, and an error is just another event."""
    return str((event.get("errorDetail") or {}).get("message") or event.get("error") or "")


def _unreachable(address: str, said: str) -> OutsideError:
    if "Permission denied" in said:
        return OutsideError(
            f"no permission to use the Docker engine at {address}",
            "Join the docker group (`sudo usermod -aG docker $USER`) and log in again, or use rootless Docker.",
        )
    if "paramiko" in said:
        return OutsideError(f"{address} needs the SSH transport", "Install `docker[ssh]` beside envbuild.")
    start = "`sudo systemctl start docker`" if sys.platform == "linux" else "Docker Desktop"
    return OutsideError(
        f"no Docker engine answers at {address}",
        f"Start one ({start}), or point DOCKER_HOST at one.",
    )
