"""Docker, and Podman through its Docker-compatible socket."""

import contextlib
import shutil
from pathlib import Path

from envbuild.core.platforms import Platform
from envbuild.engine.docker.builders import DockerBuilder
from envbuild.engine.docker.client import Client
from envbuild.engine.docker.containers import DockerRunner
from envbuild.engine.docker.images import DockerImages
from envbuild.engine.docker.leftovers import DockerLeftovers
from envbuild.engine.docker.long_runs import DockerContainers
from envbuild.engine.protocols import Builder, Containers, EngineReport, ImageStore, Leftovers, Runner
from envbuild.machine.files import parse_toml, read_text
from envbuild.machine.settings import Settings

_CONTAINERD_CONFIG = Path("/etc/containerd/config.toml")


class DockerEngine:
    def __init__(self, settings: Settings, podman_socket: str | None = None) -> None:
        self._client = client = Client(podman_socket)
        self.builder: Builder = DockerBuilder(client, settings)
        self.images: ImageStore = DockerImages(client, settings)
        self.runner: Runner = DockerRunner(client)
        self.containers: Containers | None = DockerContainers(client)
        self.leftovers: Leftovers = DockerLeftovers(client)
        self.address = client.address
        self.is_local = client.is_local
        self.program = client.program

    def emulates(self, platform: Platform) -> bool:
        return self._client.info.get("Architecture") not in (platform.machine, platform.architecture)

    def report(self) -> EngineReport:
        info = self._client.info
        return EngineReport(
            name="Podman" if self._client.is_podman else "Docker",
            version=info.get("ServerVersion"),
            architecture=info.get("Architecture", ""),
            gpu_runtime=self._gpu_runtime(),
            free_gb=self._free_gb(),
        )

    def _gpu_runtime(self) -> str | None:
        if self._client.uses_cdi:
            return "CDI"
        # No runtime needs to be registered: the engine looks for the hook itself.
        hooks = ("nvidia-container-runtime-hook", "nvidia-cdi-hook")
        if "nvidia" in (self._client.info.get("Runtimes") or {}) or any(map(shutil.which, hooks)):
            return "NVIDIA Container Toolkit"
        return "Docker Desktop" if self._client.is_desktop else None

    def _free_gb(self) -> int | None:
        # Docker Desktop's paths are those of its virtual machine.
        if not self.is_local or self._client.is_desktop:
            return None
        info = self._client.info
        socket = (info.get("Containerd") or {}).get("Address") if self._client.has_containerd_store else None
        with contextlib.suppress(OSError, KeyError, ValueError):
            return shutil.disk_usage(_containerd_root(socket) or info["DockerRootDir"]).free // 10**9
        return None


def _containerd_root(socket: str | None) -> str | None:
    """Return the data folder of the system's containerd, or None if `socket` belongs to another containerd."""
    if socket is None:
        return None
    config = parse_toml(read_text(_CONTAINERD_CONFIG)) if _CONTAINERD_CONFIG.exists() else {}
    system_socket = config.get("grpc", {}).get("address") or "/run/containerd/containerd.sock"
    is_system = Path(socket).resolve() == Path(system_socket).resolve()
    return str(config.get("root") or "/var/lib/containerd") if is_system else None
