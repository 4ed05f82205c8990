"""Checks that a lock of format 1 or 2 is complete. Those formats store no entry count to check against."""

from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.core.errors import InputError
from envbuild.lock.model import Lock
from envbuild.lock.store import RESTORE_FIX
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.markers import applies
from envbuild.plan.model import Plan
from envbuild.plan.request import names_framework
from envbuild.profile.load import conda_name
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name


def require_complete_lock(profile: Profile, lock: Lock, path: Path) -> None:
    """Raise an error if the lock lacks a package or repository of the profile. The lock must be up to date."""
    if lock.has_entry_count:
        return
    wanted: set[str] = {canonicalize_name(root.name) for root in roots(profile, lock.plan)}
    missing = sorted(wanted - packages_exempt_from_lock(profile) - {wheel.name for wheel in lock.wheels})
    repositories = [source.git for source in profile.source if source.git]
    missing += repositories[len(lock.source) :]
    if missing:
        raise InputError(f"{path} is incomplete: it lacks {', '.join(missing)}", RESTORE_FIX)


def roots(profile: Profile, plan: Plan) -> list[Requirement]:
    """Return the image's direct requirements, without their transitive dependencies."""
    framework = FRAMEWORKS[plan.framework.name]
    texts = [*framework.requirements(plan.stack())]
    texts += [text for text in profile.packages if not names_framework(text, profile)]
    texts += [name for index in profile.indexes for name in index.packages]
    return [root for root in map(Requirement, texts) if applies(root, plan)]


def packages_exempt_from_lock(profile: Profile) -> set[str]:
    """Return the required packages that may be missing from the lock's wheels.

    These are excluded, installed from conda, or overridden by a requirement with an environment marker.
    """
    names = [*profile.exclude, *map(conda_name, profile.conda)]
    conditional = [text for text in profile.overrides if Requirement(text).marker]
    return {*map(canonicalize_name, names), *map(requirement_name, conditional)}
