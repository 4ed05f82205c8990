"""Reads the lock that a profile refers to, and takes the framework's release from it."""

from pathlib import Path

from packaging.requirements import Requirement

from envbuild.core.errors import InputError
from envbuild.core.platforms import DEFAULT_PLATFORM, Platform
from envbuild.core.versions import v
from envbuild.profile import values
from envbuild.profile.project_lock.model import LockedPackage, ProjectLock, Selection
from envbuild.profile.project_lock.read import read_project_lock
from envbuild.profile.schema import Profile


def read_for(profile: Profile, path: Path, platform: Platform | None = None) -> ProjectLock:
    return read_project_lock(path, selection_of(profile, platform))


def selection_of(profile: Profile, platform: Platform | None) -> Selection:
    entry = profile.project_lock
    assert entry is not None
    platform = platform or profile.platform or DEFAULT_PLATFORM
    return Selection(platform, tuple(entry.groups), tuple(entry.extras), entry.default_groups)


def locked_release(packages: dict[str, LockedPackage], name: str) -> str | None:
    """Return the version of a framework or of jaxlib, without a build such as +cu126."""
    aliases = [alias for alias, framework in values.FRAMEWORK_ALIASES.items() if framework == name]
    versions = (packages[known].version for known in (name, *aliases, f"{name}-cpu") if known in packages)
    return next((v(version).public for version in versions if version), None)


def with_locked_framework(profile: Profile) -> Profile:
    """Pin the framework to the release in the project's lock, unless the profile rules that release out."""
    path = profile.project_lock and profile.project_lock.path
    if not (path and profile.framework):
        return profile
    lock = read_for(profile, path)
    if profile.python is None and len(lock.pythons) == 1:
        profile = profile.model_copy(update={"python": lock.pythons[0]})
    framework = Requirement(profile.framework or "")
    name = values.framework_name(framework.name)
    views = [lock.for_python(python) for python in ([profile.python] if profile.python else lock.pythons)]
    releases = {locked_release(packages, name) for packages in views}
    if len(releases) > 1 and not framework.specifier:
        problem = f"{path} has different releases of {name} for different Pythons"
        raise InputError(problem, "Set `python` in the profile to choose a Python version.")
    release = releases.pop()
    if releases or release is None or not framework.specifier.contains(release, prereleases=True):
        return profile
    framework.specifier &= f"=={release}"
    packages = profile.packages
    jaxlib = locked_release(views[0], "jaxlib") if name == "jax" else None
    if jaxlib and "jaxlib" not in map(values.requirement_name, packages):
        packages = [*packages, f"jaxlib=={jaxlib}"]
    return profile.model_copy(update={"framework": str(framework), "packages": packages})


def contents_of(profile: Profile) -> list[object]:
    """Return what decides envbuild's own lock. An edit to another part of the project's lock leaves it current."""
    entry = profile.project_lock
    if entry is None:
        return []
    if entry.path is None:
        # A git source is pinned by its commit.
        return [entry.model_dump(mode="json", exclude_defaults=True)]
    lock = read_for(profile, entry.path)
    packages = lock.for_python(profile.python).values() if profile.python else lock.packages
    pins = {
        " ".join(filter(None, [package.requirement, package.index, package.folder, package.conda]))
        for package in packages
    }
    return [sorted(pins), lock.overridden, lock.conda, lock.conda_python]
