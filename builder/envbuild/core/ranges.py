"""Questions about ranges of versions, answered without a list of releases."""

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

_LAST = 9999


def _ends(versions: SpecifierSet) -> list[tuple[str, bool, Version]]:
    """Each clause's operator, whether it ends in `.*`, and its version."""
    found = []
    for each in versions:
        try:
            version = Version(Version(each.version.removesuffix(".*")).public)
        except InvalidVersion:
            # Only `===` admits arbitrary text, which cannot be ordered.
            continue
        found.append((each.operator, each.version.endswith(".*"), version))
    return found


def _last_of(series: tuple[int, ...]) -> Version:
    return Version(".".join(map(str, (*series, _LAST))))


def highest(versions: SpecifierSet) -> Version | None:
    """A version as high as any in the range, or None if that has no upper end."""
    found = []
    for operator, is_series, version in _ends(versions):
        if operator in ("==", "<="):
            found.append(_last_of(version.release) if is_series else version)
        elif operator == "~=":
            found.append(_last_of(version.release[:-1]))
        elif operator == "<" and any(version.release):
            last = max(at for at, number in enumerate(version.release) if number)
            found.append(_last_of((*version.release[:last], version.release[last] - 1)))
    return min(found, default=None)


def lowest(versions: SpecifierSet) -> Version | None:
    return max(
        (at for operator, _, at in _ends(versions) if operator in ("==", ">=", "~=", ">")), default=None
    )


def overlap(first: SpecifierSet, second: SpecifierSet) -> bool:
    return not first.is_disjoint(second)


def ends_within(versions: SpecifierSet, releases: str) -> bool:
    """Whether a resolver, which takes the newest that it may, is sure to take one of `releases`."""
    ceiling = highest(versions)
    return not releases or (
        ceiling is not None and SpecifierSet(releases).contains(ceiling, prereleases=True)
    )
