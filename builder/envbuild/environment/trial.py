"""A changed profile and its lock, held in memory until they have been tested."""

import contextlib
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
from envbuild.profile.load import load_profile


class EditedMeanwhileError(InputError):
    def __init__(self, path: Path) -> None:
        problem = f"{path} was changed while envbuild was working on it, so nothing was written"
        super().__init__(problem, "Run the command again.")


@dataclass(frozen=True)
class Trial:
    """A profile and its lock in memory. Only `save` writes, so a failure leaves the user's files unchanged."""

    path: Path
    variant: Variant
    # The profile and its lock as they were when the trial began. A missing lock is not listed.
    originals: dict[Path, bytes]
    # The profile's text, with its byte order mark and line ends.
    text: str
    # The locks that have been resolved for this trial, by the path that each will be saved to.
    locks: dict[Path, Lock] = field(default_factory=dict)

    @classmethod
    def of(cls, project: Project) -> "Trial":
        path = project.loaded.path
        if project.loaded.is_shipped:
            name = project.loaded.name
            fix = f"Write your own profile with `extends: {name}`, and change that one."
            raise InputError(f"{name} is a shipped profile, which cannot be edited", fix)
        originals = {file: read_bytes(file) for file in (path, project.lock_path) if file.exists()}
        text = originals[path].decode(codec_of(originals[path]), "surrogateescape")
        return cls(path, project.variant, originals, text)

    def edited(self, text: str) -> "Trial":
        """Return a trial of another text, whose lock starts from this trial's."""
        return replace(self, text=text, locks=dict(self.locks))

    def project(self) -> Project:
        """Load the trial's text as if it were in the profile's file. Locking the result updates the trial."""
        return Project(load_profile(str(self.path), decode(self._encoded())), self.variant, self.locks)

    def save(self) -> None:
        """Write the profile and its lock, unless somebody else has changed either since the trial began."""
        data = self._encoded()
        is_edited = data != self.originals[self.path]
        if not (is_edited or self.locks):
            return
        with _exclusive(self.path.resolve().parent):
            for file, original in self.originals.items():
                if not file.exists() or file.read_bytes() != original:
                    raise EditedMeanwhileError(file)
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
