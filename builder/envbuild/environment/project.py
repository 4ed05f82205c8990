"""The `Project` reads a profile's locks and computes its plan. It caches both, and uses no network."""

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
from envbuild.lock.completeness import require_complete_lock
from envbuild.lock.model import Lock
from envbuild.lock.store import beside, read_lock, write_lock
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
    # During a `Trial`, new locks are stored here by path instead of on disk, and are read from here first.
    unsaved_locks: dict[Path, Lock] | None = None
    _variant_locks: dict[str, Lock | None] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def named(cls, reference: str, variant: Variant) -> "Project":
        loaded = load_profile(reference)
        return cls(loaded, variant.without_repeats_of(loaded.profile))

    def read_own_lock(self) -> Lock | None:
        """Read the profile's lock without caching it. The lock may be stale."""
        return (self.unsaved_locks or {}).get(self.lock_path) or read_lock(self.own_lock_path)

    def store_lock(self, lock: Lock) -> None:
        if self.unsaved_locks is None:
            write_lock(self.lock_path, lock)
        else:
            self.unsaved_locks[self.lock_path] = lock

    @cached_property
    def profile(self) -> Profile:
        """Return the profile that the main lock is made from.

        Flags change it in two cases only: --platform names another platform, or --cpu is given and the framework has
        no CUDA build for the platform.
        """
        profile = self.loaded.profile
        if self.other_platform:
            return profile.model_copy(update={"platform": self.other_platform})
        if self._exists_for_cpu_only:
            return self.variant.apply(profile, self._as_written.main_plan)
        return profile

    @cached_property
    def other_platform(self) -> Platform | None:
        """Return the `--platform` if it differs from the profile's, and so needs a lock of its own."""
        platform = self.variant.platform
        # The CPU variant of a profile with CUDA must not need a CUDA build for that platform.
        if platform is None or (self.variant.is_cpu and self.loaded.profile.cuda.origin != "none"):
            return None
        return None if platform is self._as_written.platform else platform

    @property
    def platform(self) -> Platform:
        """Return the main lock's platform. An existing lock keeps its platform even if the default has changed."""
        lock = self.nearest_lock
        is_current = lock and lock.plan_inputs == model.plan_inputs(self.profile)
        return lock.platform if lock and is_current else self.request.platform

    @cached_property
    def _as_written(self) -> "Project":
        return replace(self, variant=Variant())

    @cached_property
    def _exists_for_cpu_only(self) -> bool:
        """Return whether `--cpu` is set and no CUDA build exists for the platform, as with TensorFlow on a GH200."""
        if not self.variant.is_cpu or self._as_written.request.platform is DEFAULT_PLATFORM:
            return False
        return not is_published(self._as_written.main_plan.stack())

    @cached_property
    def request(self) -> Request:
        return request_for(self.profile)

    @property
    def target(self) -> Host:
        return self.request.host

    @cached_property
    def lock_path(self) -> Path:
        """Return where to write the lock. A shipped lock is part of the installation, and is never changed."""
        if self.loaded.is_shipped or self._exists_for_cpu_only:
            return self._in_cache(model.inputs(self.profile))
        path = beside(self.loaded.path, self.other_platform)
        other_profile = path.with_name(path.name.removesuffix(LOCK_SUFFIX) + self.loaded.path.suffix)
        if self.other_platform and other_profile.exists():
            raise InputError(
                f"{path} would be the lock of both {other_profile} and {self.loaded.path} for {self.other_platform}",
                f"Use {other_profile} without --platform, or rename it.",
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
            require_complete_lock(self.profile, lock, self.own_lock_path)
        return lock

    @cached_property
    def nearest_lock(self) -> Lock | None:
        """Return the lock whose versions a new lock starts from, so that related images share their layers.

        The order is: the profile's own lock, its lock for its default platform, the lock of a profile it extends.
        """
        if self.other_platform and self._as_written.own_lock:
            return self.own_lock or self._as_written.own_lock
        parents = [document.path for document in self.loaded.documents[1:]]
        names = dict.fromkeys([self.other_platform, None])
        inherited = (read_lock(beside(parent, name)) for parent in parents for name in names)
        return self.own_lock or next(filter(None, inherited), None)

    @cached_property
    def main_plan(self) -> Plan:
        """Return the main lock's plan, from which a variant's plan is derived."""
        return self.plan_of(self.profile, self.nearest_lock)

    @cached_property
    def plan(self) -> Plan:
        """Return the locked plan if it is still current, and otherwise a new one."""
        if not self.variant:
            return self.main_plan
        profile = self.variant.apply(self.profile, self.main_plan)
        lock = self.nearest_lock and self.variant_lock(profile, self.nearest_lock)[1]
        return self.variant_plan(profile, self.main_plan, lock)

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
        """Plan with the framework and Python that are locked for the profile's own platform, if they fit."""
        lock = self._as_written.nearest_lock if self.other_platform else None
        if lock is None or lock.plan_inputs != model.plan_inputs(self.loaded.profile) or request.pin:
            return None
        versions = SpecifierSet(f"=={lock.plan.framework.version}")
        python = request.python or minor(lock.plan.python)
        try:
            choice = choose(replace(request, versions=versions, python=python))
        except InputError:
            return None
        if not choice.fits:
            return None
        plan = plan_for(request, choice.stack)
        reason = f"as locked for {lock.platform}"
        kept = ["framework"] if request.python else ["framework", "python"]
        return plan.model_copy(update={"reasons": plan.reasons | dict.fromkeys(kept, reason)})

    def require_published(self, plan: Plan) -> None:
        """Refuse a plan whose wheels do not exist for its platform."""
        if not is_published(plan.stack()):
            refusal = refusal_for_platform(plan.stack(), self.target)
            raise InputError(f"{self.loaded.place('framework')}: {refusal.message.rstrip('.')}", refusal.fix)

    def variant_plan(self, profile: Profile, main: Plan, lock: Lock | None) -> Plan:
        plan = self.plan_of(profile, lock)
        kept = {key: reason for key, reason in main.reasons.items() if key in ("framework", "python")}
        return plan.model_copy(update={"reasons": plan.reasons | kept})

    def variant_lock(self, profile: Profile, main: Lock) -> tuple[Path, Lock | None]:
        """Return the path of a variant's lock in the cache, and the lock if it exists."""
        key = digest([model.inputs(profile), main.model_dump(mode="json", exclude_defaults=True)])
        if key not in self._variant_locks:
            self._variant_locks[key] = read_lock(self._in_cache(key))
        return self._in_cache(key), self._variant_locks[key]

    def _in_cache(self, key: str) -> Path:
        return cache_folder() / "locks" / f"{self.loaded.name}-{key}{LOCK_SUFFIX}"
