"""A private Docker engine, which shares no socket, storage or network with any other."""

import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from envbuild.engine.client import Engine
from envbuild.errors import OutsideError
from rig.system import RigError, is_root, program, service


def running_engine_problem() -> OutsideError | None:
    try:
        Engine().api.close()
    except OutsideError as error:
        return error
    return None


@contextmanager
def private_engine(parent: str | Path = "/var/tmp") -> Iterator[None]:
    """Points this process's DOCKER_HOST at it. Afterwards the engine is gone, with all of its images."""
    if not is_root():
        problem = running_engine_problem()
        said = f"{problem.message}. {problem.fix} " if problem else ""
        raise RigError(f"{said}Only root can start a private engine in its place.")
    dockerd = program("dockerd", "docker.io")
    if Path("/sys/class/net/docker0").exists():
        raise RigError(
            "This machine has a Docker engine of its own, whose bridge a private one would delete. "
            "Start it (`systemctl start docker`), unset DOCKER_HOST, and run the command again."
        )
    # /tmp may be in memory, and a socket's path must be short.
    root = Path(tempfile.mkdtemp(prefix="envbuild-", dir=parent))
    (root / "daemon.json").write_text("{}")
    places = {"config-file": "daemon.json", "data-root": "data", "exec-root": "run", "pidfile": "pid"}
    command = [
        dockerd,
        f"--host=unix://{root}/socket",
        *(f"--{flag}={root / name}" for flag, name in places.items()),
    ]
    command += ["--bridge=none", "--iptables=false", "--ip-forward=false", "--ip-masq=false"]
    # Should a system containerd be running, its other users' namespaces stay untouched.
    # Not the folder's name, whose underscores containerd may refuse.
    namespace = f"envbuild-{secrets.token_hex(4)}"
    command += [f"--containerd-namespace={namespace}", f"--containerd-plugins-namespace={namespace}-plugins"]
    before = dict(os.environ)
    os.environ.update(DOCKER_HOST=f"unix://{root}/socket", ENVBUILD_BUILD_NETWORK="host")
    for name in ("DOCKER_CONTEXT", "DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH"):
        os.environ.pop(name, None)
    try:
        with service(command, root / "log", lambda: running_engine_problem() is None):
            yield
    finally:
        os.environ.clear()
        os.environ.update(before)
        remove_tree(root)


def remove_tree(root: Path) -> None:
    mounted = [line.split()[1] for line in Path("/proc/mounts").read_text().splitlines()]
    for point in sorted((point for point in mounted if point.startswith(f"{root}/")), reverse=True):
        subprocess.run(["umount", "--lazy", point], check=False)
    shutil.rmtree(root, ignore_errors=True)


@contextmanager
def any_engine() -> Iterator[bool]:
    """The running engine, or else a private one. Yields whether it is private."""
    if running_engine_problem() and is_root():
        # Where systemd runs, installing the package also starts its engine.
        program("dockerd", "docker.io")
    if running_engine_problem() is None:
        yield False
        return
    with private_engine():
        yield True
