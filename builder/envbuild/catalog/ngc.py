"""Looks up the framework, CUDA and Python versions in a container from NVIDIA's NGC registry."""

import re
from dataclasses import dataclass
from functools import cache

from envbuild import catalog
from envbuild.catalog.schema import Row, Table

_REFERENCE = re.compile(
    r"(?:^|/)nvidia/(?P<name>pytorch|tensorflow|jax):(?P<release>\d\d\.\d\d)(?:-tf(?P<major>[12]))?\b"
)


class Period(Row):
    since: str
    version: str
    unverified: bool = False


class Ngc(Table):
    last_release: str
    cuda: tuple[Period, ...]
    python: tuple[Period, ...]
    pytorch: tuple[Period, ...]
    tensorflow1: tuple[Period, ...]
    tensorflow2: tuple[Period, ...]


@dataclass(frozen=True)
class Container:
    framework: str
    # Each is None if the catalog does not have it for this release.
    series: str | None
    cuda: str | None
    python: str | None
    # True if one of these comes from an unverified row.
    is_unverified: bool = False


@cache
def ngc() -> Ngc:
    return catalog.load("ngc", Ngc)


def container(reference: str) -> Container | None:
    """Return what an image holds, or None if it is not one of NGC's containers of a framework."""
    tag = _REFERENCE.search(reference)
    if tag is None:
        return None
    table = ngc()

    def row_in(periods: tuple[Period, ...]) -> Period | None:
        begun = [period for period in periods if period.since <= tag["release"] <= table.last_release]
        return begun[-1] if begun else None

    tensorflow = table.tensorflow2 if tag["major"] == "2" else table.tensorflow1
    releases = {"pytorch": table.pytorch, "tensorflow": tensorflow, "jax": ()}[tag["name"]]
    rows = [row_in(periods) for periods in (releases, table.cuda, table.python)]
    series, cuda, python = (row.version if row else None for row in rows)
    is_unverified = any(row.unverified for row in rows if row)
    return Container(tag["name"].removeprefix("py"), series, cuda, python, is_unverified)
