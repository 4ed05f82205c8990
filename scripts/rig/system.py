"""Installs the programs that the rig needs, and starts its services."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rig.kept import locked


class RigError(Exception):
    """A program or permission that the rig needs is missing, or a command failed."""


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def install(package: str, is_there: Callable[[], object]) -> None:
    """Install a Debian package if it is missing and this process is root."""
    # apt refuses to run twice at once, and a package's files appear before it is ready for use.
    with locked("apt"):
        if not is_there():
            _apt_install(package)


def _apt_install(package: str) -> None:
    if not is_root() or not shutil.which("apt-get"):
        return
    print(f"Installing {package}, which is missing.", flush=True)
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    run_or_fail([*apt, "update"], "apt-get update")
    run_or_fail([*apt, "install", "--yes", "--no-install-recommends", package], f"Installing {package}")


def run_or_fail(command: list[str], action: str) -> None:
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if result.returncode:
        raise RigError(f"{action} failed:\n{result.stderr}")


def _search_path() -> str:
    return os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/sbin"])


def program(name: str, package: str) -> str:
    """Return a program's path, and install its package first if it is missing."""
    install(package, lambda: shutil.which(name, path=_search_path()))
    if path := shutil.which(name, path=_search_path()):
        return path
    raise RigError(f"{name} is missing. Install it (on Debian and Ubuntu: apt-get install {package}).")


@contextmanager
def service(command: list[str], log: Path, is_ready: Callable[[], bool]) -> Iterator[None]:
    env = os.environ | {"PATH": _search_path()}
    with log.open("wb") as output:
        # The service gets its own session, so that Ctrl-C leaves it up for the clean-up.
        process = subprocess.Popen(command, stdout=output, stderr=output, env=env, start_new_session=True)
    try:
        deadline = time.monotonic() + 90
        while not is_ready():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RigError(f"{command[0]} did not start:\n{log.read_text(errors='replace')[-2000:]}")
            time.sleep(0.2)
        yield
    finally:
        process.terminate()
        try:
            process.wait(60)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
