"""Finds the operating system's package that holds a library, a header or a program."""

from functools import cache

from envbuild import catalog
from envbuild.catalog.schema import Row, Table
from envbuild.core.versions import v


class Packages(Row):
    apt: str | None = None
    conda: str | None = None


class DatedLibrary(Packages):
    # The lowest and highest glibc of the Linux distributions that have this apt package.
    glibc: tuple[str, str] = ("0", "99")


class System(Table):
    libraries: dict[str, str]
    dated: dict[str, DatedLibrary]
    cuda_wheels: dict[str, str]
    headers: dict[str, str]
    programs: dict[str, str]


@cache
def system() -> System:
    return catalog.load("system", System)


def library_packages(soname: str, glibc: str) -> Packages:
    """Return the packages that hold a library, on the Linux distribution with that glibc."""
    row = system().dated.get(soname)
    if row is None:
        return Packages(apt=system().libraries.get(soname.partition(".so")[0]))
    lowest, highest = row.glibc
    return Packages(apt=row.apt if v(lowest) <= v(glibc) <= v(highest) else None, conda=row.conda)


def header_package(header: str) -> str | None:
    """Return the apt package of a header, looking for its full name first and then for its folder."""
    headers = system().headers
    return headers.get(header) or headers.get(f"{header.partition('/')[0]}/")
