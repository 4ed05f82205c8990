"""Brings a profile's lock up to date, and does nothing when it already is."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from envbuild.errors import InputError
from envbuild.findings import Finding
from envbuild.lock import model
from envbuild.lock.conda import channel_url
from envbuild.lock.model import Lock
from envbuild.lock.resolve import resolve
from envbuild.lock.store import beside, read_lock, write_lock
from envbuild.plan.model import Plan
from envbuild.profile.load import LoadedProfile
from envbuild.profile.schema import Profile
from envbuild.progress import Progress
from envbuild.render.context import Context
from envbuild.render.image import image_tag, render
from envbuild.settings import Settings
from envbuild.workflow import planning
from envbuild.workflow.sandbox import sandbox_for
from envbuild.workflow.variant import Variant


@dataclass(frozen=True)
class LockPolicy:
    # Refuse a lock that is missing or stale.
    frozen: bool = False
    # Start afresh.
    upgrade: bool = False
    # Try again for the hashes that are missing.
    complete: bool = False


@dataclass(frozen=True)
class Locked:
    name: str
    profile: Profile
    lock: Lock
    path: Path
    changed: bool

    @cached_property
    def tag(self) -> str:
        return image_tag(self.name, self.profile, self.lock)

    def in_registry(self, repository: str) -> str:
        return f"{repository}:{self.tag.removeprefix('envbuild/').replace(':', '-')}"

    def context(self, settings: Settings) -> Context:
        return render(self.profile, self.lock, settings, channel_url(settings))

    def findings(self) -> list[Finding]:
        return [
            Finding(
                "no-hash",
                "warning",
                f"{wheel.name} {wheel.version} is locked by URL and has no hash: its index was out of reach.",
                "Run `envbuild lock` where the index, or a mirror of it, can be reached.",
            )
            for wheel in self.lock.unhashed
        ]


def locked(
    loaded: LoadedProfile, variant: Variant, policy: LockPolicy, settings: Settings, progress: Progress
) -> Locked:
    def renew(
        profile: Profile, plan: Plan, old: Lock | None, previous: Lock | None, path: Path, base: str
    ) -> Locked:
        lock = resolve(
            profile,
            plan,
            previous,
            settings,
            progress,
            lambda draft: sandbox_for(profile, draft, base, settings, progress),
        )
        if lock != old:
            write_lock(path, lock)
        return Locked(loaded.name, profile, lock, path if path.exists() else beside(loaded.path), lock != old)

    def holds(lock: Lock | None, profile: Profile) -> bool:
        is_current = lock is not None and lock.inputs == model.inputs(profile)
        return is_current and not policy.upgrade and not (policy.complete and lock and lock.unhashed)

    path = planning.lock_path(loaded)
    own = planning.own_lock(loaded)
    if own and holds(own, loaded.profile):
        main = Locked(loaded.name, loaded.profile, own, path if path.exists() else beside(loaded.path), False)
    elif policy.frozen:
        raise InputError(
            f"{path} {'is stale: the profile has changed' if own else 'does not exist'}",
            f"Run `envbuild lock {loaded.reference}`, or leave out --locked.",
        )
    else:
        previous = None if policy.upgrade else planning.nearest_lock(loaded)
        plan = planning.plan_with(loaded, loaded.profile, previous)
        # A variant is often asked for because the profile's own base cannot be had.
        used = planning.plan_with(loaded, variant.of(loaded.profile, plan), None) if variant else plan
        main = renew(loaded.profile, plan, own, previous, path, used.base_image)
    if not variant:
        return main
    profile = variant.of(loaded.profile, main.lock.plan)
    path = planning.variant_lock_path(loaded, profile, main.lock)
    cached = read_lock(path)
    if cached and holds(cached, profile):
        return Locked(loaded.name, profile, cached, path, main.changed)
    plan = planning.variant_plan(loaded, profile, main.lock.plan, None)
    return renew(profile, plan, cached, main.lock, path, plan.base_image)
