"""A repository's files and their dates."""

import contextlib
import datetime
import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from envbuild.core.errors import InputError, did_you_mean
from envbuild.machine.files import read_text

_SKIPPED_FOLDER = re.compile(r"(?s)\..*|node_modules|site-packages|__pycache__|build|wandb")
_DATA_FOLDER = re.compile(r"(?i)data|datasets?|checkpoints|ckpt|logs|outputs|runs|results|weights")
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
        """Return the relative paths, shallowest first. Links are left out, since they can lead anywhere."""
        files = []
        folders = [Path()]
        for folder in folders:
            for entry in self._entries(folder):
                if entry.is_file(follow_symlinks=False):
                    files.append(folder / entry.name)
                elif entry.is_dir(follow_symlinks=False) and not _SKIPPED_FOLDER.fullmatch(entry.name):
                    folders.append(folder / entry.name)
        return files

    def _entries(self, folder: Path) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(self.root / folder) as listing:
                entries = list(islice(listing, _SAMPLE_SIZE))
                names = {entry.name for entry in entries}
                is_data = _DATA_FOLDER.fullmatch(folder.name) or len(entries) == _SAMPLE_SIZE
                has_code = any(name.endswith(".py") for name in names)
                if folder.name and (names & {"pyvenv.cfg", "conda-meta"} or (is_data and not has_code)):
                    return []
                return sorted([*entries, *listing], key=lambda entry: entry.name)
        except OSError:
            return []

    def text(self, path: Path) -> str:
        return read_text(self.root / path)

    def readable_texts(self, paths: Iterable[Path]) -> Iterator[tuple[Path, str]]:
        """Yield each path with its text, and skip the files that cannot be read."""
        for path in paths:
            with contextlib.suppress(InputError):
                yield path, self.text(path)

    def relative(self, named: Path, flag: str) -> Path:
        """Return the path in the repository of a file that the user named, from there or from the working folder."""
        full = next((path.resolve() for path in (self.root / named, named) if path.is_file()), None)
        if full is None or not full.is_relative_to(self.root):
            guess = did_you_mean(
                str(named), (str(path) for path in self.files if path.suffix == named.suffix)
            )
            fix = f"{guess}Give its path relative to the repository."
            raise InputError(f"{flag}: the repository has no file {named}", fix)
        return full.relative_to(self.root)

    @cached_property
    def empty_submodules(self) -> dict[Path, Submodule]:
        """Return the submodules that are not checked out."""
        if Path(".gitmodules") not in self.files:
            return {}
        listed = self._git("config", "--file", ".gitmodules", "--null", "--list").split("\0")
        settings = {key: value for key, _, value in (setting.partition("\n") for setting in listed)}
        submodules = {}
        for key, folder in settings.items():
            url = settings.get(key.removesuffix(".path") + ".url")
            if key.endswith(".path") and url and not any(Path(folder) in path.parents for path in self.files):
                commit = self._git("rev-parse", "--verify", "--quiet", f"HEAD:./{folder}").strip()
                submodules[Path(folder)] = Submodule(url, commit or None)
        return submodules

    def date(self, dependency_file: Path | None) -> tuple[datetime.date, str] | None:
        """Estimate the date on which the code last ran with its dependencies, and give the reason."""
        changed = self._last_change(str(dependency_file)) if dependency_file else None
        limit = changed + _ACTIVE_FOR if changed else None
        code_changed = self._last_change("*.py", limit) or self._last_change("*.ipynb", limit)
        if code_changed and (changed is None or code_changed > changed):
            window = f" within 18 months of the last change to {dependency_file}" if changed else ""
            return code_changed, f"the date of the last change to the code{window}"
        if changed:
            return changed, f"the date of the last change to {dependency_file}"
        if dependency_file:
            # Files from an archive keep their commit's time, but a recent time may be just that of a copy.
            saved = datetime.date.fromtimestamp((self.root / dependency_file).stat().st_mtime)
            if datetime.date.today() - saved > datetime.timedelta(days=90):
                return saved, f"the modification date of {dependency_file}, since there is no git history"
        return None

    def line_date(self, path: Path, number: int) -> datetime.date | None:
        """Return the date on which a line was committed."""
        blame = self._git("blame", "--porcelain", f"-L{number},{number}", "HEAD", "--", str(path))
        time = re.search(r"(?m)^committer-time (\d+)$", blame)
        return datetime.datetime.fromtimestamp(int(time[1]), datetime.timezone.utc).date() if time else None

    def _last_change(self, pattern: str, before: datetime.date | None = None) -> datetime.date | None:
        limit = [f"--before={before}"] if before else []
        words = self._git("rev-list", "-1", "--timestamp", *limit, "HEAD", "--", pattern).split()
        return datetime.datetime.fromtimestamp(int(words[0]), datetime.timezone.utc).date() if words else None

    def _git(self, *arguments: str) -> str:
        """Return git's output, which is empty if git is missing or there is no history."""
        command = ["git", "-C", str(self.root), *arguments]
        try:
            return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
        except FileNotFoundError:
            return ""
