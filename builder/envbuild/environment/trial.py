"""A changed profile, its lock and its diff, held in memory until they have been tested."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from envbuild.core.errors import InputError
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.lock.model import Lock
from envbuild.lock.store import write_lock
from envbuild.machine.files import codec_of, decode, read_bytes, write_bytes
from envbuild.machine.places import cache_entry, cache_folder
from envbuild.profile.load import LoadedProfile, load_profile
from envbuild.profile.yaml_text import YamlText
from envbuild.render.own_files import DIFF_NAME


class EditedMeanwhileError(InputError):
    def __init__(self, path: Path) -> None:
        problem = f"{path} was changed while envbuild was working on it, so nothing was written"
        super().__init__(problem, "Run the command again.")


@dataclass(frozen=True)
class Trial:
    """A profile and its lock in memory. Only `save` writes, so a failure leaves the user's files unchanged."""

    path: Path
    variant: Variant
    # The profile, its lock and its diff as they were when the trial began. A missing file is not listed.
    originals: dict[Path, bytes]
    # The profile's text, with its byte order mark and line ends.
    text: str
    # The locks that have been resolved for this trial, by the path that each will be saved to.
    locks: dict[Path, Lock] = field(default_factory=dict)
    # The new content of envbuild.patch, or None to leave that file as it is.
    diff: bytes | None = field(default=None, repr=False)

    @classmethod
    def of(cls, project: Project) -> "Trial":
        path = project.loaded.path
        if project.loaded.is_shipped:
            name = project.loaded.name
            fix = f"Write your own profile with `extends: {name}`, and change that one."
            raise InputError(f"{name} is a shipped profile, which cannot be edited", fix)
        files = [path, project.lock_path]
        if index_of_own_diff(project.loaded) is not None:
            files.append(path.with_name(DIFF_NAME))
        originals = {file: read_bytes(file) for file in files if file.exists()}
        text = originals[path].decode(codec_of(originals[path]), "surrogateescape")
        return cls(path, project.variant, originals, text)

    def edited(self, text: str, diff: bytes | None = None) -> "Trial":
        """Return a copy with new profile text and, if given, a new diff. The copy starts with this trial's locks."""
        return replace(self, text=text, locks=dict(self.locks), diff=diff or self.diff)

    def project(self) -> Project:
        """Load the trial's text as if it were in the profile's file. Locking the result updates the trial."""
        text = decode(self._encoded())
        if self.diff:
            text = _with_cached_diff(text, self.diff)
        return Project(load_profile(str(self.path), text), self.variant, self.locks)

    def save(self) -> None:
        """Write the profile, its lock and its diff, unless somebody else has changed one since the trial began."""
        data = self._encoded()
        is_edited = data != self.originals[self.path]
        diff_path = self.path.with_name(DIFF_NAME)
        new_diff = self.diff if self.diff != self.originals.get(diff_path) else None
        if not (is_edited or self.locks or new_diff):
            return
        with _exclusive(self.path.resolve().parent):
            for file, original in self.originals.items():
                if not file.exists() or file.read_bytes() != original:
                    raise EditedMeanwhileError(file)
            if new_diff and diff_path not in self.originals and os.path.lexists(diff_path):
                problem = f"{diff_path} exists and {self.path.name} does not list it, so nothing was written"
                raise InputError(problem, "Rename that file, and run the command again.")
            # The diff goes first, because a profile that lists a missing file does not load.
            if new_diff:
                write_bytes(diff_path, new_diff)
            if is_edited:
                write_bytes(self.path, data)
            for file, lock in self.locks.items():
                write_lock(file, lock)

    def _encoded(self) -> bytes:
        try:
            return self.text.encode(codec_of(self.originals[self.path]), "surrogateescape")
        except UnicodeEncodeError as error:
            problem = f"{self.path} is not UTF-8, and its encoding cannot hold {self.text[error.start]!r}"
            raise InputError(problem, "Save it as UTF-8, and run the command again.") from error


def index_of_own_diff(loaded: LoadedProfile) -> int | None:
    """Return the index in `patches` of the envbuild.patch that the profile itself lists, saved or in a trial."""
    patches = loaded.profile.patches
    inherited = len(patches) - len(loaded.documents[0].data.get("patches") or [])
    for index, patch in enumerate(patches):
        if index >= inherited and patch.diff and patch.diff.name == DIFF_NAME and not patch.package:
            is_in_trial = patch.diff.parent.parent == cache_folder() / "diffs"
            if is_in_trial or patch.diff.parent == loaded.path.parent.absolute():
                return index
    return None


def _with_cached_diff(text: str, diff: bytes) -> str:
    """Point the profile's envbuild.patch entry at a cached copy. The copy keeps the name, which affects the tag."""
    copy = cache_entry("diffs", hashlib.sha256(diff).hexdigest()) / DIFF_NAME
    if not copy.exists():
        write_bytes(copy, diff)
    profile = YamlText(text)
    for index, entry in enumerate(profile.data.get("patches") or []):
        if Path(entry.get("diff") or "") == Path(DIFF_NAME):
            profile.put(("patches", index), {"diff": str(copy)}, "")
    return profile.text


@contextlib.contextmanager
def _exclusive(folder: Path) -> Iterator[None]:
    """Keep other envbuild processes from saving in the folder between the comparison and the write."""
    with contextlib.ExitStack() as stack:
        # Windows and some cluster file systems have no such locks.
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                descriptor = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
