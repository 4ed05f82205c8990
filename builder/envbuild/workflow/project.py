"""A profile with the locks on disk and its plan. Offline, and each is read or worked out once."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from envbuild.digests import digest
from envbuild.errors import InputError
from envbuild.host import Host
from envbuild.lock import model
from envbuild.lock.model import Lock
from envbuild.lock.store import beside, read_lock
from envbuild.lock.wholeness import require_all_of
from envbuild.places import cache_folder
from envbuild.plan.choose import choose
from envbuild.plan.describe import plan_for
from envbuild.plan.judge import unknown_gpu
from envbuild.plan.model import Plan
from envbuild.plan.request import Request, request_for
from envbuild.profile.load import LOCK_SUFFIX, LoadedProfile, load_profile
from envbuild.profile.schema import Profile
from envbuild.workflow.variant import Variant


@dataclass(frozen=True)
class Project:
    loaded: LoadedProfile
    variant: Variant = field(default_factory=Variant)

    @classmethod
    def named(cls, reference: str, variant: Variant) -> "Project":
        return cls(load_profile(reference), variant)

    @cached_property
    def request(self) -> Request:
        return request_for(self.loaded.profile)

    @property
    def target(self) -> Host:
        return self.request.host

    @cached_property
    def lock_path(self) -> Path:
        """Where the lock is written. A shipped profile's own is part of the installation, and stays as it is."""
        if self.loaded.is_shipped:
            return self._in_cache(model.inputs(self.loaded.profile))
        return beside(self.loaded.path)

    @property
    def own_lock_path(self) -> Path:
        return self.lock_path if self.lock_path.exists() else beside(self.loaded.path)

    @cached_property
    def own_lock(self) -> Lock | None:
        lock = read_lock(self.own_lock_path)
        if lock and lock.inputs == model.inputs(self.loaded.profile):
            require_all_of(self.loaded.profile, lock, self.own_lock_path)
        return lock

    @cached_property
    def nearest_lock(self) -> Lock | None:
        """A profile starts from the versions of the one that it extends, and so shares its layers."""
        inherited = (read_lock(beside(document.path)) for document in self.loaded.documents[1:])
        return self.own_lock or next(filter(None, inherited), None)

    @cached_property
    def main_plan(self) -> Plan:
        """Of the profile itself, whatever the variant."""
        return self.plan_of(self.loaded.profile, self.nearest_lock)

    @cached_property
    def plan(self) -> Plan:
        """The locked one where that still holds, and otherwise the planner's."""
        if not self.variant:
            return self.main_plan
        profile, main = self.variant.of(self.loaded.profile, self.main_plan), self.nearest_lock
        return self.variant_plan(profile, self.main_plan, main and self.variant_lock(profile, main)[1])

    def plan_of(self, profile: Profile, lock: Lock | None) -> Plan:
        if lock and lock.plan_inputs == model.plan_inputs(profile):
            return lock.plan
        request = request_for(profile)
        for gpu, cards in request.host.candidates.items():
            if not cards:
                place = self.loaded.place("target", "gpu")
                raise InputError(f"{place}: no GPU named '{gpu.name}' is known", unknown_gpu(gpu.name).fix)
        try:
            return plan_for(request, choose(request).stack)
        except InputError as error:
            error.problem = f"{self.loaded.place('framework')}: {error.problem}"
            raise

    def variant_plan(self, profile: Profile, main: Plan, lock: Lock | None) -> Plan:
        plan = self.plan_of(profile, lock)
        kept = {key: reason for key, reason in main.reasons.items() if key in ("framework", "python")}
        return plan.model_copy(update={"reasons": plan.reasons | kept})

    def variant_lock(self, profile: Profile, main: Lock) -> tuple[Path, Lock | None]:
        """Where a variant's lock is kept, and what is there."""
        key = digest([model.inputs(profile), main.model_dump(mode="json", exclude_defaults=True)])
        if key not in self._variant_locks:
            self._variant_locks[key] = read_lock(self._in_cache(key))
        return self._in_cache(key), self._variant_locks[key]

    @cached_property
    def _variant_locks(self) -> dict[str, Lock | None]:
        return {}

    def _in_cache(self, key: str) -> Path:
        return cache_folder() / "locks" / f"{self.loaded.name}-{key}{LOCK_SUFFIX}"
