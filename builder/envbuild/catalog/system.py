"""Which of the operating system's packages holds a library, a header or a program."""

from dataclasses import dataclass
from functools import cache

from envbuild import catalog
from envbuild.catalog.schema import Row, Table
from envbuild.core.versions import v


class DatedLibrary(Row):
    conda: str | None = None
    apt: str | None = None
    # The distributions that have the apt package, by their lowest and highest glibc.
    glibc: tuple[str, str] = ("0", "99")


class System(Table):
    libraries: dict[str, str]
    dated: dict[str, DatedLibrary]
    cuda_wheels: dict[str, str]
    headers: dict[str, str]
    programs: dict[str, str]


@dataclass(frozen=True)
class Packages:
    apt: str | None = None
    conda: str | None = None


@cache
def system() -> System:
    return catalog.load("system", System)


def library_packages(soname: str, glibc: str) -> Packages:
    """For the distribution with that glibc."""
    row = system().dated.get(soname)
    if row is None:
        return Packages(system().libraries.get(soname.partition(".so")[0]))
    lowest, highest = row.glibc
    return Packages(row.apt if v(lowest) <= v(glibc) <= v(highest) else None, row.conda)


def header_package(header: str) -> str | None:
    """By the header's whole name, or else by its folder."""
    headers = system().headers
    return headers.get(header) or headers.get(f"{header.partition('/')[0]}/")
