"""A real image registry on loopback."""

import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rig.system import free_port, program, service

LOGIN = "tester:test-password"
_HTPASSWD = "tester:$2y$04$sC/97jTp2ZFZoezXFbX.EubsZMpFRVS0IkN32Az50Ajib4SAeWbpu"


@contextmanager
def local_registry(needs_login: bool = False) -> Iterator[str]:
    """Yields its host and port."""
    port = free_port()

    def is_listening() -> bool:
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "config.yaml")
        storage = f"{{filesystem: {{rootdirectory: {scratch}/data}}}}"
        Path(scratch, "users").write_text(_HTPASSWD)
        auth = f"auth: {{htpasswd: {{realm: test, path: {scratch}/users}}}}" if needs_login else ""
        config.write_text(f"version: 0.1\nstorage: {storage}\nhttp: {{addr: '127.0.0.1:{port}'}}\n{auth}")
        with service(
            [program("docker-registry", "docker-registry"), "serve", str(config)],
            Path(scratch, "log"),
            is_listening,
        ):
            yield f"127.0.0.1:{port}"
