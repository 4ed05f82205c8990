"""A real image registry on loopback."""

import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rig.system import program, service


@contextmanager
def local_registry() -> Iterator[str]:
    """Yields its host and port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def is_listening() -> bool:
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "config.yaml")
        storage = f"{{filesystem: {{rootdirectory: {scratch}/data}}}}"
        config.write_text(f"version: 0.1\nstorage: {storage}\nhttp: {{addr: '127.0.0.1:{port}'}}\n")
        with service(
            [program("docker-registry", "docker-registry"), "serve", str(config)],
            Path(scratch, "log"),
            is_listening,
        ):
            yield f"127.0.0.1:{port}"
