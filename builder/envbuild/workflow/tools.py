"""What a command works with."""

from dataclasses import dataclass, field
from functools import cached_property

from envbuild.engine.protocols import Engine
from envbuild.progress import Progress
from envbuild.settings import Settings


@dataclass(frozen=True)
class Tools:
    settings: Settings = field(default_factory=Settings)
    progress: Progress = field(default_factory=Progress)

    @cached_property
    def engine(self) -> Engine:
        """Chosen here and nowhere else, on first use: many commands need none, and the SDK is slow to import."""
        from envbuild.engine.docker import DockerEngine

        return DockerEngine(self.settings)
