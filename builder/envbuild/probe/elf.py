"""Reads the sections and linkage of a 64-bit ELF library. An image has no package that could do so."""

from __future__ import annotations

import struct
from typing import NamedTuple

from .fatbin import Bytes

MAGIC = b"\x7fELF\x02\x01"
_TABLE = struct.Struct("<40xQ10xHHH")
_SECTION = struct.Struct("<II16xQQI20x")
_DYNAMIC_ENTRY = struct.Struct("<qQ")
_DYNAMIC = 6
_TAKES_NO_SPACE = 8
_TAGS = {1: "needed", 14: "soname", 15: "rpath", 29: "runpath"}
_MOST_DYNAMIC_ENTRIES = 4096
_LONGEST_STRING = 8192


class DamagedError(Exception):
    pass


class Section(NamedTuple):
    name: str
    kind: int
    offset: int
    size: int
    link: int


def sections(data: Bytes) -> list[Section]:
    if len(data) < _TABLE.size or data[: len(MAGIC)] != MAGIC:
        raise DamagedError("it is not a 64-bit ELF library")
    start, entry_size, count, names = _TABLE.unpack_from(data)
    if not count:
        return []
    if start + count * _SECTION.size > len(data):
        raise DamagedError("it is truncated")
    if entry_size != _SECTION.size or names >= count:
        raise DamagedError("its section table is corrupt")
    rows = [_SECTION.unpack_from(data, start + index * _SECTION.size) for index in range(count)]
    if any(offset + size > len(data) for _, kind, offset, size, _ in rows if kind != _TAKES_NO_SPACE):
        raise DamagedError("a section lies beyond its end")
    return [Section(_string(data, rows[names][2] + name, 64), *rest) for name, *rest in rows]


def linkage(data: Bytes, table: list[Section]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {name: [] for name in _TAGS.values()}
    dynamic = next((row for row in table if row.kind == _DYNAMIC and row.link < len(table)), None)
    if dynamic:
        for index in range(min(dynamic.size // _DYNAMIC_ENTRY.size, _MOST_DYNAMIC_ENTRIES)):
            tag, value = _DYNAMIC_ENTRY.unpack_from(data, dynamic.offset + index * _DYNAMIC_ENTRY.size)
            if tag in _TAGS:
                text = _string(data, table[dynamic.link].offset + value, _LONGEST_STRING)
                values[_TAGS[tag]] += filter(None, text.split(":"))
    return values


def _string(data: Bytes, start: int, limit: int) -> str:
    start = min(start, len(data))
    return data[start : start + limit].partition(b"\0")[0].decode(errors="replace")
