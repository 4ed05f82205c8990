"""Finds and removes what envbuild has left on the engine and in its cache."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from envbuild.engine.protocols import Leftover
from envbuild.engine.tools import Tools
from envbuild.machine.places import cache_entries


@dataclass(frozen=True)
class Prunable:
    images: list[Leftover]
    build_cache: list[Leftover]
    entries: list[Path]
    # The cache's entries that a running job needs.
    entries_in_use: list[Path]

    @property
    def folders(self) -> list[Path]:
        return sorted({entry.parent for entry in self.entries})


def find(tools: Tools) -> Prunable:
    leftovers = tools.engine.leftovers
    entries = cache_entries()
    in_use = leftovers.in_use(entries)
    unused = [entry for entry in entries if entry not in in_use]
    return Prunable(leftovers.images(), leftovers.build_cache(), unused, sorted(in_use))


def remove(prunable: Prunable, tools: Tools) -> list[Leftover]:
    """Remove what is not in use, and return the images that had to stay."""
    in_use = tools.engine.leftovers.remove(prunable.images, prunable.build_cache)
    # Check again, because a run may have started during the confirmation prompt.
    for entry in set(prunable.entries) - tools.engine.leftovers.in_use(prunable.entries):
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
    for folder in prunable.folders:
        if not any(folder.iterdir()):
            folder.rmdir()
    return in_use
