"""Bounds and overlaps of version ranges, computed without a list of releases."""

from collections.abc import Iterator
from contextlib import suppress

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

_HIGHEST_COMPONENT = 9999


def _clauses(versions: SpecifierSet) -> Iterator[tuple[str, bool, Version]]:
    """Yield each clause's operator, whether it ends in `.*`, and its version."""
    for clause in versions:
        # Skip `===` clauses whose text is not a version, since such text cannot be ordered.
        with suppress(InvalidVersion):
            version = Version(Version(clause.version.removesuffix(".*")).public)
            yield clause.operator, clause.version.endswith(".*"), version


def _last_of(series: tuple[int, ...]) -> Version:
    return Version(".".join(map(str, (*series, _HIGHEST_COMPONENT))))


def highest(versions: SpecifierSet) -> Version | None:
    """Return a version as high as any in the range, or None if the range has no upper bound."""
    ceilings = []
    for operator, is_series, version in _clauses(versions):
        if operator in ("==", "<="):
            ceilings.append(_last_of(version.release) if is_series else version)
        elif operator == "~=":
            ceilings.append(_last_of(version.release[:-1]))
        elif operator == "<" and any(version.release):
            last = max(index for index, number in enumerate(version.release) if number)
            ceilings.append(_last_of((*version.release[:last], version.release[last] - 1)))
    return min(ceilings, default=None)


def lowest(versions: SpecifierSet) -> Version | None:
    floors = (version for operator, _, version in _clauses(versions) if operator in ("==", ">=", "~=", ">"))
    return max(floors, default=None)


def overlap(first: SpecifierSet, second: SpecifierSet) -> bool:
    return not first.is_disjoint(second)


def ends_within(versions: SpecifierSet, releases: str) -> bool:
    """Return whether the newest version in `versions`, which a resolver would pick, lies within `releases`."""
    ceiling = highest(versions)
    if ceiling is None:
        return not releases
    return SpecifierSet(releases).contains(ceiling, prereleases=True)
