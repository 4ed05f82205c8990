"""The settings, the progress display and the engine that a command works with."""

import shutil
from dataclasses import dataclass, field
from functools import cached_property

from envbuild.core.errors import OutsideError
from envbuild.core.progress import Progress
from envbuild.engine.programs import apptainer_program
from envbuild.engine.protocols import Engine
from envbuild.machine.settings import Settings


@dataclass(frozen=True)
class Tools:
    settings: Settings = field(default_factory=Settings)
    progress: Progress = field(default_factory=Progress)

    @cached_property
    def engine(self) -> Engine:
        """Connect to an engine on first use. Many commands need none, and the SDK is slow to import."""
        if self.settings.engine == "apptainer":
            return self._apptainer()
        from envbuild.engine.docker import DockerEngine
        from envbuild.engine.docker.podman import start_podman

        try:
            return DockerEngine(self.settings)
        except OutsideError as error:
            # Apptainer is preferred to Podman, which clusters often have without the subuid ranges that it needs.
            if self.settings.engine == "auto" and apptainer_program():
                self.progress.log(f"Using Apptainer, since {error.problem}")
                return self._apptainer()
            if podman := start_podman():
                return DockerEngine(self.settings, podman)
            if self.settings.engine == "auto" and shutil.which("sbatch"):
                error.fix = f"On a cluster, run `module load apptainer` first. Elsewhere: {error.fix}"
            raise

    def _apptainer(self) -> Engine:
        from envbuild.engine.apptainer.engine import ApptainerEngine

        return ApptainerEngine(self.settings)
