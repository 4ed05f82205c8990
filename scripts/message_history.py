"""Writes explain's table of the releases that raise each message: message_history.py [DISTRIBUTION…]

It reads the same releases as name_history.py, and runs none of them. docs/explain.md describes the table.
"""

import gzip
import re
import sys
import zipfile
from collections.abc import Iterator

from envbuild.apis.messages import FEWEST_WORDS, MOST_WORDS, TABLE, digest, words_of
from envbuild.index.client import Index
from envbuild.index.modules import WheelModules
from envbuild.machine.settings import load_settings
from name_history import FOLDER, LIBRARIES, PRIVATE_FOLDERS, READ_AHEAD_BYTES, sampled, spans_text

_STRING = r"""[rf]{0,2}(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
# Parsing every file of every release would take hours.
_MESSAGE = re.compile(
    rf"(?:raise [\w.]+\(|assert [^\n]{{1,200}}?, \(?|(?:msg|message) = \(?)[\s\\]*((?:{_STRING}[\s\\+]*)+)"
)
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[\d.]*[a-z]")


def digests_in(source: str) -> Iterator[str]:
    """Of the first run of fixed words in each message that the source raises."""
    for literals in _MESSAGE.findall(source):
        text = "".join(each.lstrip("rf")[1:-1] for each in re.findall(_STRING, literals))
        runs = map(words_of, _PLACEHOLDER.split(re.sub(r"\\[nt]", " ", text)))
        if words := next((run for run in runs if len(run) >= FEWEST_WORDS), None):
            yield digest(words[:MOST_WORDS])


def _sources(archive: zipfile.ZipFile, modules: list[str]) -> list[zipfile.ZipInfo]:
    """In the wheel's order, which takes the fewest requests."""
    entries = [
        entry
        for module, files in WheelModules(archive).files.items()
        if module.partition(".")[0] in modules and not PRIVATE_FOLDERS & {*module.split(".")}
        for entry in files
        if entry.filename.endswith(".py")
    ]
    return sorted(entries, key=lambda entry: entry.header_offset)


def rows(index: Index, name: str) -> list[str]:
    library = LIBRARIES[name]
    releases = sampled(index.releases(name), library)
    presence: dict[str, int] = {}
    by_checksum: dict[int, list[str]] = {}
    for at, release in enumerate(releases.values()):
        with index.opened(release, READ_AHEAD_BYTES) as archive:
            for entry in _sources(archive, library.modules.split()):
                if entry.CRC not in by_checksum:
                    by_checksum[entry.CRC] = list(digests_in(archive.read(entry).decode(errors="replace")))
                for key in by_checksum[entry.CRC]:
                    presence[key] = presence.get(key, 0) | 1 << at
    return [f"{key} {name} {spans_text(bits, list(releases))}\n" for key, bits in sorted(presence.items())]


def main() -> None:
    if unknown := set(sys.argv[1:]) - set(LIBRARIES):
        sys.exit(f"Add {', '.join(sorted(unknown))} to LIBRARIES in name_history.py first.")
    index, path = Index(load_settings({})), FOLDER / f"{TABLE}.txt.gz"
    table = gzip.decompress(path.read_bytes()).decode().splitlines(keepends=True) if path.exists() else []
    for name in sys.argv[1:] or LIBRARIES:
        new = rows(index, name)
        table = [row for row in table if row.split()[1] != name] + new
        # Rows that differ only in their digest stand together, which halves the file.
        table.sort(key=lambda row: row.split()[1:])
        path.write_bytes(gzip.compress("".join(table).encode(), mtime=0))
        print(f"{name}: {len(new)} messages", flush=True)


if __name__ == "__main__":
    main()
