"""The engine that the `apptainer` or `singularity` program provides."""

import platform as machine

from envbuild.core.platforms import Platform
from envbuild.engine.apptainer.builder import ApptainerBuilder
from envbuild.engine.apptainer.client import Client
from envbuild.engine.apptainer.images import ApptainerImages
from envbuild.engine.apptainer.leftovers import ApptainerLeftovers
from envbuild.engine.apptainer.runner import ApptainerRunner
from envbuild.engine.apptainer.scratch import free_gb
from envbuild.engine.protocols import Builder, Containers, EngineReport, ImageStore, Leftovers, Runner
from envbuild.machine.settings import Settings


class ApptainerEngine:
    is_local = True
    containers: Containers | None = None

    def __init__(self, settings: Settings) -> None:
        client = self._client = Client(settings)
        images = ApptainerImages(client, settings)
        self.images: ImageStore = images
        self.builder: Builder = ApptainerBuilder(client, images, settings)
        self.runner: Runner = ApptainerRunner(client, images)
        self.leftovers: Leftovers = ApptainerLeftovers(client.scratch, settings)
        self.address = str(client.path)
        self.program = client.path.name

    def emulates(self, platform: Platform) -> bool:
        return machine.machine() != platform.machine

    def report(self) -> EngineReport:
        return EngineReport(
            name=self._client.name,
            version=self._client.version,
            architecture=machine.machine(),
            gpu_runtime="built in (--nv)",
            free_gb=free_gb(self._client.scratch.root),
            workplace=str(self._client.scratch.root),
        )
