"""What a command works with."""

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
        """Chosen here and nowhere else, on first use: many commands need none, and the SDK is slow to import."""
        if self.settings.engine == "apptainer":
            return self._apptainer()
        from envbuild.engine.docker import DockerEngine
        from envbuild.engine.docker.podman import own_podman

        try:
            return DockerEngine(self.settings)
        except OutsideError as error:
            # Before Podman, which clusters often have without the subuid ranges that it needs.
            if self.settings.engine == "auto" and apptainer_program():
                self.progress.log(f"Apptainer is used, since {error.problem}")
                return self._apptainer()
            if podman := own_podman():
                return DockerEngine(self.settings, podman)
            if self.settings.engine == "auto" and shutil.which("sbatch"):
                error.fix = (
                    f"On a cluster, put Apptainer on PATH: `module load apptainer`. Elsewhere: {error.fix}"
                )
            raise

    def _apptainer(self) -> Engine:
        from envbuild.engine.apptainer.engine import ApptainerEngine

        return ApptainerEngine(self.settings)
