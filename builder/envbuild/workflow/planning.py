"""A profile's plan, offline: the locked one where it still holds, and otherwise the planner's."""

from pathlib import Path

from envbuild.digests import digest
from envbuild.errors import InputError
from envbuild.lock import model
from envbuild.lock.model import Lock
from envbuild.lock.store import beside, read_lock
from envbuild.places import cache_folder
from envbuild.plan.choose import choose
from envbuild.plan.describe import plan_for
from envbuild.plan.judge import unknown_gpu
from envbuild.plan.model import Plan
from envbuild.plan.request import request_for
from envbuild.profile.load import LOCK_SUFFIX, LoadedProfile
from envbuild.profile.schema import Profile
from envbuild.workflow.variant import Variant


def lock_path(loaded: LoadedProfile) -> Path:
    """Where the lock is written. A shipped profile's own is part of the installation, and stays as it is."""
    if not loaded.is_shipped:
        return beside(loaded.path)
    return _in_cache(loaded, model.inputs(loaded.profile))


def variant_lock_path(loaded: LoadedProfile, variant: Profile, main: Lock) -> Path:
    return _in_cache(
        loaded, digest([model.inputs(variant), main.model_dump(mode="json", exclude_defaults=True)])
    )


def own_lock(loaded: LoadedProfile) -> Lock | None:
    return read_lock(lock_path(loaded)) or read_lock(beside(loaded.path))


def nearest_lock(loaded: LoadedProfile) -> Lock | None:
    """A profile starts from the versions of the one that it extends, and so shares its layers."""
    inherited = (read_lock(beside(document.path)) for document in loaded.documents[1:])
    return own_lock(loaded) or next(filter(None, inherited), None)


def plan_with(loaded: LoadedProfile, profile: Profile, lock: Lock | None) -> Plan:
    if lock and lock.plan_inputs == model.plan_inputs(profile):
        return lock.plan
    request = request_for(profile)
    for gpu, cards in request.host.candidates.items():
        if not cards:
            finding = unknown_gpu(gpu.name)
            raise InputError(
                f"{loaded.place('target', 'gpu')}: no GPU named '{gpu.name}' is known", finding.fix
            )
    try:
        return plan_for(request, choose(request).stack)
    except InputError as error:
        raise type(error)(f"{loaded.place('framework')}: {error.message}", error.fix) from error


def current_plan(loaded: LoadedProfile, variant: Variant) -> Plan:
    lock = nearest_lock(loaded)
    main = plan_with(loaded, loaded.profile, lock)
    if not variant:
        return main
    profile = variant.of(loaded.profile, main)
    return variant_plan(loaded, profile, main, lock and read_lock(variant_lock_path(loaded, profile, lock)))


def variant_plan(loaded: LoadedProfile, profile: Profile, main: Plan, lock: Lock | None) -> Plan:
    plan = plan_with(loaded, profile, lock)
    kept = {key: reason for key, reason in main.reasons.items() if key in ("framework", "python")}
    return plan.model_copy(update={"reasons": plan.reasons | kept})


def _in_cache(loaded: LoadedProfile, key: str) -> Path:
    return cache_folder() / "locks" / f"{loaded.name}-{key}{LOCK_SUFFIX}"
