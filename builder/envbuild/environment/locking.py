"""Brings a project's lock up to date, and returns the `Environment` that it describes."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from envbuild.builds.sandbox import Sandbox
from envbuild.core.errors import InputError
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.environment.project import Project
from envbuild.lock import model
from envbuild.lock.changes import Change, changes_between, versions_in
from envbuild.lock.flaws import flaws_of
from envbuild.lock.model import Lock
from envbuild.lock.resolve import resolve
from envbuild.lock.store import write_lock
from envbuild.plan.model import Plan
from envbuild.profile.schema import Profile


@dataclass(frozen=True)
class LockPolicy:
    # Refuse a lock that is missing or stale.
    frozen: bool = False
    # Ignore the existing lock, and choose everything again.
    upgrade: bool = False
    # Resolve a lock again if it lacks hashes or has other flaws.
    complete: bool = False
    # Packages to upgrade, whose locked versions are ignored.
    upgraded: frozenset[str] = frozenset()
    # If False, the profile's main lock is not written to disk.
    writes: bool = True


@dataclass(frozen=True)
class LockUpdate:
    environment: Environment
    is_changed: bool
    # The versions that differ from those of the previous lock.
    changes: list[Change] = field(default_factory=list)
    # Sentences for the user about the edit that caused this update.
    notes: list[str] = field(default_factory=list)


def environment_of(project: Project, tools: Tools, policy: LockPolicy | None = None) -> Environment:
    """Lock the project if its lock is missing or stale, and show the versions that changed as progress."""
    update = update_lock(project, tools, policy)
    for change in update.changes:
        tools.progress.result(str(change))
    return update.environment


def update_lock(project: Project, tools: Tools, policy: LockPolicy | None = None) -> LockUpdate:
    locker = _Locker(project, tools, policy or LockPolicy())
    main = locker.lock_profile()
    return replace(locker.lock_variant(main), changes=main.changes) if project.variant else main


@dataclass(frozen=True)
class _Locker:
    project: Project
    tools: Tools
    policy: LockPolicy

    def lock_profile(self) -> LockUpdate:
        project = self.project
        profile = project.profile
        existing = project.own_lock
        if existing and self._is_current(existing, profile):
            return LockUpdate(self._environment(profile, existing, project.own_lock_path), is_changed=False)
        if self.policy.frozen:
            state = "is stale: the profile has changed since it was locked" if existing else "does not exist"
            flag = f" --platform {project.other_platform}" if project.other_platform else ""
            fix = f"Run `envbuild lock {project.loaded.reference}{flag}`, or leave out --locked."
            raise InputError(f"{project.lock_path} {state}", fix)
        previous = None if self.policy.upgrade else project.nearest_lock
        previous = previous and previous.without_versions_of(self.policy.upgraded)
        plan = project.plan_of(profile, None) if self.policy.upgrade else project.main_plan
        # Run setup scripts on the variant's base image, since the profile's own often cannot be pulled in that case.
        effective_plan = (
            project.plan_of(project.variant.apply(profile, plan), None) if project.variant else plan
        )
        project.require_published(effective_plan)
        lock = self._resolve(profile, plan, previous, effective_plan.base_image)
        # A lock keeps its format for as long as its content stays the same.
        is_same = existing and lock.model_copy(update={"format": existing.format}) == existing
        if existing and is_same and not self.policy.upgrade:
            lock = existing
        if lock != existing and self.policy.writes:
            project.store_lock(lock)
        changes = changes_between(versions_in(existing), versions_in(lock)) if existing else []
        return LockUpdate(self._environment(profile, lock, project.own_lock_path), lock != existing, changes)

    def lock_variant(self, main: LockUpdate) -> LockUpdate:
        """Derive the variant's lock from the profile's own, and keep it in the cache."""
        main_lock = main.environment.lock
        profile = self.project.variant.apply(main.environment.profile, main_lock.plan)
        path, cached = self.project.variant_lock(profile, main_lock)
        if cached and self._is_current(cached, profile):
            return LockUpdate(self._environment(profile, cached, path), main.is_changed)
        plan = self.project.variant_plan(profile, main_lock.plan, None)
        lock = self._resolve(profile, plan, main_lock, plan.base_image)
        if lock != cached:
            write_lock(path, lock)
        return LockUpdate(self._environment(profile, lock, path), lock != cached)

    def _is_current(self, lock: Lock, profile: Profile) -> bool:
        if self.policy.upgrade or self.policy.upgraded or lock.inputs != model.inputs(profile):
            return False
        return not (self.policy.complete and flaws_of(lock, profile))

    def _resolve(self, profile: Profile, plan: Plan, previous: Lock | None, base_image: str) -> Lock:
        self.project.require_published(plan)
        sandbox = Sandbox(profile, base_image, self.tools)
        return resolve(profile, plan, previous, self.tools.settings, self.tools.progress, sandbox)

    def _environment(self, profile: Profile, lock: Lock, path: Path) -> Environment:
        return Environment(self.project.loaded, profile, self.project.target, lock, path)
