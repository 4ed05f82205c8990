"""Starts Podman's Docker-compatible service for as long as envbuild runs."""

import atexit
import os
import tempfile
import time
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from docker.context.config import get_current_context_name

from envbuild.core.errors import OutsideError
from envbuild.engine.processes import tethered
from envbuild.engine.programs import podman_program

_PATIENCE_S = 60


@cache
def own_podman() -> str | None:
    """The socket's path. None without Podman, or where the user has named an engine."""
    program = podman_program()
    context = os.environ.get("DOCKER_CONTEXT") or get_current_context_name()
    if program is None or os.environ.get("DOCKER_HOST") or context != "default":
        return None
    running = ExitStack()
    atexit.register(running.close)
    # A socket's path must be short, which one under TMPDIR need not be.
    parent = next(at for at in (os.environ.get("XDG_RUNTIME_DIR"), "/tmp") if at and os.access(at, os.W_OK))
    socket = Path(
        running.enter_context(tempfile.TemporaryDirectory(prefix="envbuild-", dir=parent)), "socket"
    )
    log = running.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    command = [program, "system", "service", "--time=0", f"unix://{socket}"]
    service = running.enter_context(tethered(command, stdout=log, stderr=log))
    deadline = time.monotonic() + _PATIENCE_S
    while not socket.exists():
        if service.poll() is not None or time.monotonic() > deadline:
            log.seek(0)
            raise OutsideError(
                "no Docker engine answers, and Podman's service did not start:",
                "`podman info` shows what it lacks. Without a range in /etc/subuid, use Apptainer.",
                tool_output=log.read().decode(errors="replace").strip()[-1000:],
            )
        time.sleep(0.05)
    return str(socket)
