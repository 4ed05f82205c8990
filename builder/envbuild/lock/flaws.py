"""What is wrong with a lock that is current all the same."""

from packaging.requirements import Requirement

from envbuild.core.findings import Finding
from envbuild.lock.built.prebuilt import is_usable
from envbuild.lock.model import Lock
from envbuild.plan.companions import companion_bounds
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.package_needs import lacking_libraries
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name


def flaws_of(lock: Lock, profile: Profile) -> list[Finding]:
    return [
        *_strays(lock, profile),
        *_unusable_prebuilt(lock),
        *_lacking_libraries(lock),
        *_unhashed(lock),
    ]


def slow_compiles(lock: Lock) -> list[Finding]:
    """No flaw, but worth knowing before a build."""
    reasons = {
        "unreachable": (
            "its makers' page of wheels could not be reached",
            "Set `wheel_mirror`, and lock with --upgrade.",
        ),
        "no-match": (
            "its makers have no wheel for this framework, CUDA and Python",
            "Another release may have one.",
        ),
    }
    return [
        Finding(
            "compiled-from-source",
            "info",
            f"{each.package.name} {each.package.version} is locked as source, since {reasons[each.prebuilt][0]}. "
            "Compiling it will be slow.",
            reasons[each.prebuilt][1],
        )
        for each in lock.extensions
        if each.prebuilt in reasons
    ]


def _strays(lock: Lock, profile: Profile) -> list[Finding]:
    """Locks from before the resolver was held to the framework's companions may have another's."""
    versions = {wheel.name: wheel.version for wheel in lock.wheels if wheel.version}
    overridden, framework = set(map(requirement_name, profile.overrides)), lock.plan.framework
    return [
        Finding(
            "abi-mismatch",
            "error",
            f"The lock has {bound.name} {version}, which is not made for {framework.name} {framework.version}.",
            f"Run `envbuild lock`, which takes {bound}.",
        )
        for bound in map(Requirement, companion_bounds(lock.plan, versions))
        if (version := versions.get(bound.name))
        and bound.name not in overridden
        and not bound.specifier.contains(version, prereleases=True)
    ]


def _unusable_prebuilt(lock: Lock) -> list[Finding]:
    framework = lock.plan.framework
    return [
        Finding(
            "abi-mismatch",
            "error",
            f"The prebuilt wheel of {wheel.name} {wheel.version} does not load with "
            f"{framework.name} {framework.version} ({framework.build}).",
            "Run `envbuild lock`, which takes its source, or pin another release.",
        )
        for wheel in lock.wheels
        if wheel.prebuilt and not is_usable(wheel.name, wheel.version or "0", lock.plan)
    ]


def _lacking_libraries(lock: Lock) -> list[Finding]:
    """Find what the catalog has learnt about the packages since they were locked."""
    has_toolkit = "cuda" in lock.conda and lock.conda["cuda"].version_of("cudatoolkit")
    return [
        Finding(
            "library-missing",
            "warning",
            f"{need.package} opens {need.opened_as}, which nothing in the lock supplies.",
            "Run `envbuild lock`, which adds it.",
        )
        for need in ([] if has_toolkit else lacking_libraries(lock.plan, lock.versions))
    ]


def _unhashed(lock: Lock) -> list[Finding]:
    hosts = " and ".join(FRAMEWORKS[lock.plan.framework.name].table.index_hosts)
    return [
        Finding(
            "no-hash",
            "warning",
            f"{wheel.name} {wheel.version} is locked by URL and has no hash: its index was out of reach.",
            f"Run `envbuild lock` where {hosts}, or a mirror, can be reached.",
        )
        for wheel in lock.wheels
        if wheel.no_hash
    ]
