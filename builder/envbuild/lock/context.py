"""The inputs that all steps of locking the Python packages share."""

from dataclasses import dataclass

from envbuild.core.progress import Progress
from envbuild.lock.model import Lock
from envbuild.machine.settings import Settings
from envbuild.profile.schema import Profile


@dataclass(frozen=True)
class LockContext:
    profile: Profile
    # The new lock, still without its Python packages.
    draft: Lock
    # The lock whose versions are kept where possible.
    previous: Lock | None
    settings: Settings
    progress: Progress

    @property
    def previous_of_same_plan(self) -> Lock | None:
        """Return the previous lock if its files still apply. Another Python or CUDA needs other files."""
        is_same = self.previous and self.previous.plan_inputs == self.draft.plan_inputs
        return self.previous if is_same else None
