"""The state that the checks of one project share.

The checks run in a fixed order, which is called the ladder. Each check is a rung, and one run is a climb.
"""

from dataclasses import dataclass, field
from functools import cached_property

from envbuild.checks.facts import facts_for_repair, facts_from_lock
from envbuild.checks.rehearsal.model import Rehearsal, RehearsalOptions
from envbuild.core.findings import Finding
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy
from envbuild.environment.model import Environment
from envbuild.environment.project import Project
from envbuild.explain.situation import KnownFacts
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.images.obtain import Origin
from envbuild.images.trial_layer import TrialLayer


@dataclass(frozen=True, order=True)
class Milestone:
    """How far a run of the checks got. A greater milestone means more progress."""

    # The number of rungs that passed before the first one failed.
    height: int
    # The progress within the next rung, such as the number of steps trained.
    position: tuple[int, ...] = ()


@dataclass(frozen=True)
class ClimbOptions:
    """The options for one run of the checks."""

    # The machine to check the stack for. By default it is the profile's target, or else this machine.
    host: Host | None = None
    lock_policy: LockPolicy = field(default_factory=LockPolicy)
    # Build a stack even though it cannot run on the host.
    force: bool = False
    # Raise an error if the image does not exist yet, instead of building it.
    must_exist: bool = False
    # Read the user's source and ask the package index, to find better remedies for a failure.
    seeks_remedies: bool = False
    # The options of the rehearsal (a few steps of the user's training), or None to skip it.
    rehearsal: RehearsalOptions | None = None


@dataclass
class Climb:
    project: Project
    options: ClimbOptions
    tools: Tools
    # The findings of each rung that has been tried, in the ladder's order.
    results: dict[str, list[Finding]] = field(default_factory=dict)
    # A rung that got only part of the way records its progress here, even if nothing failed.
    positions: dict[str, tuple[int, ...]] = field(default_factory=dict)
    # The locked project. The lock check sets this field.
    environment: Environment = field(init=False)
    # Whether the image was found locally, pulled or built. The build check sets this field.
    origin: Origin | None = None
    # While `fix` tries a change, this layer over an existing image can be tested instead of a newly built image.
    layer: TrialLayer | None = None
    # The result of the short training run. The rehearsal check sets this field.
    rehearsal: Rehearsal | None = None

    @cached_property
    def host(self) -> Host:
        target = self.project.target
        return self.options.host or (target if target.is_known else this_machine())

    @property
    def findings(self) -> list[Finding]:
        """The stack's check and the audit may report the same fault, which is listed once."""
        distinct: dict[tuple[str, str], Finding] = {}
        for findings in self.results.values():
            for finding in findings:
                distinct.setdefault((finding.severity, finding.message), finding)
        return list(distinct.values())

    def facts(self, host: Host) -> KnownFacts:
        """Return what `explain` needs to know about a check that failed on this host."""
        environment = self.environment
        if not self.options.seeks_remedies:
            return facts_from_lock(environment.lock, host)
        settings = self.tools.settings
        return facts_for_repair(environment.profile, environment.lock, environment.target, settings)
