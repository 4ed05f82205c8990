"""A repository's files and their dates."""

import datetime
import os
import subprocess
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from envbuild.files import read_text

_NEVER = ("node_modules", "site-packages", "__pycache__", "build", "wandb")
_DATA = (
    "data",
    "dataset",
    "datasets",
    "checkpoints",
    "ckpt",
    "logs",
    "outputs",
    "runs",
    "results",
    "weights",
)
# A folder with no Python among this many entries holds data.
_GLANCE = 500
# Code that changed this soon after the dependencies was still being worked on.
_ACTIVE_FOR = datetime.timedelta(days=550)


@dataclass(frozen=True)
class Tree:
    root: Path

    @cached_property
    def files(self) -> list[Path]:
        """Relative to the root, shallowest first. Links are left out, since they can lead anywhere."""
        found, folders = [], [Path()]
        for folder in folders:
            for entry in self._entries(folder):
                if entry.is_file(follow_symlinks=False):
                    found.append(folder / entry.name)
                elif (
                    entry.is_dir(follow_symlinks=False) and entry.name not in _NEVER and entry.name[0] != "."
                ):
                    folders.append(folder / entry.name)
        return found

    def _entries(self, folder: Path) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(self.root / folder) as listing:
                entries = list(islice(listing, _GLANCE))
                names = {entry.name for entry in entries}
                is_data = folder.name.lower() in _DATA or len(entries) == _GLANCE
                has_code = any(name.endswith(".py") for name in names)
                if folder.name and (names & {"pyvenv.cfg", "conda-meta"} or (is_data and not has_code)):
                    return []
                return sorted([*entries, *listing], key=lambda entry: entry.name)
        except OSError:
            return []

    def text(self, path: Path) -> str:
        return read_text(self.root / path)

    def date(self, declaring: Path | None) -> tuple[datetime.date, str] | None:
        """The day on which the code last ran with its dependencies, as far as can be told, and why."""
        changed = self._last_change(str(declaring)) if declaring else None
        code = self._last_change("*.py", before=changed + _ACTIVE_FOR if changed else None)
        if code and (changed is None or code > changed):
            return code, "the last change to the code" + f" in the 18 months after {declaring}'s" * bool(
                changed
            )
        if changed:
            return changed, f"the last change to {declaring}"
        # An archive keeps its commit's time. A fresh copy tells nothing.
        saved = datetime.date.fromtimestamp((self.root / (declaring or "")).stat().st_mtime)
        is_old = datetime.date.today() - saved > datetime.timedelta(days=90)
        return (
            (saved, f"the time of {declaring}, since there is no git history")
            if declaring and is_old
            else None
        )

    def _last_change(self, pattern: str, before: datetime.date | None = None) -> datetime.date | None:
        limit = [f"--before={before}"] if before else []
        command = [
            "git",
            "-C",
            str(self.root),
            "rev-list",
            "-1",
            "--timestamp",
            *limit,
            "HEAD",
            "--",
            pattern,
        ]
        try:
            words = subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()
        except FileNotFoundError:
            return None
        return datetime.datetime.fromtimestamp(int(words[0]), datetime.timezone.utc).date() if words else None
