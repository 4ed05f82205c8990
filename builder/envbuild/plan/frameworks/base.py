"""What differs between frameworks, behind one interface."""

from dataclasses import dataclass
from functools import cached_property

from envbuild import catalog
from envbuild.catalog.schema import Build, FrameworkTable, Frontend, Release, Span
from envbuild.plan.stack import Stack
from envbuild.versions import v


@dataclass(frozen=True)
class OwnIndex:
    """A build that only the framework's own index has."""

    url: str
    is_flat: bool
    package: str
    version: str
    # These come from the same index when something needs them.
    companions: tuple[str, ...]
    # For an index out of reach: where files should be, with {name} and {version}, and what this one needs.
    file_url: str
    needs: tuple[str, ...]


class Framework:
    name: str
    # The package that holds the compiled code.
    binary_package: str
    # The wheel's own dependencies fix CUDA and cuDNN, and it needs no ptxas of ours.
    brings_cuda = False
    # Packages that would overwrite the framework with a build that has no CUDA.
    cpu_twins: tuple[str, ...] = ()
    # Packages that it needs in practice and does not declare.
    undeclared: tuple[str, ...] = ()

    def requirements(self, stack: Stack) -> list[str]:
        """Exact pins of the framework's own wheels."""
        raise NotImplementedError

    def own_index(self, stack: Stack) -> OwnIndex | None:
        return None

    def system_packages(self, stack: Stack) -> list[str]:
        return []

    def presumed_build(self, version: str, cuda: str) -> Build:
        """How a release beyond the catalog is probably installed: like the newest one."""
        return self.table.builds[-1].model_copy(
            update={"name": f"cuda{cuda}", "cuda": cuda, "accepts": None, "oldest_wheels": None}
        )

    @cached_property
    def table(self) -> FrameworkTable:
        return catalog.framework(self.name)

    @cached_property
    def binaries(self) -> dict[str, Release]:
        return {release.version: release for release in self.table.releases}

    def releases(self) -> tuple[Frontend | Release, ...]:
        """What users name, oldest first."""
        return self.table.frontends or self.table.releases

    def binary_of(self, release: Frontend | Release) -> Release:
        return self.binaries[release.binary] if isinstance(release, Frontend) else release

    def builds(self, binary: Release) -> list[Build]:
        return [build for build in self.table.builds if _holds(build, binary.version)]

    def dependencies(self, binary: Release) -> tuple[str, ...]:
        return next((row.needs for row in self.table.dependencies if _holds(row, binary.version)), ())

    def presumed_release(self, version: str) -> Release:
        return self.table.releases[-1].model_copy(update={"version": version})


def _holds(span: Span, version: str) -> bool:
    return v(span.first) <= v(version) <= v(span.last)


def python_tags(python: str) -> tuple[str, str]:
    """A wheel's interpreter and ABI tags."""
    interpreter = f"cp3{v(python).minor}"
    return interpreter, interpreter + ("m" if v(python).minor < 8 else "")


def extra(stack: Stack) -> str:
    """The framework's own list of CUDA wheels, whose bounds the resolver then enforces."""
    return f"[{stack.build.extra}]" if stack.build and stack.build.extra and stack.origin == "pip" else ""
