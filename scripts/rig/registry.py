"""A real image registry on loopback."""

import gzip
import hashlib
import json
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import requests

from rig.system import free_port, program, service

LOGIN = "tester:test-password"
_OCI = "application/vnd.oci.image"
_HTPASSWD = "tester:$2y$04$sC/97jTp2ZFZoezXFbX.EubsZMpFRVS0IkN32Az50Ajib4SAeWbpu"


@contextmanager
def local_registry(needs_login: bool = False) -> Iterator[str]:
    """Start a registry, and yield its host and port."""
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
        command = [program("docker-registry", "docker-registry"), "serve", str(config)]
        with service(command, Path(scratch, "log"), is_listening):
            yield f"127.0.0.1:{port}"


def publish_system(archive: Path, reference: str, env: list[str]) -> None:
    """Upload a tar of a root file system as an image with one layer. This needs no engine."""
    host, _, name = reference.partition("/")
    repository, _, tag = name.partition(":")
    root = f"http://{host}/v2/{repository}"

    def uploaded(data: bytes, kind: str) -> dict[str, object]:
        place = requests.post(f"{root}/blobs/uploads/", timeout=60).headers["Location"]
        requests.put(place, data, params={"digest": _digest(data)}, timeout=600).raise_for_status()
        return {"mediaType": f"{_OCI}.{kind}", "digest": _digest(data), "size": len(data)}

    layer = archive.read_bytes()
    config = {"os": "linux", "architecture": "amd64", "config": {"Env": env}}
    files = {"rootfs": {"type": "layers", "diff_ids": [_digest(layer)]}}
    manifest = {
        "schemaVersion": 2,
        "mediaType": f"{_OCI}.manifest.v1+json",
        "config": uploaded(json.dumps(config | files).encode(), "config.v1+json"),
        "layers": [uploaded(gzip.compress(layer, 1), "layer.v1.tar+gzip")],
    }
    headers = {"Content-Type": f"{_OCI}.manifest.v1+json"}
    response = requests.put(f"{root}/manifests/{tag}", json.dumps(manifest), headers=headers, timeout=60)
    response.raise_for_status()


def _digest(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"
