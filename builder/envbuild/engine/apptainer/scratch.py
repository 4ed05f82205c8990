"""One user's folder on the node's own disk, where the many small files of a build are."""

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

_USUAL_FOLDERS = (Path("/tmp"), Path("/var/tmp"))
_FIX = "Name a folder on this node's own disk with --scratch-dir or ENVBUILD_SCRATCH_DIR."


class Scratch:
    def __init__(self, given: Path | None) -> None:
        self._given = given
        self._cleanup = contextlib.ExitStack()
        weakref.finalize(self, self._cleanup.close)

    @cached_property
    def root(self) -> Path:
        parent = self._given or _usual_folder()
        root = parent / _own_name()
        try:
            parent.mkdir(parents=True, exist_ok=True)
            root.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot work in {parent}: {error.strerror}", _FIX) from error
        status = root.lstat()
        if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o022:
            raise OutsideError(f"{root} is not a folder that only you can write to", _FIX)
        if os.statvfs(root).f_flag & os.ST_NOEXEC:
            raise InputError(f"no program can run from {parent}, which is mounted with noexec", _FIX)
        return root

    @cached_property
    def work(self) -> Path:
        """This process's own folder. It goes when the process ends, or else when the next one starts."""
        with self.turn():
            for folder in self.abandoned():
                remove_tree(folder)
            work = Path(tempfile.mkdtemp(prefix=_work_prefix(), dir=self.root))
            _lock(self._cleanup.enter_context((work / "in-use").open("w")))
        self._cleanup.callback(remove_tree, work)
        return work

    @cached_property
    def kept(self) -> Path:
        """Downloads, bases and compiled wheels, which later builds use again."""
        kept = self.root / "kept"
        # Sites delete old files from scratch one by one. This is the oldest, so while it is there, all are.
        oldest = kept / "oldest"
        with self.turn():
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
        """For a process that is about to become another program."""
        self._cleanup.close()
        vars(self).pop("work", None)

    def abandoned(self) -> list[Path]:
        return [folder for folder in self.root.glob(f"{_work_prefix()}*") if not _is_in_use(folder)]

    def is_busy(self) -> bool:
        return bool(set(self.root.glob("work-*")) - set(self.abandoned()))

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        with (self.root / "turn").open("w") as file:
            _lock(file)
            yield


def require_room(folder: Path, gigabytes: float, purpose: str, fix: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    needed, free = int(gigabytes * 1e9), shutil.disk_usage(folder).free
    problem = f"{purpose} needs at least {gigabytes:.1f} GB in {folder}"
    if free < needed:
        raise OutsideError(f"{problem}, which has {free / 1e9:.1f} GB free", fix)
    # A quota does not show in the free space. Unlike posix_fallocate, this program never resorts to writing.
    if shutil.which("fallocate"):
        with tempfile.NamedTemporaryFile(dir=folder, prefix=".room-") as file:
            command, env = ["fallocate", f"--length={needed}", file.name], os.environ | {"LC_ALL": "C"}
            if b"quota" in subprocess.run(command, env=env, capture_output=True, check=False).stderr:
                raise OutsideError(f"{problem}, which is more than your quota allows", fix)


def remove_tree(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        # A package can bring folders that even their owner may not write to.
        subprocess.run(["chmod", "-R", "u+rwX", folder], capture_output=True, check=False)
        shutil.rmtree(folder, ignore_errors=True)


def _usual_folder() -> Path:
    """/tmp may be small, or in memory. The one that holds this user's downloads stays the choice."""
    usable = [
        at for at in _USUAL_FOLDERS if os.access(at, os.W_OK) and not os.statvfs(at).f_flag & os.ST_NOEXEC
    ]
    if not usable:
        raise InputError("neither /tmp nor /var/tmp can hold programs", _FIX)
    return max(usable, key=lambda at: (os.access(at / _own_name() / "kept", os.W_OK), _free_gb(at)))


def _free_gb(folder: Path) -> int:
    return shutil.disk_usage(folder).free // 10**9


def _own_name() -> str:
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
