"""Which of the operating system's packages holds a library."""

from functools import cache

from envbuild import catalog
from envbuild.catalog.schema import Table


class System(Table):
    libraries: dict[str, str]


@cache
def system() -> System:
    return catalog.load("system", System)
