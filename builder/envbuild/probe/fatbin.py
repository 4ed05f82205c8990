"""Finds the GPU code in a file from its fatbin headers, wherever in the file they lie. Nothing is unpacked."""

from __future__ import annotations

import mmap
import struct
from typing import Iterator, NamedTuple, Union

Bytes = Union[bytes, mmap.mmap]

# The magic number, the format's version and the header's size. The size of the entries follows.
MARK = struct.pack("<IHH", 0xBA55ED50, 1, 16)
_HEADER = struct.Struct("<8xQ")
# Kind, header size, payload size, minor and major version, architecture, flags.
_ENTRY = struct.Struct("<H2xIQ8xHHI8xQ")
_PTX = 1
_SASS = 2
_SUFFIXES = ((0x100000, "a"), (0x200000, "f"))
_MOST_ENTRIES = 4096
# Before Python 3.11, searching a mapping is many times slower than searching a copy of it.
_WINDOW = 2**18


class Fatbin(NamedTuple):
    offset: int
    # "sm_86" or "sm_90a" for machine code, and "compute_80@7.2" for PTX with its version. None if damaged.
    targets: tuple[str, ...] | None


def fatbins(data: Bytes) -> Iterator[Fatbin]:
    """Yield the file's fatbins, in time linear in its size whatever the headers claim."""
    start = _find(data, 0)
    while start >= 0:
        targets, end = _read(data, start)
        yield Fatbin(start, targets)
        start = _find(data, end)


def _find(data: Bytes, start: int) -> int:
    # The next fatbin is usually near, so the window starts small.
    window = 32
    while start < len(data):
        index = data[start : start + window + len(MARK) - 1].find(MARK)
        if index >= 0:
            return start + index
        start += window
        window = min(window * 2, _WINDOW)
    return -1


def _read(data: Bytes, start: int) -> tuple[tuple[str, ...] | None, int]:
    """Return a fatbin's targets, and the offset at which to continue the search."""
    position = start + _HEADER.size
    end = position + _HEADER.unpack_from(data, start)[0] if position <= len(data) else position
    if end > len(data):
        return None, start + len(MARK)
    targets: list[str] = []
    while position < end:
        if position + _ENTRY.size > end or len(targets) >= _MOST_ENTRIES:
            return None, position
        kind, header, payload, minor, major, sm, flags = _ENTRY.unpack_from(data, position)
        if header < _ENTRY.size or position + header + payload > end or sm > 999:
            return None, position
        suffix = next((letter for flag, letter in _SUFFIXES if flags & flag), "")
        if kind == _SASS:
            targets.append(f"sm_{sm}{suffix}")
        elif kind == _PTX:
            targets.append(f"compute_{sm}{suffix}@{major}.{minor}")
        position += header + payload
    return tuple(targets), end
