"""A user's scratch folder on the node's local disk, which holds the many small files of a build."""

import contextlib
import fcntl
import os
import shutil
import socket
import stat
import subprocess
import tempfile
import weakref
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import IO

from envbuild.core.errors import InputError, OutsideError

_DEFAULT_FOLDERS = (Path("/tmp"), Path("/var/tmp"))
_FIX = "Name a folder on this node's local disk with --scratch-dir or ENVBUILD_SCRATCH_DIR."


class Scratch:
    def __init__(self, parent: Path | None) -> None:
        self._parent = parent
        self._cleanup = contextlib.ExitStack()
        weakref.finalize(self, self._cleanup.close)

    @cached_property
    def root(self) -> Path:
        parent = self._parent or _default_folder()
        root = parent / _root_name()
        try:
            parent.mkdir(parents=True, exist_ok=True)
            root.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot create a scratch folder in {parent}: {error.strerror}", _FIX) from error
        status = root.lstat()
        if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o022:
            raise OutsideError(f"the scratch folder {root} must be yours, and writable only by you", _FIX)
        if os.statvfs(root).f_flag & os.ST_NOEXEC:
            raise InputError(f"the scratch folder {parent} is mounted with noexec", _FIX)
        return root

    @cached_property
    def work(self) -> Path:
        """Return this process's temporary folder.

        It is removed at exit, or by the next envbuild process after a crash.
        """
        with self.locked():
            for folder in self.abandoned():
                remove_tree(folder)
            work = Path(tempfile.mkdtemp(prefix=_work_prefix(), dir=self.root))
            _lock(self._cleanup.enter_context((work / "in-use").open("w")))
        self._cleanup.callback(remove_tree, work)
        return work

    @cached_property
    def kept(self) -> Path:
        """Return the folder of downloads, bases and compiled wheels, which later builds reuse."""
        kept = self.root / "kept"
        # Clusters purge scratch files one by one, oldest first. This marker file is older than all others, so the cache
        # is complete as long as the marker exists.
        oldest = kept / "oldest"
        with self.locked():
            if not oldest.exists():
                remove_tree(kept)
                kept.mkdir()
                oldest.touch()
                os.utime(oldest, (1, 1))
        return kept

    def new_folder(self, purpose: str) -> Path:
        return Path(tempfile.mkdtemp(prefix=f"{purpose}-", dir=self.work))

    @contextlib.contextmanager
    def folder_for(self, purpose: str) -> Iterator[Path]:
        folder = self.new_folder(purpose)
        try:
            yield folder
        finally:
            remove_tree(folder)

    def close(self) -> None:
        """Clean up now, for a process that is about to exec another program."""
        self._cleanup.close()
        vars(self).pop("work", None)

    def abandoned(self) -> list[Path]:
        return [folder for folder in self.root.glob(f"{_work_prefix()}*") if not _is_in_use(folder)]

    def is_busy(self) -> bool:
        return bool(set(self.root.glob("work-*")) - set(self.abandoned()))

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        with (self.root / "turn").open("w") as file:
            _lock(file)
            yield


def require_room(folder: Path, gigabytes: float, purpose: str, fix: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    needed = int(gigabytes * 1e9)
    free = shutil.disk_usage(folder).free
    problem = f"{purpose} needs at least {gigabytes:.1f} GB in {folder}"
    if free < needed:
        raise OutsideError(f"{problem}, which has {free / 1e9:.1f} GB free", fix)
    # Free space does not reflect quotas, so try to reserve the space. Unlike posix_fallocate, the fallocate program
    # never falls back to writing the data.
    if shutil.which("fallocate"):
        with tempfile.NamedTemporaryFile(dir=folder, prefix=".room-") as file:
            command = ["fallocate", f"--length={needed}", file.name]
            env = os.environ | {"LC_ALL": "C"}
            if b"quota" in subprocess.run(command, env=env, capture_output=True).stderr:
                raise OutsideError(f"{problem}, which is more than your quota allows", fix)


def remove_tree(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        # A package can bring folders that even their owner may not write to.
        subprocess.run(["chmod", "-R", "u+rwX", folder], capture_output=True)
        shutil.rmtree(folder, ignore_errors=True)


def _default_folder() -> Path:
    """Choose /tmp or /var/tmp. Prefer the one with this user's cached downloads, then the one with more free space."""
    writable = [path for path in _DEFAULT_FOLDERS if os.access(path, os.W_OK)]
    usable = [path for path in writable if not os.statvfs(path).f_flag & os.ST_NOEXEC]
    if not usable:
        raise InputError("both /tmp and /var/tmp are read-only or mounted with noexec", _FIX)
    return max(usable, key=lambda path: (os.access(path / _root_name() / "kept", os.W_OK), free_gb(path)))


def free_gb(folder: Path) -> int:
    return shutil.disk_usage(folder).free // 10**9


def _root_name() -> str:
    return f"envbuild-{os.getuid()}"


def _work_prefix() -> str:
    # On a shared file system, another node's locks may not be seen from here.
    return f"work-{socket.gethostname()}@"


def _lock(file: IO[str]) -> None:
    # Lustre can be mounted without locks.
    with contextlib.suppress(OSError):
        fcntl.flock(file, fcntl.LOCK_EX)


def _is_in_use(folder: Path) -> bool:
    try:
        with (folder / "in-use").open("r+") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return False
