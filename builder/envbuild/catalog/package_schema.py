"""The shape of the data files on Python packages. docs/development.md explains the fields."""

import datetime

from envbuild.catalog.schema import Row, Table


class Correction(Row):
    """Names whose releases the generated tables in `envbuild.apis` get wrong."""

    apis: tuple[str, ...]
    # The releases in which they work, written as in the tables: "-1.24", "1.2-1.13", or "-" for all.
    releases: str
    why: str
    # The releases in which they exist but only raise.
    raises_in: str = ""


class Bound(Row):
    """A requirement that some releases should have declared. It may be on `python`."""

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
    # The newest Python that the release before it has wheels for, if it is compiled.
    last_python: str | None = None


class Rewrite(Row):
    """Text that fails with some releases of a framework, and text that does the same there."""

    when: str
    old: str
    new: str
    # The installed file that holds the text, and the releases that have it. Without them, it is the user's code.
    file: str | None = None
    releases: str = ""


class Rename(Row):
    """A keyword that has a new name and the same meaning."""

    # The functions and classes that take it.
    callees: tuple[str, ...]
    old: str
    new: str
    # The first release that no longer honours the old name.
    until: str


class Loaded(Row):
    """CUDA libraries that some releases open at run time and do not declare."""

    releases: str = ""
    cuda: str = ""
    # Without "lib" and the version, such as cusparse.
    libraries: tuple[str, ...]
    # The name or path by which the only library is opened, if that is not its soname.
    opened_as: str | None = None
    # Only some of the package's features need them.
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
    # It has no kernels of its own, but includes the CUDA toolkit's headers.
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
    # What to write instead of each removed name. Empty if the removal is certain but nothing replaces it.
    replacements: dict[str, str] = {}
    # Removed names, under the module that has them now.
    moved_to: dict[str, tuple[str, ...]] = {}
    renamed_keywords: tuple[Rename, ...] = ()
    corrections: tuple[Correction, ...] = ()
    # `init` relies on the table's removals up to this release, which scripts/verify_history.py has checked.
    verified_up_to: str = "0"
    # The exceptions: modules and names for which that check failed, and which have no correction.
    unverified: tuple[str, ...] = ()

    @property
    def is_light(self) -> bool:
        """Return whether it installs from a wheel, so that adding it on a hint is unlikely to break the lock."""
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
