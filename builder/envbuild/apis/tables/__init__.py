"""Reads the generated tables in this folder, without the catalog's corrections. `make apis` writes them.

A row holds a key and its releases, such as `numpy.in1d -2.4` or `torch.compile 2.0-`. The keys are:

    a.b                     an attribute or a module
    a.b/                    a module, if its releases differ from those of the attribute
    Class#                  a class
    Class#member            a member, under the class that defines it
    Class#method(keyword    a method's keyword
    #function(keyword       a function's keyword
    >a.b                    an import from another library

A name has no row if every release has it, or if it came and went with its module or class.
"""

import gzip
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from packaging.version import Version

from envbuild.core.versions import v

FOLDER = Path(__file__).parent
# These tables have the same form, but belong to no top-level module.
PYTHON = "python"
TORCH_HEADERS = "torch-headers"
_CHUNK_CHARACTERS = 2**16


@dataclass(frozen=True)
class Span:
    """The releases from the first with a name to the first without it. None leaves that end open."""

    since: str | None
    until: str | None

    @property
    def start(self) -> Version:
        return v(self.since or "0")

    @property
    def end(self) -> Version:
        return v(self.until or "999!0")

    def __contains__(self, version: Version) -> bool:
        return self.start <= version < self.end


def parse_spans(text: str) -> list[Span]:
    """Parse a row's releases, such as `-0.8,0.10-0.26`."""
    ends = (span.partition("-") for span in text.split(",") if span)
    return [Span(since or None, until or None) for since, _, until in ends]


def joined(spans: Iterable[Span]) -> list[Span]:
    """Return the spans in order, with those that touch or overlap made into one."""
    result: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if not result or span.start > result[-1].end:
            result.append(span)
        elif span.end > result[-1].end:
            result[-1] = Span(result[-1].since, span.until)
    return result


@cache
def libraries() -> dict[str, str]:
    """Map each top-level module that has a table to its distribution."""
    contents = json.loads((FOLDER / "contents.json").read_bytes())
    return {module: name for name, row in contents.items() for module in row["modules"]}


def table_path(table: str) -> Path:
    return FOLDER / f"{table}.txt.gz"


@cache
def load(table: str) -> dict[str, str]:
    """Return the releases of every key, for many look-ups. An unknown distribution has no keys."""
    if table not in (PYTHON, TORCH_HEADERS, *libraries().values()):
        return {}
    words = gzip.decompress(table_path(table).read_bytes()).decode().split()
    return dict(zip(words[::2], words[1::2], strict=True))


def search(table: str, pattern: str) -> list[tuple[str, ...]]:
    """Return the groups of each row that starts with the pattern.

    The table is read in chunks and not kept, because one search may go through all the tables.
    """
    row = re.compile(rf"\n{pattern}")
    rows = []
    with gzip.open(table_path(table), "rt", encoding="utf-8") as file:
        while chunk := file.read(_CHUNK_CHARACTERS):
            rows += row.findall(f"\n{chunk}{file.readline()}")
    return rows
