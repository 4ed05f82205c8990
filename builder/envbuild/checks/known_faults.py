"""The known-faults rung: looks up the locked packages in the catalog's known problems, before building.

`init` does the same for the direct dependencies. Transitive dependencies are known only after locking.
"""

from collections.abc import Iterator

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from envbuild.catalog import distributions
from envbuild.checks.climb import Climb
from envbuild.core.causes import Cause
from envbuild.core.findings import Finding
from envbuild.core.remedies import AddApt, AddPackage, Constrain, Exclude, Remedy, SetKey
from envbuild.lock.model import Lock
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name


def check(climb: Climb) -> list[Finding]:
    return known_faults(climb.environment.lock, climb.environment.profile)


def known_faults(lock: Lock, profile: Profile) -> list[Finding]:
    versions = {package.name: package.version or "0" for package in lock.packages}
    overwriting = dict(_overwriting(versions, set(map(requirement_name, profile.packages))))
    kept = {name: version for name, version in versions.items() if name not in overwriting}
    return [
        *overwriting.values(),
        *_unmet_bounds(kept),
        *_undeclared(kept),
        *_system_packages(lock, kept, profile),
        *_compilers(lock, kept, profile),
    ]


def _fault(cause: Cause, package: str, message: str, remedy: Remedy) -> Finding:
    """Return an `info` finding. It is not a warning, because the base image or a setup command may fix the fault."""
    fix = f"Use {remedy.in_words}."
    return Finding(cause, "info", f"{message}.", fix, remedies=(remedy,), package=package)


def _overwriting(versions: dict[str, str], listed: set[str]) -> Iterator[tuple[str, Finding]]:
    """Yield the packages to exclude because they install the same files as another, as OpenCV's variants do.

    Of two such packages, keep the one that the profile lists, or else the one that needs fewer apt packages.
    """
    kept: list[str] = []
    for name in sorted(versions, key=lambda name: (name not in listed, len(distributions.named(name).apt))):
        kept_variants = sorted(set(distributions.variants(name)).intersection(kept))
        if other := next(
            (variant for variant in kept_variants if name in distributions.named(variant).conflicts), None
        ):
            why = f"{name} would overwrite the files of {other}"
            yield name, _fault("library-duplicated", name, why, Exclude(name))
        else:
            kept.append(name)


def _unmet_bounds(versions: dict[str, str]) -> Iterator[Finding]:
    for name, version in versions.items():
        for row in distributions.named(name).bounds:
            needs = Requirement(row.needs)
            # Never suggest another framework version here. That is done only after a real failure.
            locked = None if needs.name in FRAMEWORKS else versions.get(needs.name)
            if locked and _is_in(version, row.releases) and not _is_in(locked, str(needs.specifier)):
                why = f"{name} {version} needs {row.needs}: {row.why}"
                yield _fault("dependency-drift", name, why, Constrain(row.needs))


def _undeclared(versions: dict[str, str]) -> Iterator[Finding]:
    for name, version in versions.items():
        rows = (row for row in distributions.named(name).undeclared if _is_in(version, row.releases))
        for needed in (package for row in rows for package in row.needs if package not in versions):
            why = f"{name} {version} imports {needed} and does not declare it"
            yield _fault("package-missing", name, why, AddPackage(needed))


def _system_packages(lock: Lock, versions: dict[str, str], profile: Profile) -> Iterator[Finding]:
    """Report missing apt packages. Report a prebuilt wheel only if all of the apt packages it needs are libraries."""
    built = {package.name for package in lock.packages if package.is_built}
    present = {*profile.apt, *lock.plan.apt}
    for name in versions:
        needed = distributions.named(name).apt
        missing = [package for package in needed if package not in present]
        if missing and (name in built or all(package.startswith("lib") for package in needed)):
            present.update(missing)
            why = f"{name} needs {', '.join(missing)}"
            yield _fault("system-library-missing", name, why, AddApt(" ".join(missing)))


def _compilers(lock: Lock, versions: dict[str, str], profile: Profile) -> Iterator[Finding]:
    """Report a package that compiles at first use, such as DeepSpeed. It imports on a CPU and fails on a GPU."""
    name = next((name for name in versions if distributions.named(name).compiles_at_first_use), None)
    if name and lock.plan.cuda and not profile.compilers:
        why = f"{name} compiles its operators at first use"
        yield _fault("compiler-missing", name, why, SetKey("true", key="compilers"))


def _is_in(version: str, releases: str) -> bool:
    return SpecifierSet(releases).contains(version, prereleases=True)
