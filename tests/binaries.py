"""Small ELF libraries with fatbins, for the faults that no published file has."""

import re
import struct

from envbuild.probe.fatbin import MARK


def fatbin(*targets):
    entries = b""
    for text in targets:
        kind, sm, suffix, major, minor = re.fullmatch(r"(\w+)_(\d+)([af]?)(?:@(\d+)\.(\d+))?", text).groups()
        flags = 0x11 | {"": 0, "a": 0x100000, "f": 0x200000}[suffix]
        fields = (2 if kind == "sm" else 1, 64, 8, int(minor or 0), int(major or 0), int(sm), flags)
        entries += struct.pack("<H2xIQ8xHHI8xQ16x8x", *fields)
    return MARK + struct.pack("<Q", len(entries)) + entries


def library(*fatbins, section=".nv_fatbin"):
    names = f"\0{section}\0.shstrtab\0".encode()
    code = b"".join(fatbins)
    table = 64 + len(names) + len(code)
    rows = [(0, 0, 0, 0), (1, 1, 64 + len(names), len(code)), (len(section) + 2, 3, 64, len(names))]
    header = struct.pack("<6s34xQ10xHHH", b"\x7fELF\x02\x01", table, 64, len(rows), 2)
    return header + names + code + b"".join(struct.pack("<II16xQQ24x", *row) for row in rows)
