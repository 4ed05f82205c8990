"""Finds the releases that provide an API by a binary search through their wheels on the package index."""

import bisect
import re
from collections.abc import Iterator

from envbuild.apis import Span
from envbuild.index.client import Index
from envbuild.index.modules import WheelModules

# A name that none of these evenly spread releases has is taken never to have existed.
MOST_SAMPLES = 17


def find_spans(index: Index, distribution: str, key: str) -> list[Span]:
    """Find one release that provides the API, and return the range of consecutive releases around it that do."""
    releases = [release for release in index.releases(distribution) if release.url]

    def has(position: int) -> bool:
        return index.ask(releases[position], f"has {key}", lambda wheel: holds(wheel, key))

    sample = next(filter(has, _samples(len(releases))), None)
    if sample is None:
        return []
    places = range(len(releases))
    first = bisect.bisect_left(places, True, 0, sample, key=has)
    after = bisect.bisect_left(places, True, sample, key=lambda position: not has(position))
    since = releases[first].version if first else None
    return [Span(since, releases[after].version if after < len(releases) else None)]


def _samples(count: int) -> Iterator[int]:
    """Yield the positions of the newest and the oldest release, and then ever finer steps between them."""
    steps = MOST_SAMPLES - 1
    by_coarseness = sorted(range(1, steps), key=lambda step: (-(step & -step), -step))
    yield from dict.fromkeys((count - 1) * step // steps for step in [steps, 0, *by_coarseness] if count)


def holds(wheel: WheelModules, key: str) -> bool:
    """Tell whether a wheel provides an API. `envbuild.apis.tables` describes the format of `key`."""
    if key.endswith("/"):
        return key[:-1] in wheel.files
    word = re.split(r"\W", key)[-1]
    if "#" not in key and not key.startswith(">"):
        return key in wheel.files or word in wheel.names(key.rpartition(".")[0])
    mentioning = (module for module in wheel.files if wheel.mentions(module, word))
    if key.startswith(">"):
        imports = (pair for module in mentioning for pair in wheel.imports(module))
        return any(key[1:] in (origin, f"{origin}.{name}") for origin, name in imports)
    outlines = (pair for module in mentioning for pair in wheel.outlines(module, with_details=True))
    # A key without a class stands for a function or for any class's method.
    return any(detail.endswith(key) for _, outline in outlines for detail in outline.details)
