"""What a rehearsal is asked to do, and what it reports."""

from dataclasses import dataclass, field
from typing import Literal

from envbuild.core.findings import Finding
from envbuild.profile import schema

Reached = Literal["nothing", "imports", "step", "checkpoint"]


@dataclass(frozen=True)
class RehearsalOptions:
    """The command line's choices. Where one is not made, the profile's holds."""

    command: tuple[str, ...] = ()
    steps: int | None = None
    timeout: float | None = None
    # "auto", "cpu" or "gpu".
    device: str = "auto"
    # As typed: HOST:CONTAINER[:ro], and NAME[=VALUE].
    mounts: tuple[str, ...] = ()
    env: tuple[str, ...] = ()
    network: str | None = None
    is_seeded: bool = False
    # Stands in for the profile's `rehearsal`, when it is compared with another profile.
    defaults: schema.Rehearsal | None = None


@dataclass(frozen=True)
class Rehearsal:
    reached: Reached
    device: str
    # The steps that were asked for and seen, and those taken afterwards on the way to a checkpoint.
    steps: int
    more_steps: int
    losses: list[float]
    # Relative to the folder in which the command started, if they lie in it.
    checkpoints: list[str]
    seconds: float
    # Whether it took steps, and then ended or was stopped with nothing wrong and nothing lacking.
    has_trained: bool
    # Greater for a rehearsal that came further: the steps, and then the lines of the user's code where it ended.
    position: tuple[int, ...]
    # What a real run does and this one did not, in words.
    untested: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # In a seeded run, a digest of the first random numbers of each framework.
    draws: dict[str, str] = field(default_factory=dict)

    def as_json(self) -> dict[str, object]:
        keys = ("reached", "device", "steps", "more_steps", "losses", "checkpoints", "seconds", "untested")
        return {key: getattr(self, key) for key in keys}
