"""Runs a build command, and records which files under /src it opened and which folders it listed.

record_reads.py RECORD COMMAND...

`envbuild run` builds again when one of those changes. What a command reads cannot be told from its text, so
the kernel is asked, through inotify. The record is `null` if that failed, and every file then counts as read.
"""

from __future__ import annotations

import ctypes
import json
import os
import select
import struct
import subprocess
import sys
from pathlib import Path

SOURCE = Path("/src")
# From <sys/inotify.h>.
_OPENED = 0x20
_OVERFLOWED = 0x4000
_IS_FOLDER = 0x40000000
_EVENT = struct.Struct("iIII")


class Watcher:
    """A record of the files and folders that are opened under a root, by their relative paths."""

    def __init__(self, root: Path) -> None:
        self.files: set[str] = set()
        self.folders: set[str] = set()
        libc = ctypes.CDLL(None)
        # List the folders first, or the watches would record this listing.
        folders = [folder for folder, _, _ in os.walk(root)]
        self._descriptor = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        self._watched = {}
        for folder in folders:
            watch = libc.inotify_add_watch(self._descriptor, os.fsencode(folder), _OPENED)
            self._watched[watch] = Path(folder).relative_to(root)
        self._is_complete = self._descriptor >= 0 and -1 not in self._watched

    def follow(self, process: subprocess.Popen[bytes]) -> None:
        """Read events until the process ends, since the kernel's queue is short."""
        while self._is_complete and process.poll() is None:
            if select.select([self._descriptor], [], [], 0.05)[0]:
                self.drain()
        process.wait()

    def drain(self) -> None:
        while self._is_complete:
            try:
                self._note(os.read(self._descriptor, 2**16))
            except BlockingIOError:
                return

    def save(self, record: Path) -> None:
        self.drain()
        reads = {"files": sorted(self.files), "folders": sorted(self.folders)}
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(reads if self._is_complete else None))

    def _note(self, events: bytes) -> None:
        offset = 0
        while offset < len(events):
            watch, mask, _, length = _EVENT.unpack_from(events, offset)
            offset += _EVENT.size + length
            name = os.fsdecode(events[offset - length : offset].rstrip(b"\0"))
            if mask & _OVERFLOWED:
                self._is_complete = False
            elif mask & _OPENED:
                (self.folders if mask & _IS_FOLDER else self.files).add(str(self._watched[watch] / name))


def main(record: str, *command: str) -> None:
    watcher = Watcher(SOURCE)
    with subprocess.Popen(command) as process:
        watcher.follow(process)
    watcher.save(Path(record))
    # A signal is reported as a shell would report it.
    sys.exit(process.returncode if process.returncode >= 0 else 128 - process.returncode)


if __name__ == "__main__":
    main(*sys.argv[1:])
