"""Shorthands over `packaging` for the dotted versions of CUDA, drivers and Python."""

from functools import cache

from packaging.version import Version


@cache
def v(text: str) -> Version:
    return Version(text)


def minor(text: str) -> str:
    """Return the first two components: '11.4.3' gives '11.4', and '12' gives '12.0'."""
    return f"{v(text).major}.{v(text).minor}"


def starts_with(version: str, prefix: str) -> bool:
    """Compare by component: 11.4 starts with 11, but 11.40 does not start with 11.4."""
    wanted = v(prefix).release
    return (*v(version).release, 0, 0, 0)[: len(wanted)] == wanted


def at_least(version: str, floor: str) -> bool:
    """Return whether `version` >= `floor`, comparing only the components in `version`: '450' meets '450.80.02'."""
    release = v(version).release
    return release >= v(floor).release[: len(release)]
