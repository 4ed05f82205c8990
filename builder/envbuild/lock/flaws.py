"""Finds problems, such as missing hashes or mismatched packages, in a lock that is otherwise up to date."""

from collections.abc import Iterator

from packaging.requirements import Requirement

from envbuild.core.findings import Finding
from envbuild.lock.built.prebuilt import is_usable
from envbuild.lock.model import Lock, Move
from envbuild.lock.requirements import is_cuda_package
from envbuild.plan.companions import companion_bounds
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.package_needs import lacking_libraries
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name

_SLOW_COMPILES = {
    "unreachable": (
        "the site with its prebuilt wheels is unreachable",
        "Set `wheel_mirror` to a mirror of that site, and run `envbuild lock --upgrade`.",
    ),
    "no-match": (
        "it has no prebuilt wheel for this framework, CUDA and Python",
        "Pin another release of the package or of the framework, which may have one.",
    ),
}


def flaws_of(lock: Lock, profile: Profile) -> list[Finding]:
    mismatches = [*_wrong_companions(lock, profile), *_unusable_prebuilt(lock)]
    return [*mismatches, *_lacking_libraries(lock), *_unhashed(lock)]


def slow_compiles(lock: Lock) -> Iterator[Finding]:
    """Yield a note for each extension that is compiled for lack of a prebuilt wheel."""
    for extension in lock.extensions:
        if extension.prebuilt in _SLOW_COMPILES:
            reason, fix = _SLOW_COMPILES[extension.prebuilt]
            release = f"{extension.package.name} {extension.package.version}"
            message = f"{release} will be compiled from source, which is slow, because {reason}."
            yield Finding("compiled-from-source", "info", message, fix)


def _is_same_release(move: Move) -> bool:
    return bool(
        move.locked and move.installed and move.locked.partition("+")[0] == move.installed.partition("+")[0]
    )


def move_findings(lock: Lock) -> Iterator[Finding]:
    """Report the packages that differ from the project's own lock, with one finding for each reason.

    A finding is only a note if it concerns just CUDA packages or other builds of the same release.
    """
    by_reason: dict[str, list[Move]] = {}
    for move in lock.moved:
        by_reason.setdefault(move.reason, []).append(move)
    for reason, moves in by_reason.items():
        changes = (
            f"{move.name} {move.locked or 'any'} → {move.installed or 'not installed'}" for move in moves
        )
        message = f"The image differs from the project's lock in {', '.join(changes)}, because {reason}."
        if all(is_cuda_package(move.name) or _is_same_release(move) for move in moves):
            yield Finding("line-changed", "info", message)
        else:
            fix = "Other versions can behave differently, so compare your results with the project's."
            yield Finding("line-changed", "warning", message, fix)


def _wrong_companions(lock: Lock, profile: Profile) -> Iterator[Finding]:
    """Find packages such as torchaudio that are built for another release of the framework. Old locks have some."""
    versions = {wheel.name: wheel.version for wheel in lock.wheels if wheel.version}
    overridden = set(map(requirement_name, profile.overrides))
    framework = f"{lock.plan.framework.name} {lock.plan.framework.version}"
    for bound in map(Requirement, companion_bounds(lock.plan, versions)):
        version = None if bound.name in overridden else versions.get(bound.name)
        if version and not bound.specifier.contains(version, prereleases=True):
            message = f"The lock has {bound.name} {version}, which is not built for {framework}."
            yield Finding("abi-mismatch", "error", message, f"Run `envbuild lock` to get {bound}.")


def _unusable_prebuilt(lock: Lock) -> Iterator[Finding]:
    framework = lock.plan.framework
    for wheel in lock.wheels:
        if wheel.prebuilt and not is_usable(wheel.name, wheel.version or "0", lock.plan):
            message = (
                f"The prebuilt wheel of {wheel.name} {wheel.version} does not load with "
                f"{framework.name} {framework.version} ({framework.build})."
            )
            fix = "Run `envbuild lock` to compile it from source instead, or pin another release."
            yield Finding("abi-mismatch", "error", message, fix)


def _lacking_libraries(lock: Lock) -> Iterator[Finding]:
    """Find missing CUDA libraries. A lock lacks them if it was written before the catalog listed them."""
    has_toolkit = "cuda" in lock.conda and lock.conda["cuda"].version_of("cudatoolkit")
    for need in [] if has_toolkit else lacking_libraries(lock.plan, lock.versions):
        message = f"{need.package} loads {need.opened_as}, which no package in the lock provides."
        yield Finding("library-missing", "warning", message, "Run `envbuild lock` to add it.")


def _unhashed(lock: Lock) -> Iterator[Finding]:
    hosts = " and ".join(FRAMEWORKS[lock.plan.framework.name].table.index_hosts)
    fix = f"Run `envbuild lock` on a machine that can reach {hosts}, or a mirror."
    for wheel in lock.wheels:
        if wheel.no_hash:
            message = f"{wheel.name} {wheel.version} has no hash, because its index was unreachable."
            yield Finding("no-hash", "warning", message, fix)
