"""A private Docker engine, which shares no socket, storage or network with any other."""

import json
import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from envbuild.core.errors import OutsideError
from envbuild.engine.docker.client import Client
from rig.bases import system_with_new_docker
from rig.system import RigError, is_root, program, service

_BRIDGE = Path("/sys/class/net/docker0")
# Runs a command in another system's folder ($0), which sees this machine's folders in $1 at the same paths.
# The engine could start no container from a plain chroot.
_ENTER_SYSTEM = """
mount --bind "$0" "$0"
for folder in $1; do mkdir -p "$0$folder" && mount --rbind "$folder" "$0$folder"; done
for file in /etc/resolv.conf /etc/hosts; do touch "$0$file" && mount --bind "$file" "$0$file"; done
mount -t tmpfs tmpfs "$0/run"
cd "$0" && pivot_root . mnt && umount --lazy /mnt
shift
exec "$@"
"""


def running_engine_problem() -> OutsideError | None:
    try:
        Client().api.close()
    except OutsideError as error:
        return error
    return None


def can_start_private_engine() -> bool:
    return is_root() and not _BRIDGE.exists()


@contextmanager
def private_engine(parent: str | Path = "/var/tmp", containerd_store: bool = False) -> Iterator[None]:
    """Start an engine, and point this process's DOCKER_HOST at it. Afterwards, remove it and all its images.

    With `containerd_store` it is Engine 28 or later with the store of Docker Desktop, and buildx is on PATH.
    """
    if not is_root():
        problem = running_engine_problem()
        reason = f"{problem.message}. {problem.fix} " if problem else ""
        raise RigError(f"{reason}Only root can start a private engine in its place.")
    if _BRIDGE.exists():
        raise RigError(
            "This machine has a Docker engine of its own, whose bridge a private one would delete. "
            "Start it (`systemctl start docker`), unset DOCKER_HOST, and run the command again."
        )
    # /tmp may be in memory, and a socket's path must be short.
    root = Path(tempfile.mkdtemp(prefix="envbuild-", dir=parent))
    config = {"features": {"containerd-snapshotter": True}} if containerd_store else {}
    (root / "daemon.json").write_text(json.dumps(config))
    places = {"config-file": "daemon.json", "data-root": "data", "exec-root": "run", "pidfile": "pid"}
    command = [
        *(_new_dockerd() if containerd_store else [program("dockerd", "docker.io")]),
        f"--host=unix://{root}/socket",
        *(f"--{flag}={root / name}" for flag, name in places.items()),
    ]
    command += ["--bridge=none", "--iptables=false", "--ip-forward=false", "--ip-masq=false"]
    # Should a system containerd be running, its other users' namespaces stay untouched.
    # The folder's name is not used, since it may have underscores, which containerd refuses.
    namespace = f"envbuild-{secrets.token_hex(4)}"
    command += [f"--containerd-namespace={namespace}", f"--containerd-plugins-namespace={namespace}-plugins"]
    before = dict(os.environ)
    os.environ.update(DOCKER_HOST=f"unix://{root}/socket", ENVBUILD_BUILD_NETWORK="host")
    if containerd_store:
        plugins = system_with_new_docker() / "usr/libexec/docker/cli-plugins"
        os.environ["PATH"] = f"{plugins}{os.pathsep}{os.environ['PATH']}"
        os.environ["BUILDX_CONFIG"] = str(root / "buildx")
    for name in ("DOCKER_CONTEXT", "DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH"):
        os.environ.pop(name, None)
    try:
        with service(command, root / "log", lambda: running_engine_problem() is None):
            yield
    finally:
        os.environ.clear()
        os.environ.update(before)
        remove_tree(root)


def _new_dockerd() -> list[str]:
    shared = dict.fromkeys(["/proc", "/sys", "/dev", "/tmp", "/var/tmp", tempfile.gettempdir()])
    entering = ["unshare", "--mount", "sh", "-ec", _ENTER_SYSTEM, str(system_with_new_docker())]
    return [*entering, " ".join(shared), "dockerd", "--ip6tables=false"]


def remove_tree(root: Path) -> None:
    mounted = [line.split()[1] for line in Path("/proc/mounts").read_text().splitlines()]
    for point in sorted((point for point in mounted if point.startswith(f"{root}/")), reverse=True):
        subprocess.run(["umount", "--lazy", point], check=False)
    shutil.rmtree(root, ignore_errors=True)


@contextmanager
def any_engine() -> Iterator[bool]:
    """Use the running engine, or else start a private one. Yield whether it is private."""
    if running_engine_problem() and is_root():
        # Where systemd runs, installing the package also starts its engine.
        program("dockerd", "docker.io")
    if running_engine_problem() is None:
        yield False
        return
    with private_engine():
        yield True
