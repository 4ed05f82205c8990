"""Runs a check in a child process, and reports on it even if it aborts, hangs or is killed."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from .outcome import Details

# The frameworks' own estimate for compiling all of their PTX is half an hour.
PTX_TIME_LIMIT_S = 3600


class Check(NamedTuple):
    kind: str
    # The extension, module or script that a profile's check is about. Empty for the framework's checks.
    subject: str = ""

    @property
    def name(self) -> str:
        label = Path(self.subject).name if self.kind == "script" else self.subject
        return f"{self.kind} {label}" if label and self.kind != "scan" else self.kind


def environment(device: str, jit_cache: Path) -> dict[str, str]:
    env = dict(
        os.environ,
        # The GPU may be shared, so take memory as it is needed.
        XLA_PYTHON_CLIENT_PREALLOCATE="false",
        TF_FORCE_GPU_ALLOW_GROWTH="true",
        # TensorFlow explains a fallback to the CPU in the log lines that profiles silence.
        TF_CPP_MIN_LOG_LEVEL="0",
        TF_CPP_VMODULE="dso_loader=1",
        PYTHONUNBUFFERED="1",
        CUDA_CACHE_PATH=str(jit_cache),
        CUDA_CACHE_MAXSIZE=str(2**32),
        ENVBUILD_SMOKE_DEVICE=device,
    )
    if device == "cpu":
        env.update(CUDA_VISIBLE_DEVICES="", JAX_PLATFORMS="cpu", JAX_PLATFORM_NAME="cpu")
    return env


def supervise(framework: str, check: Check, device: str, time_limit: float, jit_cache: Path) -> Details:
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as log:
        result = Path(scratch, "result.json")
        child = subprocess.Popen(
            [sys.executable, str(Path(__file__).parent), "--child", framework, *check, device, str(result)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=environment(device, jit_cache),
            start_new_session=True,
        )
        try:
            ended, compiled_ptx = _wait(child, time_limit, jit_cache)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
        seconds = round(time.monotonic() - started, 2)
        outcome: Details = json.loads(result.read_text()) if result.exists() else {}
        if not ended:
            outcome = {"status": "failed", "summary": f"no result after {seconds:.0f} s", "cause": "timeout"}
        elif outcome.get("status") != "failed" and (child.returncode or not outcome):
            outcome = _crash(child.returncode)
        log.seek(0)
        outcome["log"] = log.read().decode(errors="replace")
    outcome.update(seconds=seconds, compiled_ptx=compiled_ptx)
    return {"name": check.name, "kind": check.kind, **outcome}


def _wait(child: subprocess.Popen[bytes], time_limit: float, jit_cache: Path) -> tuple[bool, bool]:
    """Return whether the child ended, and whether it got more time because the driver's PTX cache was growing."""
    started = time.monotonic()
    size = _size(jit_cache)
    extended = False
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(time_limit)
            return True, extended
        previous_size = size
        size = _size(jit_cache)
        if size == previous_size or time.monotonic() - started > PTX_TIME_LIMIT_S:
            child.send_signal(signal.SIGUSR1)
            time.sleep(0.2)
            return False, False
        if not extended:
            print("  the driver is compiling PTX; this can take half an hour", file=sys.stderr, flush=True)
        extended = True


def _size(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with contextlib.suppress(OSError):
            total += path.stat().st_size
    return total


def _crash(status: int) -> Details:
    if status >= 0:
        return {"status": "failed", "summary": f"the process ended with status {status}", "cause": "crash"}
    cause = "out-of-memory" if -status == signal.SIGKILL else "crash"
    return {"status": "failed", "summary": f"killed by {signal.Signals(-status).name}", "cause": cause}
