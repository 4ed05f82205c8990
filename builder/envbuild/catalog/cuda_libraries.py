"""The CUDA libraries that Python packages open at run time, and the wheels that hold them."""

from collections.abc import Mapping
from dataclasses import dataclass

from packaging.specifiers import SpecifierSet

from envbuild import catalog
from envbuild.catalog import distributions
from envbuild.core.remedies import AddConda, AddPackage, Remedy
from envbuild.core.versions import minor, v


@dataclass(frozen=True)
class Need:
    package: str
    # The library's short name, such as cusparse.
    library: str
    # The soname, bare name or path that the package passes to the loader.
    opened_as: str
    is_optional: bool


def needs_of(versions: Mapping[str, str], cuda: str) -> list[Need]:
    """Return the CUDA libraries that these packages load at run time. `versions` is keyed by canonical name."""
    sonames = catalog.sonames(cuda)
    return [
        Need(package, library, row.opened_as or f"lib{library}.so.{sonames[library]}", row.optional)
        for package, version in versions.items()
        for row in distributions.named(package).loads
        if SpecifierSet(row.releases).contains(version, prereleases=True)
        and minor(cuda) in SpecifierSet(row.cuda)
        for library in row.libraries
        if library in sonames
    ]


def toolkit_extra(library: str) -> str | None:
    """Return the extra of cuda-toolkit that installs the library."""
    parts = catalog.libraries().toolkit_parts
    return next((extra for extra, part in parts.items() if library in part.libraries), None)


def wheel_of(library: str, cuda: str) -> str | None:
    """Return the name of NVIDIA's wheel that holds the library. There are none before CUDA 11."""
    extra = toolkit_extra(library)
    major = v(cuda).major
    if extra is None or major < 11:
        return None
    return f"nvidia-{catalog.libraries().toolkit_parts[extra].wheel}" + (f"-cu{major}" if major < 13 else "")


def remedy_for(library: str, cuda: str) -> Remedy | None:
    """Return the change that supplies one library of the toolkit, and leaves the rest of CUDA as it is."""
    if wheel := wheel_of(library, cuda):
        # From CUDA 13 on, the wheel's name no longer tells which major version it is for.
        has_major_in_name = v(cuda).major < 13
        return AddPackage(
            wheel if has_major_in_name else f"cuda-toolkit[{toolkit_extra(library)}]=={minor(cuda)}.*"
        )
    return AddConda(f"cudatoolkit={minor(cuda)}") if toolkit_extra(library) else None
