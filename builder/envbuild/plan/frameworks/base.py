"""What differs between frameworks, behind one interface."""

from dataclasses import dataclass
from functools import cache, cached_property
from urllib.parse import quote

from packaging.specifiers import SpecifierSet

from envbuild import catalog
from envbuild.catalog.schema import (
    ArmBuild,
    ArmFramework,
    Build,
    FrameworkTable,
    Frontend,
    Release,
    Span,
    WheelTags,
)
from envbuild.core.platforms import DEFAULT_PLATFORM, Platform
from envbuild.core.versions import v
from envbuild.plan.stack import Stack


@dataclass(frozen=True)
class OwnIndex:
    """A build that only the framework's own index has."""

    url: str
    is_flat: bool
    package: str
    release: str
    # The build's name, unless the index has only one.
    build: str | None
    # These come from the same index when something needs them.
    companions: tuple[str, ...]
    # The rest stands in for an index that is out of reach: what this wheel needs, and where files should be.
    needs: tuple[str, ...]
    folder_url: str
    stack: Stack
    naming: tuple[WheelTags, ...]

    @property
    def page(self) -> str:
        """Where the package's files are listed."""
        return self.url if self.is_flat else f"{self.url}/{self.package}/"

    @property
    def version(self) -> str:
        return self.version_of(self.package, self.release)

    def version_of(self, name: str, release: str) -> str:
        """What the index calls a release of this package or a companion, such as 2.7.0+cu128."""
        public = release.partition("+")[0]
        return f"{public}+{self.build}" if self.build and self._row(name, public).names_build else public

    def url_of(self, name: str, version: str) -> str:
        """Where the index should have this package or a companion. `version` is as the index calls it."""
        return f"{self.folder_url}/{name}-{quote(version)}-{self._tags(name, version)}.whl"

    def _row(self, name: str, version: str) -> WheelTags:
        return next(
            row
            for row in self.naming
            if row.package in (None, name)
            and row.build in (None, self.build)
            and is_within(version, row.versions)
        )

    def _tags(self, name: str, version: str) -> str:
        row = self._row(name, version)
        interpreter, abi = python_tags(self.stack.python)
        return (
            f"{row.interpreter or interpreter}-{row.abi or abi}-{row.platform}_{self.stack.platform.machine}"
        )


class Framework:
    name: str
    # The package that holds the compiled code.
    binary_package: str
    # The wheel's own dependencies fix CUDA and cuDNN, and it needs no ptxas of ours.
    brings_cuda = False

    @property
    def cpu_twins(self) -> tuple[str, ...]:
        """Packages that would overwrite the framework with a build that has no CUDA."""
        return self.table.cpu_twins

    @property
    def undeclared(self) -> tuple[str, ...]:
        """Packages that it needs in practice and does not declare."""
        return self.table.undeclared

    def requirements(self, stack: Stack) -> list[str]:
        """Exact pins of the framework's own wheels."""
        raise NotImplementedError

    def own_index(self, stack: Stack) -> OwnIndex | None:
        return None

    def system_packages(self, stack: Stack) -> list[str]:
        return [name for name, releases in self.table.apt.items() if is_within(stack.version, releases)]

    def presumed_build(self, version: str, cuda: str) -> Build:
        """How a release beyond the catalog is probably installed: like the newest one."""
        return self.table.builds[-1].model_copy(
            update={"name": f"cuda{cuda}", "cuda": cuda, "accepts": None, "oldest_wheels": None}
        )

    @cached_property
    def table(self) -> FrameworkTable:
        return catalog.framework(self.name)

    @property
    def on_arm(self) -> ArmFramework:
        return catalog.arm().frameworks[self.name]

    @cached_property
    def binaries(self) -> dict[str, Release]:
        return {release.version: release for release in self.table.releases}

    def releases(self) -> tuple[Frontend | Release, ...]:
        """What users name, oldest first."""
        return self.table.frontends or self.table.releases

    def binary_of(self, release: Frontend | Release) -> Release:
        return self.binaries[release.binary] if isinstance(release, Frontend) else release

    def builds(self, binary: Release, platform: Platform = DEFAULT_PLATFORM) -> list[Build]:
        builds = [build for build in self.table.builds if _holds(build, binary.version)]
        if platform is Platform.AMD64:
            return builds
        rows = [row for row in self.on_arm.builds if is_within(binary.version, row.releases)]
        return [_for_arm(build, row) for build in builds for row in rows if row.name == build.name]

    def has_cuda_builds(self, platform: Platform) -> bool:
        return platform is Platform.AMD64 or bool(self.on_arm.builds)

    def has_wheels(self, binary: Release, platform: Platform) -> bool:
        """Whether the release exists at all for the platform, if only for the CPU."""
        return platform is Platform.AMD64 or SpecifierSet(self.on_arm.releases).contains(binary.version, True)

    def is_cpu_only_on_pypi(self, stack: Stack) -> bool:
        return stack.platform is Platform.ARM64 and is_within(stack.version, self.on_arm.cpu_on_pypi)

    def as_published(self, binary: Release, platform: Platform) -> Release:
        """The release, with the Pythons that have wheels on that platform."""
        limits = self.on_arm.newest_python if platform is Platform.ARM64 else {}
        newest = next((limits[releases] for releases in limits if is_within(binary.version, releases)), None)
        return binary.model_copy(update={"python": (binary.python[0], newest)}) if newest else binary

    def wheel_tags(self, platform: Platform) -> tuple[WheelTags, ...]:
        return (*(self.on_arm.wheel_tags if platform is Platform.ARM64 else ()), *self.table.wheel_tags)

    def dependencies(self, binary: Release) -> tuple[str, ...]:
        return next((row.needs for row in self.table.dependencies if _holds(row, binary.version)), ())

    def presumed_release(self, version: str) -> Release:
        return self.table.releases[-1].model_copy(update={"version": version})


def is_within(version: str, specifier: str) -> bool:
    """A nightly or a local build counts as the release that it belongs to."""
    return v(version).base_version in SpecifierSet(specifier)


@cache
def _for_arm(build: Build, row: ArmBuild) -> Build:
    return build.model_copy(update=row.model_dump(exclude={"name", "releases"}, exclude_none=True))


def _holds(span: Span, version: str) -> bool:
    return v(span.first) <= v(version) <= v(span.last)


def python_tags(python: str) -> tuple[str, str]:
    """A wheel's interpreter and ABI tags."""
    interpreter = f"cp3{v(python).minor}"
    return interpreter, interpreter + ("m" if v(python).minor < 8 else "")


def extra(stack: Stack) -> str:
    """The framework's own list of CUDA wheels, whose bounds the resolver then enforces."""
    return f"[{stack.build.extra}]" if stack.build and stack.build.extra and stack.origin == "pip" else ""
