"""The `Framework` interface hides the differences between JAX, TensorFlow and PyTorch."""

from dataclasses import dataclass
from functools import cache, cached_property
from urllib.parse import quote

from packaging.specifiers import SpecifierSet

from envbuild import catalog
from envbuild.catalog import schema
from envbuild.catalog.schema import Build, Frontend, Release, WheelTags
from envbuild.core.platforms import DEFAULT_PLATFORM, Platform
from envbuild.core.versions import v
from envbuild.plan.stack import Stack


@dataclass(frozen=True)
class OwnIndex:
    """Describes how to get a build that is not on PyPI from the framework's own package index."""

    url: str
    is_flat: bool
    package: str
    release: str
    # The build's name, such as cu128. It is None if the index has only one build.
    build: str | None
    # Related packages, such as torchvision, that come from the same index if they are required.
    companions: tuple[str, ...]
    # If the index is unreachable, the fields below give the wheel's dependencies and its expected URL.
    needs: tuple[str, ...]
    folder_url: str
    stack: Stack
    naming: tuple[WheelTags, ...]

    @property
    def page(self) -> str:
        """Return the URL that lists the package's files."""
        return self.url if self.is_flat else f"{self.url}/{self.package}/"

    @property
    def version(self) -> str:
        return self.version_of(self.package, self.release)

    def version_of(self, name: str, release: str) -> str:
        """Return the index's version for a release of this package or a companion, such as 2.7.0+cu128."""
        public = release.partition("+")[0]
        return f"{public}+{self.build}" if self.build and self._row(name, public).names_build else public

    def url_of(self, name: str, version: str) -> str:
        """Return the expected URL of this package or a companion. `version` comes from `version_of`."""
        row = self._row(name, version)
        interpreter, abi = python_tags(self.stack.python)
        tags = f"{row.interpreter or interpreter}-{row.abi or abi}-{row.platform}"
        return f"{self.folder_url}/{name}-{quote(version)}-{tags}_{self.stack.platform.machine}.whl"

    def _row(self, name: str, version: str) -> WheelTags:
        return next(
            row
            for row in self.naming
            if row.package in (None, name)
            and row.build in (None, self.build)
            and is_within(version, row.versions)
        )


class Framework:
    name: str
    # The package that holds the compiled code.
    binary_package: str
    # Whether the wheel determines its own CUDA and cuDNN versions, and needs no separate ptxas.
    brings_cuda = False

    @property
    def cpu_twins(self) -> tuple[str, ...]:
        """Return the packages that would overwrite the framework with a build that has no CUDA."""
        return self.table.cpu_twins

    def requirements(self, stack: Stack) -> list[str]:
        """Return exact pins of the framework's own wheels."""
        raise NotImplementedError

    def own_index(self, stack: Stack) -> OwnIndex | None:
        return None

    def system_packages(self, stack: Stack) -> list[str]:
        return [name for name, releases in self.table.apt.items() if is_within(stack.version, releases)]

    def presumed_build(self, version: str, cuda: str) -> Build:
        """Guess the build of a release that is newer than the catalog, by copying the newest known build."""
        return self.table.builds[-1].model_copy(
            update={"name": f"cuda{cuda}", "cuda": cuda, "accepts": None, "oldest_wheels": None}
        )

    @cached_property
    def table(self) -> schema.FrameworkTable:
        return catalog.framework(self.name)

    @property
    def on_arm(self) -> schema.ArmFramework:
        return catalog.arm().frameworks[self.name]

    @cached_property
    def binaries(self) -> dict[str, Release]:
        return {release.version: release for release in self.table.releases}

    def releases(self) -> tuple[Frontend | Release, ...]:
        """Return the releases of the package that users install (jax rather than jaxlib), oldest first."""
        return self.table.frontends or self.table.releases

    def binary_of(self, release: Frontend | Release) -> Release:
        return self.binaries[release.binary] if isinstance(release, Frontend) else release

    def builds(self, binary: Release, platform: Platform = DEFAULT_PLATFORM) -> list[Build]:
        builds = [build for build in self.table.builds if _covers(build, binary.version)]
        if platform is Platform.AMD64:
            return builds
        rows = [row for row in self.on_arm.builds if is_within(binary.version, row.releases)]
        return [_for_arm(build, row) for build in builds for row in rows if row.name == build.name]

    def has_cuda_builds(self, platform: Platform) -> bool:
        return platform is Platform.AMD64 or bool(self.on_arm.builds)

    def has_wheels(self, binary: Release, platform: Platform) -> bool:
        """Return whether the release exists for the platform. A CPU-only wheel counts."""
        return platform is Platform.AMD64 or SpecifierSet(self.on_arm.releases).contains(binary.version, True)

    def is_cpu_only_on_pypi(self, stack: Stack) -> bool:
        return stack.platform is Platform.ARM64 and is_within(stack.version, self.on_arm.cpu_on_pypi)

    def as_published(self, binary: Release, platform: Platform) -> Release:
        """Return the release with the range of Pythons that have wheels on that platform."""
        limits = self.on_arm.newest_python if platform is Platform.ARM64 else {}
        newest = next((limits[releases] for releases in limits if is_within(binary.version, releases)), None)
        return binary.model_copy(update={"python": (binary.python[0], newest)}) if newest else binary

    def wheel_tags(self, platform: Platform) -> tuple[WheelTags, ...]:
        return (*(self.on_arm.wheel_tags if platform is Platform.ARM64 else ()), *self.table.wheel_tags)

    def dependencies(self, binary: Release) -> tuple[str, ...]:
        return next((row.needs for row in self.table.dependencies if _covers(row, binary.version)), ())

    def presumed_release(self, version: str) -> Release:
        return self.table.releases[-1].model_copy(update={"version": version})


def is_within(version: str, specifier: str) -> bool:
    """Return whether a version meets a specifier. A nightly or a local build counts as its release."""
    return v(version).base_version in SpecifierSet(specifier)


@cache
def _for_arm(build: Build, row: schema.ArmBuild) -> Build:
    return build.model_copy(update=row.model_dump(exclude={"name", "releases"}, exclude_none=True))


def _covers(span: schema.Span, version: str) -> bool:
    return v(span.first) <= v(version) <= v(span.last)


def python_tags(python: str) -> tuple[str, str]:
    """Return a wheel's interpreter and ABI tags."""
    interpreter = f"cp3{v(python).minor}"
    return interpreter, interpreter + ("m" if v(python).minor < 8 else "")


def extra(stack: Stack) -> str:
    """Return the extra, such as "[and-cuda]", through which the framework constrains its CUDA wheels' versions."""
    return f"[{stack.build.extra}]" if stack.build and stack.build.extra and stack.origin == "pip" else ""
