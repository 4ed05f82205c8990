"""A profile with the locks on disk and its plan. Offline, and each is read or worked out once."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from packaging.specifiers import SpecifierSet

from envbuild.core.digests import digest
from envbuild.core.errors import InputError
from envbuild.core.platforms import DEFAULT_PLATFORM, Platform
from envbuild.core.versions import minor
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.lock import model
from envbuild.lock.model import Lock
from envbuild.lock.store import beside, read_lock, write_lock
from envbuild.lock.wholeness import require_all_of
from envbuild.machine.places import cache_folder
from envbuild.plan.advice import refusal_for_platform
from envbuild.plan.choose import choose
from envbuild.plan.describe import plan_for
from envbuild.plan.judge import unknown_gpu
from envbuild.plan.model import Plan
from envbuild.plan.platform_rules import is_published
from envbuild.plan.request import Request, request_for
from envbuild.profile.load import LOCK_SUFFIX, LoadedProfile, load_profile
from envbuild.profile.schema import Profile


@dataclass(frozen=True)
class Project:
    loaded: LoadedProfile
    variant: Variant = field(default_factory=Variant)
    # In a trial, new locks go here and not to disk, and stand in for the files at their paths.
    unsaved_locks: dict[Path, Lock] | None = None

    @classmethod
    def named(cls, reference: str, variant: Variant) -> "Project":
        loaded = load_profile(reference)
        return cls(loaded, variant.beyond(loaded.profile))

    def read_own_lock(self) -> Lock | None:
        """Return the lock as it is now, whether or not it fits the profile."""
        return (self.unsaved_locks or {}).get(self.lock_path) or read_lock(self.own_lock_path)

    def store_lock(self, lock: Lock) -> None:
        if self.unsaved_locks is None:
            write_lock(self.lock_path, lock)
        else:
            self.unsaved_locks[self.lock_path] = lock

    @cached_property
    def profile(self) -> Profile:
        """What the main lock is of: the profile as written, unless the flags ask for one that stands alone."""
        profile = self.loaded.profile
        if self.other_platform:
            return profile.model_copy(update={"platform": self.other_platform})
        if self._exists_for_cpu_only:
            return self.variant.of(profile, self._as_written.main_plan)
        return profile

    @cached_property
    def other_platform(self) -> Platform | None:
        """What `--platform` names, if that is not the profile's own and so has a lock of its own."""
        asked = self.variant.platform
        # The CPU variant of a profile with CUDA must not need a CUDA build for that platform.
        if asked is None or (self.variant.is_cpu and self.loaded.profile.cuda.origin != "none"):
            return None
        return None if asked is self._as_written.platform else asked

    @property
    def platform(self) -> Platform:
        """Of the main lock. One that exists keeps its own, whatever the default has since become."""
        lock = self.nearest_lock
        holds = lock and lock.plan_inputs == model.plan_inputs(self.profile)
        return lock.platform if lock and holds else self.request.platform

    @cached_property
    def _as_written(self) -> "Project":
        return replace(self, variant=Variant())

    @cached_property
    def _exists_for_cpu_only(self) -> bool:
        """As with TensorFlow for a GH200, where `--cpu` has no lock with CUDA to start from."""
        if not self.variant.is_cpu or self._as_written.request.platform is DEFAULT_PLATFORM:
            return False
        return not is_published(self._as_written.main_plan.stack())

    @cached_property
    def request(self) -> Request:
        return request_for(self.profile)

    @property
    def target(self) -> Host:
        return self.request.host

    @property
    def lock_command(self) -> str:
        flag = f" --platform {self.other_platform}" if self.other_platform else ""
        return f"envbuild lock {self.loaded.reference}{flag}"

    @cached_property
    def lock_path(self) -> Path:
        """Where the lock is written. A shipped profile's own is part of the installation, and stays as it is."""
        if self.loaded.is_shipped or self._exists_for_cpu_only:
            return self._in_cache(model.inputs(self.profile))
        path = beside(self.loaded.path, self.other_platform)
        namesake = path.with_name(path.name.removesuffix(LOCK_SUFFIX) + self.loaded.path.suffix)
        if self.other_platform and namesake.exists():
            raise InputError(
                f"{path} would be the lock of both {namesake} and {self.loaded.path} for {self.other_platform}",
                f"Use {namesake} without --platform, or rename it.",
            )
        return path

    @property
    def own_lock_path(self) -> Path:
        is_as_shipped = self.loaded.is_shipped and not self.other_platform and not self.lock_path.exists()
        return beside(self.loaded.path) if is_as_shipped else self.lock_path

    @cached_property
    def own_lock(self) -> Lock | None:
        lock = self.read_own_lock()
        if lock and lock.inputs == model.inputs(self.profile):
            require_all_of(self.profile, lock, self.own_lock_path)
        return lock

    @cached_property
    def nearest_lock(self) -> Lock | None:
        """A profile starts from the versions of the one that it extends, and so shares its layers.

        The first lock for another platform starts from the versions of the profile's own.
        """
        if self.other_platform and self._as_written.own_lock:
            return self.own_lock or self._as_written.own_lock
        parents = [document.path for document in self.loaded.documents[1:]]
        names = dict.fromkeys([self.other_platform, None])
        inherited = (read_lock(beside(parent, name)) for parent in parents for name in names)
        return self.own_lock or next(filter(None, inherited), None)

    @cached_property
    def main_plan(self) -> Plan:
        """Of the main lock, from which a variant's is derived."""
        return self.plan_of(self.profile, self.nearest_lock)

    @cached_property
    def plan(self) -> Plan:
        """The locked one where that still holds, and otherwise the planner's."""
        if not self.variant:
            return self.main_plan
        profile, main = self.variant.of(self.profile, self.main_plan), self.nearest_lock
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
            return self._like_own_platform(request) or plan_for(request, choose(request).stack)
        except InputError as error:
            error.problem = f"{self.loaded.place('framework')}: {error.problem}"
            raise

    def _like_own_platform(self, request: Request) -> Plan | None:
        """The release and Python that are locked for the profile's own platform, if they fit the other."""
        lock = self._as_written.nearest_lock if self.other_platform else None
        if lock is None or lock.plan_inputs != model.plan_inputs(self.loaded.profile) or request.pin:
            return None
        version, python = lock.plan.framework.version, request.python or minor(lock.plan.python)
        try:
            choice = choose(replace(request, versions=SpecifierSet(f"=={version}"), python=python))
        except InputError:
            return None
        if not choice.fits:
            return None
        plan, reason = plan_for(request, choice.stack), f"as locked for {lock.platform}"
        kept = ["framework"] if request.python else ["framework", "python"]
        return plan.model_copy(update={"reasons": plan.reasons | dict.fromkeys(kept, reason)})

    def require_published(self, plan: Plan) -> None:
        """Refuses a plan whose wheels do not exist for its platform."""
        if not is_published(plan.stack()):
            refusal = refusal_for_platform(plan.stack(), self.target)
            raise InputError(f"{self.loaded.place('framework')}: {refusal.message.rstrip('.')}", refusal.fix)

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
