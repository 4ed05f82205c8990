"""The channel from the command's processes to the supervisor: a file with one JSON object on each line."""

from __future__ import annotations

import json
import os
from typing import NamedTuple

# Holds the `Settings`, as JSON.
VARIABLE = "ENVBUILD_REHEARSAL"

# Taken before `writes` replaces it.
_open = os.open


class Settings(NamedTuple):
    # A writable folder for the rehearsal's own files.
    folder: str
    steps: int
    timeout: float
    # Whether CUDA is sent to the CPU.
    redirects: bool
    # Whether epochs and evaluations are cut short.
    cuts: bool
    is_offline: bool
    # Whether all random numbers start from one seed.
    is_seeded: bool = False

    @property
    def events_file(self) -> str:
        return f"{self.folder}/events"


def load_settings() -> Settings:
    return Settings(**json.loads(os.environ[VARIABLE]))


def emit(kind: str, **facts: object) -> None:
    """Append an event in one write, so that the lines of several processes do not mix."""
    line = json.dumps({"kind": kind, "pid": os.getpid(), **facts}) + "\n"
    descriptor = _open(SETTINGS.events_file, os.O_WRONLY | os.O_APPEND)
    try:
        os.write(descriptor, line.encode())
    finally:
        os.close(descriptor)


# Read once, since the user's code may change its environment. The host imports this module without the variable.
SETTINGS = load_settings() if VARIABLE in os.environ else Settings("", 0, 0, False, False, False)
