"""Parses CUDA_VISIBLE_DEVICES, which limits the GPUs that envbuild may use on a shared machine."""

import os
import re
from itertools import takewhile

VISIBLE_DEVICES = "CUDA_VISIBLE_DEVICES"


def visible_gpus() -> list[str] | None:
    """Return the indices and UUIDs that the variable names, or None if it is not set."""
    value = os.environ.get(VISIBLE_DEVICES)
    if value is None:
        return None
    # As in CUDA, the list ends at the first entry that names no GPU, such as -1.
    entries = map(str.strip, value.split(","))
    return list(takewhile(re.compile(r"\d+|(GPU|MIG)-[\w/-]+").fullmatch, entries))
