"""Writes explain's table of the releases of PyTorch that have each C++ header and name: header_history.py

It reads the headers in the same wheels as name_history.py. docs/explain.md describes the table.
"""

import gzip
import re

from envbuild.index.client import Index
from envbuild.machine.settings import load_settings
from name_history import FOLDER, LIBRARIES, READ_AHEAD_BYTES, sampled, spans_text

# What extensions include. ATen/ops has a header for each operator, which they reach through ATen.h.
_HEADER = re.compile(
    r"torch/(?:lib/)?include/((?:ATen/(?:cuda/(?:detail/)?|core/|native/cuda/)?|c10/(?:\w+/)?|TH\w*/(?:generic/)?"
    r"|torch/(?:headeronly/[\w/]+/|csrc/stable/)?)[\w-]+\.(?:h|cuh|hpp))"
)
# Macros, and the functions and types of TH and THC. Other names need their namespace to tell anything.
_NAME = re.compile(
    rb"^# *define +((?:AT|TORCH|C10|CAFFE2?|CUDA)_\w+)|\b(TH(?:Cuda|C|)[A-Z_]\w*[a-z]\w*)", re.M
)
_COMMENT = re.compile(rb"//.*")


def names_in(header: bytes) -> set[str]:
    return {(macro or name).decode() for macro, name in _NAME.findall(_COMMENT.sub(b"", header))}


def main() -> None:
    index = Index(load_settings({}))
    releases = sampled(index.releases("torch"), LIBRARIES["torch"])
    presence: dict[str, int] = {}
    by_checksum: dict[int, set[str]] = {}
    for at, release in enumerate(releases.values()):
        with index.opened(release, READ_AHEAD_BYTES) as archive:
            for entry in sorted(archive.infolist(), key=lambda each: each.header_offset):
                if header := _HEADER.fullmatch(entry.filename):
                    if entry.CRC not in by_checksum:
                        by_checksum[entry.CRC] = names_in(archive.read(entry))
                    for key in (header[1], *by_checksum[entry.CRC]):
                        presence[key] = presence.get(key, 0) | 1 << at
    always = 2 ** len(releases) - 1
    rows = [f"{key} {spans_text(bits, list(releases))}\n" for key, bits in presence.items() if bits != always]
    (FOLDER / "torch-headers.txt.gz").write_bytes(gzip.compress("".join(sorted(rows)).encode(), mtime=0))
    print(f"{len(releases)} releases, {len(rows)} headers and names")


if __name__ == "__main__":
    main()
