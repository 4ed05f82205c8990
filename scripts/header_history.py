"""Writes the table of the releases of PyTorch that have each C++ header and name: header_history.py

It reads the headers in the same wheels as name_history.py. docs/development.md describes the table.
"""

import re
import zipfile
from collections.abc import Iterator

from envbuild.apis import TORCH_HEADERS
from envbuild.index.client import Index
from envbuild.machine.settings import load_settings
from name_history import LIBRARIES, archives, presence_in, sampled, spans_text, write_rows

# Extensions include these. ATen/ops has a header for each operator, which they reach through ATen.h.
_HEADER = re.compile(
    r"torch/(?:lib/)?include/((?:ATen/(?:cuda/(?:detail/)?|core/|native/cuda/)?|c10/(?:\w+/)?|TH\w*/(?:generic/)?"
    r"|torch/(?:headeronly/[\w/]+/|csrc/stable/)?)[\w-]+\.(?:h|cuh|hpp))"
)
# Macros, and the functions and types of TH and THC. Other names are ambiguous without their namespace.
_NAME = re.compile(
    rb"^# *define +((?:AT|TORCH|C10|CAFFE2?|CUDA)_\w+)|\b(TH(?:Cuda|C|)[A-Z_]\w*[a-z]\w*)", re.M
)
_COMMENT = re.compile(rb"//.*")


def keys_of(archive: zipfile.ZipFile, by_checksum: dict[int, set[str]]) -> Iterator[str]:
    """Yield a wheel's headers and their names. `by_checksum` saves reading an unchanged header again."""
    for entry in sorted(archive.infolist(), key=lambda entry: entry.header_offset):
        if header := _HEADER.fullmatch(entry.filename):
            if entry.CRC not in by_checksum:
                matches = _NAME.findall(_COMMENT.sub(b"", archive.read(entry)))
                by_checksum[entry.CRC] = {(macro or name).decode() for macro, name in matches}
            yield from (header[1], *by_checksum[entry.CRC])


def main() -> None:
    index = Index(load_settings({}))
    releases = sampled(index.releases("torch"), LIBRARIES["torch"])
    by_checksum: dict[int, set[str]] = {}
    presence = presence_in(keys_of(archive, by_checksum) for archive in archives(index, releases))
    always = 2 ** len(releases) - 1
    rows = [f"{key} {spans_text(bits, list(releases))}\n" for key, bits in presence.items() if bits != always]
    write_rows(TORCH_HEADERS, sorted(rows))
    print(f"{len(releases)} releases, {len(rows)} headers and names")


if __name__ == "__main__":
    main()
