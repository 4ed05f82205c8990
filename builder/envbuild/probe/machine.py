"""Detects a GPU and emulation, without the framework's help."""

from __future__ import annotations

import contextlib
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

_COUNT_GPUS = """
import ctypes, sys
driver, count = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()
sys.exit(driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)) or not count.value)
"""


def has_gpu() -> bool:
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return False
    # A GPU whose driver is broken is still present, and must not pass as a machine without one.
    if any(Path("/dev").glob("nvidia[0-9]*")):
        return True
    command = [sys.executable, "-c", _COUNT_GPUS]
    try:
        return subprocess.run(command, capture_output=True, timeout=60).returncode == 0
    except subprocess.TimeoutExpired:
        return True


def is_emulated() -> bool:
    """Return whether this is an x86-64 process on an Apple or other Arm processor."""
    with contextlib.suppress(OSError):
        processor = Path("/proc/cpuinfo").read_text()
        return platform.machine() == "x86_64" and bool(re.search("VirtualApple|CPU implementer", processor))
    return False
