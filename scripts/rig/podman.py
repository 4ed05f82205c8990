"""Podman's Docker-compatible socket, with storage of its own."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rig.engine import remove_tree
from rig.system import program, service

# Podman's default limits can be higher than the machine allows.
_CONFIGURATION = """
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
[engine]
cgroup_manager = "cgroupfs"
runtime = "runc"
events_logger = "file"
"""


@contextmanager
def local_podman() -> Iterator[str]:
    """Start the service, and yield the value for DOCKER_HOST."""
    podman = program("podman", "podman")
    root = Path(tempfile.mkdtemp(prefix="envbuild-", dir="/var/tmp"))
    (root / "containers.conf").write_text(_CONFIGURATION)
    places = [f"--root={root}/data", f"--runroot={root}/run", f"--tmpdir={root}/tmp"]
    command = ["env", f"CONTAINERS_CONF={root}/containers.conf", podman, *places]
    command += ["system", "service", "--time=0", f"unix://{root}/socket"]
    try:
        with service(command, root / "log", (root / "socket").exists):
            yield f"unix://{root}/socket"
    finally:
        remove_tree(root)
