"""Short names for data, and the hashes of files."""

import hashlib
import json
import os
import time
from pathlib import Path

# Some file systems keep whole seconds, so a younger file could change again and look the same.
SETTLED_S = 1.0

_known: dict[tuple[object, ...], str] = {}


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def file_state(descriptor: int) -> list[int]:
    """Of an open file, since NFS may answer a bare `stat` from its cache. Its last change comes first."""
    found = os.fstat(descriptor)
    return [found.st_ctime_ns, found.st_mtime_ns, found.st_size, found.st_ino]


def file_sha256(path: Path) -> str:
    """A file is read once in a run, unless it changes. It is opened each time, which a receipt notes."""
    with path.open("rb") as file:
        state = file_state(file.fileno())
        key, is_settled = (path, *state), state[0] < (time.time() - SETTLED_S) * 1e9
        if key in _known:
            return _known[key]
        total = hashlib.sha256()
        while chunk := file.read(2**20):
            total.update(chunk)
    if is_settled:
        _known[key] = total.hexdigest()
    return total.hexdigest()
