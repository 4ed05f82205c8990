"""A repository's files and their dates."""

import datetime
import os
import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from envbuild.core.errors import InputError, did_you_mean
from envbuild.machine.files import read_text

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
_SAMPLE_SIZE = 500
# Code that changed this soon after the dependencies was still being worked on.
_ACTIVE_FOR = datetime.timedelta(days=550)


@dataclass(frozen=True)
class Submodule:
    url: str
    commit: str | None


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
                entries = list(islice(listing, _SAMPLE_SIZE))
                names = {entry.name for entry in entries}
                is_data = folder.name.lower() in _DATA or len(entries) == _SAMPLE_SIZE
                has_code = any(name.endswith(".py") for name in names)
                if folder.name and (names & {"pyvenv.cfg", "conda-meta"} or (is_data and not has_code)):
                    return []
                return sorted([*entries, *listing], key=lambda entry: entry.name)
        except OSError:
            return []

    def text(self, path: Path) -> str:
        return read_text(self.root / path)

    def relative(self, named: Path, flag: str) -> Path:
        """A file that the user named, relative to the repository or to the working folder."""
        full = next((at.resolve() for at in (self.root / named, named) if at.is_file()), None)
        if full is None or not full.is_relative_to(self.root):
            guess = did_you_mean(str(named), (str(at) for at in self.files if at.suffix == named.suffix))
            raise InputError(
                f"{flag}: the repository has no file {named}", f"{guess}Name it relative to the repository."
            )
        return full.relative_to(self.root)

    @cached_property
    def empty_submodules(self) -> dict[Path, Submodule]:
        """Those that have not been checked out."""
        if Path(".gitmodules") not in self.files:
            return {}
        listed = self._git("config", "--file", ".gitmodules", "--null", "--list").split("\0")
        settings = {key: value for key, _, value in (each.partition("\n") for each in listed)}
        found = {}
        for key, folder in settings.items():
            url = settings.get(key.removesuffix(".path") + ".url")
            if key.endswith(".path") and url and not any(Path(folder) in at.parents for at in self.files):
                commit = self._git("rev-parse", "--verify", "--quiet", f"HEAD:./{folder}").strip()
                found[Path(folder)] = Submodule(url, commit or None)
        return found

    def date(self, declaring: Path | None) -> tuple[datetime.date, str] | None:
        """The day on which the code last ran with its dependencies, as far as can be told, and why."""
        changed = self._last_change(str(declaring)) if declaring else None
        code = self._last_change("*.py", before=changed + _ACTIVE_FOR if changed else None)
        if code and (changed is None or code > changed):
            window = f" in the 18 months after {declaring}'s" if changed else ""
            return code, f"the last change to the code{window}"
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

    def line_date(self, path: Path, number: int) -> datetime.date | None:
        """The day on which a line was committed."""
        blame = self._git("blame", "--porcelain", f"-L{number},{number}", "HEAD", "--", str(path))
        time = re.search(r"(?m)^committer-time (\d+)$", blame)
        return datetime.datetime.fromtimestamp(int(time[1]), datetime.timezone.utc).date() if time else None

    def _last_change(self, pattern: str, before: datetime.date | None = None) -> datetime.date | None:
        limit = [f"--before={before}"] if before else []
        words = self._git("rev-list", "-1", "--timestamp", *limit, "HEAD", "--", pattern).split()
        return datetime.datetime.fromtimestamp(int(words[0]), datetime.timezone.utc).date() if words else None

    def _git(self, *arguments: str) -> str:
        """What git prints, which is nothing where there is no git or no history."""
        command = ["git", "-C", str(self.root), *arguments]
        try:
            return subprocess.run(
                command, capture_output=True, text=True, errors="replace", check=False
            ).stdout
        except FileNotFoundError:
            return ""
