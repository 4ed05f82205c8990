"""Writes the table of the releases that raise each message: message_history.py [DISTRIBUTION…]

It reads the same releases as name_history.py, and runs none of them. docs/development.md describes the table.
"""

import re
import zipfile
from collections.abc import Iterator

from envbuild.apis.messages import FEWEST_WORDS, MOST_WORDS, TABLE, digest, words_of
from envbuild.index.client import Index
from envbuild.index.modules import WheelModules
from envbuild.machine.settings import load_settings
from name_history import (
    LIBRARIES,
    PRIVATE_FOLDERS,
    archives,
    chosen_libraries,
    presence_in,
    replace_rows,
    sampled,
    spans_text,
)

_STRING = r"""[rf]{0,2}(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
# Parsing every file of every release would take hours.
_MESSAGE = re.compile(
    rf"(?:raise [\w.]+\(|assert [^\n]{{1,200}}?, \(?|(?:msg|message) = \(?)[\s\\]*((?:{_STRING}[\s\\+]*)+)"
)
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[\d.]*[a-z]")


def digests_in(source: str) -> Iterator[str]:
    """Yield the digest of the first run of fixed words in each message that the source raises."""
    for literals in _MESSAGE.findall(source):
        text = "".join(part.lstrip("rf")[1:-1] for part in re.findall(_STRING, literals))
        runs = map(words_of, _PLACEHOLDER.split(re.sub(r"\\[nt]", " ", text)))
        if words := next((run for run in runs if len(run) >= FEWEST_WORDS), None):
            yield digest(words[:MOST_WORDS])


def _digests_of(
    archive: zipfile.ZipFile, modules: list[str], by_checksum: dict[int, list[str]]
) -> Iterator[str]:
    entries = [
        entry
        for module, files in WheelModules(archive).files.items()
        if module.partition(".")[0] in modules and not PRIVATE_FOLDERS & {*module.split(".")}
        for entry in files
        if entry.filename.endswith(".py")
    ]
    # Reading in the wheel's order takes the fewest requests.
    for entry in sorted(entries, key=lambda entry: entry.header_offset):
        if entry.CRC not in by_checksum:
            by_checksum[entry.CRC] = list(digests_in(archive.read(entry).decode(errors="replace")))
        yield from by_checksum[entry.CRC]


def rows(index: Index, name: str) -> list[str]:
    releases = sampled(index.releases(name), LIBRARIES[name])
    modules = LIBRARIES[name].modules.split()
    by_checksum: dict[int, list[str]] = {}
    presence = presence_in(
        _digests_of(archive, modules, by_checksum) for archive in archives(index, releases)
    )
    return [f"{key} {name} {spans_text(bits, list(releases))}\n" for key, bits in sorted(presence.items())]


def main() -> None:
    index = Index(load_settings({}))
    for name in chosen_libraries():
        new = rows(index, name)
        # Rows that differ only in their digest stand together, which halves the file.
        replace_rows(TABLE, name, new, order=lambda row: [*row.split()[1:], row])
        print(f"{name}: {len(new)} messages", flush=True)


if __name__ == "__main__":
    main()
