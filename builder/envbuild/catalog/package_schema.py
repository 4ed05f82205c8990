"""The shape of the data files on Python packages. docs/development.md explains the fields."""

import datetime

from envbuild.catalog.schema import Row, Table


class Correction(Row):
    """A correction for API names whose range of releases is wrong in the generated tables of `envbuild.apis`."""

    apis: tuple[str, ...]
    # The releases in which these APIs work, written as in the tables: "-1.24", "1.2-1.13", or "-" for all.
    releases: str
    why: str
    # The releases in which these APIs exist, but raise an exception when used.
    raises_in: str = ""


class Bound(Row):
    """A version constraint that some releases need but do not declare. It may constrain `python` itself."""

    releases: str
    needs: str
    why: str


class Undeclared(Row):
    """Packages that some releases import and do not declare."""

    releases: str
    # The date of the first release that no longer needs them.
    until: datetime.date
    needs: tuple[str, ...]


class Upheaval(Row):
    """A release that broke much of the code written before it."""

    release: str
    date: datetime.date
    # The date by which other packages had caught up with it, if that took long.
    settled: datetime.date | None = None
    # For a compiled package, the newest Python for which the previous release has wheels.
    last_python: str | None = None


class Rewrite(Row):
    """A piece of source code that fails with some releases of a framework, and its working replacement."""

    when: str
    old: str
    new: str
    # The installed file that contains `old`, and the affected releases. With no `file`, `old` is in the user's code.
    file: str | None = None
    releases: str = ""


class Rename(Row):
    """A keyword argument that was renamed, and kept its meaning."""

    # The functions and classes that take this argument.
    callees: tuple[str, ...]
    old: str
    new: str
    # The first release that no longer honours the old name.
    until: str


class Loaded(Row):
    """CUDA libraries that some releases open at run time and do not declare."""

    releases: str = ""
    cuda: str = ""
    # Library names without "lib" and the version, such as cusparse.
    libraries: tuple[str, ...]
    # For a row with one library: the name or path that the package opens, if that is not the soname.
    opened_as: str | None = None
    # True if only some of the package's features need these libraries.
    optional: bool = False


class UnusableWheels(Row):
    """Prebuilt wheels that do not load with some builds of the framework, although their names match."""

    releases: str
    framework: str
    builds: tuple[str, ...]


class Compiling(Row):
    """The settings for compiling a package against the framework, and the places of its prebuilt wheels."""

    env: dict[str, str] = {}
    tools: tuple[str, ...] = ()
    gigabytes_a_job: int = 3
    wheel_page: str | None = None
    wheel_url: str | None = None
    wheel_cudas: dict[int, tuple[str, ...]] = {}
    unusable_wheels: tuple[UnusableWheels, ...] = ()
    # True if the package has no CUDA kernels of its own, but includes the CUDA toolkit's headers.
    needs_toolkit: bool = False
    cuda_builds: tuple[str, ...] = ()
    oldest_gpu: dict[str, str] = {}


class Distribution(Row):
    modules: tuple[str, ...] | None = None
    needed_by: tuple[str, ...] = ()
    brings: tuple[str, ...] = ()
    misnamed_as: tuple[str, ...] = ()
    conda_names: tuple[str, ...] = ()
    conda_versions_differ: bool = False
    variant_of: str | None = None
    conflicts: tuple[str, ...] = ()
    git: str | None = None
    subdirectory: str | None = None
    tag: str | None = None
    needs_checkout: bool = False
    apt: tuple[str, ...] = ()
    means_program: bool = False
    built_against_torch: bool = False
    compiles_at_first_use: bool = False
    compiling: Compiling = Compiling()
    loads: tuple[Loaded, ...] = ()
    for_cuda: int | None = None
    driver_capabilities: tuple[str, ...] = ()
    heavy: bool = False
    fast_moving: bool = False
    first_wheels: dict[str, str] = {}
    unusable: dict[str, str] = {}
    bounds: tuple[Bound, ...] = ()
    undeclared: tuple[Undeclared, ...] = ()
    upheavals: tuple[Upheaval, ...] = ()
    rewrites: tuple[Rewrite, ...] = ()
    # The code that replaces each removed name. It is empty if the name was removed with no replacement.
    replacements: dict[str, str] = {}
    # Names that were moved, keyed by the module that has them now.
    moved_to: dict[str, tuple[str, ...]] = {}
    renamed_keywords: tuple[Rename, ...] = ()
    corrections: tuple[Correction, ...] = ()
    # scripts/verify_history.py has checked the recorded API removals up to this release, so `init` trusts them.
    verified_up_to: str = "0"
    # The modules and names that failed that check and have no correction. `init` does not trust them.
    unverified: tuple[str, ...] = ()

    @property
    def is_light(self) -> bool:
        """Return whether the package installs from a modest wheel, so that adding it is unlikely to break locking."""
        is_compiled = self.built_against_torch or self.compiles_at_first_use or "build-essential" in self.apt
        return not (self.heavy or self.git or is_compiled)


class Distributions(Table):
    distributions: dict[str, Distribution]


class Neighbours(Row):
    implied_by: tuple[str, ...]
    tied: tuple[str, ...]
    also_imported_as: tuple[str, ...] = ()
    often_auxiliary: bool = False
    cpu_package: str | None = None
    cpu_index_has: tuple[str, ...] = ()
    takes_old_neighbours: bool = False
    companions: tuple[str, ...] = ()
    companions_follow_in_days: int = 0


class Repositories(Table):
    frameworks: dict[str, Neighbours]
    cuda: tuple[str, ...]
    cuda_toolkits: tuple[str, ...]
    system: tuple[str, ...]
    conda_programs: tuple[str, ...]
    conda_libraries: tuple[str, ...]
    apt: tuple[str, ...]
    always_there: tuple[str, ...]
    namespaces: tuple[str, ...]
    nearly_always_locked: tuple[str, ...]
    first_use_build_tools: tuple[str, ...]
