from functools import cache

from envbuild import catalog
from envbuild.catalog.schema import Row, Table


class Compiling(Row):
    """What it takes to compile a package against the framework, or to do without compiling it."""

    env: dict[str, str] = {}
    tools: tuple[str, ...] = ()
    gigabytes_a_job: int = 3
    wheel_page: str | None = None
    wheel_url: str | None = None
    wheel_cudas: dict[int, tuple[str, ...]] = {}
    cuda_builds: tuple[str, ...] = ()
    oldest_gpu: dict[str, str] = {}


class Rows(Table):
    rows: dict[str, Compiling]


@cache
def compiling(name: str) -> Compiling:
    return catalog.load("compiling", Rows).rows.get(name, Compiling())
