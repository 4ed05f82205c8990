"""Which releases of the common libraries have a name. scripts/name_history.py writes the table.

A name is spelt `a.b` (an attribute or module), `a.b/` (a module, where that differs), `Class#` (a class),
`Class#member`, `Class#method(keyword`, `#function(keyword`, or `>a.b` (an import from another library).
A name that came and went with its module or class is not listed.
"""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from packaging.version import Version

from envbuild.core.versions import v

FOLDER = Path(__file__).parent
# Tables of the same form that belong to no module.
PYTHON, TORCH_HEADERS = "python", "torch-headers"
_PIECE_CHARACTERS = 2**16
_FIRST, _LAST = Version("0"), Version("999!0")


@dataclass(frozen=True)
class Span:
    """From the first release with a name to the first without it. None is as far as was looked."""

    since: str | None
    until: str | None

    @property
    def start(self) -> Version:
        return v(self.since) if self.since else _FIRST

    @property
    def end(self) -> Version:
        return v(self.until) if self.until else _LAST

    def __contains__(self, version: Version) -> bool:
        return self.start <= version < self.end


@cache
def libraries() -> dict[str, str]:
    """The distribution of each top-level module in the table."""
    contents = json.loads((FOLDER / "contents.json").read_bytes())
    return {module: name for name, row in contents.items() for module in row["modules"]}


def spans_of(distribution: str, key: str) -> list[Span]:
    return matching(distribution, re.escape(key)).get(key, [])


def matching(distribution: str, pattern: str) -> dict[str, list[Span]]:
    if distribution not in libraries().values():
        return {}
    return {key: spans_in(spans) for key, spans in rows_of(distribution, rf"({pattern}) (\S+)")}


def listed(table: str, key: str) -> list[Span]:
    return [span for _, spans in rows_of(table, rf"({re.escape(key)}) (\S+)") for span in spans_in(spans)]


def rows_of(table: str, pattern: str) -> list[tuple[str, ...]]:
    """The groups of each row that starts with the pattern."""
    row = re.compile(rf"\n{pattern}")
    return [found for text in _pieces(table) for found in row.findall(text)]


def spans_in(text: str) -> list[Span]:
    ends = (each.partition("-") for each in text.split(","))
    return [Span(since or None, until or None) for since, _, until in ends]


def _pieces(table: str) -> Iterator[str]:
    """Of whole lines, each after a line break. The largest table has several megabytes."""
    with gzip.open(FOLDER / f"{table}.txt.gz", "rt", encoding="utf-8") as file:
        while text := file.read(_PIECE_CHARACTERS):
            yield f"\n{text}{file.readline()}"
