"""Starts Podman's Docker-compatible service for as long as envbuild runs."""

import atexit
import os
import tempfile
import time
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from envbuild.core.errors import OutsideError
from envbuild.engine.docker.client import current_context
from envbuild.engine.processes import tethered
from envbuild.engine.programs import podman_program

_START_TIMEOUT_S = 60


@cache
def start_podman() -> str | None:
    """Start the service and return its socket. Return None without Podman, or if the user has named an engine."""
    program = podman_program()
    if program is None or os.environ.get("DOCKER_HOST") or current_context() != "default":
        return None
    cleanup = ExitStack()
    atexit.register(cleanup.close)
    # A socket's path must be short, which one under TMPDIR need not be.
    runtime_folder = os.environ.get("XDG_RUNTIME_DIR", "")
    parent = runtime_folder if os.access(runtime_folder, os.W_OK) else "/tmp"
    folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="envbuild-", dir=parent))
    socket = Path(folder, "socket")
    log = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    command = [program, "system", "service", "--time=0", f"unix://{socket}"]
    service = cleanup.enter_context(tethered(command, stdout=log, stderr=log))
    deadline = time.monotonic() + _START_TIMEOUT_S
    while not socket.exists():
        if service.poll() is not None or time.monotonic() > deadline:
            log.seek(0)
            raise OutsideError(
                "no Docker engine answers, and Podman's service did not start:",
                "Run `podman info` to see why. If you have no range in /etc/subuid, use Apptainer.",
                tool_output=log.read().decode(errors="replace").strip()[-1000:],
            )
        time.sleep(0.05)
    return str(socket)
