"""Tests attaching a document to an image in a real registry. This needs no engine."""

import base64
import contextlib
import http.server
import json
import subprocess
import threading
from urllib.parse import parse_qs, urlsplit

import pytest
import requests

from envbuild.core.errors import OutsideError
from envbuild.engine.docker.referrers import attach
from envbuild.engine.protocols import Attachment
from envbuild.machine.settings import Settings
from rig.downloads import conda_programs
from rig.registry import LOGIN, local_registry, publish_system

SBOM = Attachment("sbom.cdx.json", "application/vnd.cyclonedx+json", b'{"bomFormat": "CycloneDX"}')
ENCODED_LOGIN = base64.b64encode(LOGIN.encode()).decode()


@pytest.fixture
def published(write):
    """Yield a registry's address, and the digest of an image in its repository `lab`."""
    with local_registry() as address:
        publish_system(write("layer.tar", bytes(1024)), f"{address}/lab:1", [])
        yield address, manifest(address, "1").headers["Docker-Content-Digest"]


def manifest(address, reference):
    accepted = "application/vnd.oci.image.manifest.v1+json, application/vnd.oci.image.index.v1+json"
    return requests.get(f"http://{address}/v2/lab/manifests/{reference}", headers={"Accept": accepted})


@contextlib.contextmanager
def with_tokens(address):
    """Put a gateway before a registry that asks for a token of each scope, as hosted registries do."""

    class Gateway(http.server.BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            scope = "pull" if self.command in ("GET", "HEAD") else "pull,push"
            login = self.headers.get("Authorization", "")
            if self.path.startswith("/token"):
                token = json.dumps({"token": parse_qs(urlsplit(self.path).query)["scope"][0]}).encode()
                return (
                    self.reply(200, {}, token)
                    if login == f"Basic {ENCODED_LOGIN}"
                    else self.reply(401, {}, b"")
                )
            if not login.startswith(f"Bearer {scope}"):
                challenge = f'Bearer realm="http://{self.headers["Host"]}/token",scope="{scope}"'
                return self.reply(401, {"WWW-Authenticate": challenge}, b"")
            answer = requests.request(
                self.command, f"http://{address}{self.path}", data=body, headers=self.headers
            )
            return self.reply(answer.status_code, answer.headers, answer.content)

        def reply(self, status, headers, body):
            self.send_response_only(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_HEAD = do_POST = do_PUT = answer

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Gateway) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_attaching_uses_tokens_keeps_other_referrers_and_can_be_repeated(published, write, monkeypatch):
    address, digest = published
    monkeypatch.setenv("DOCKER_CONFIG", str(write("docker/config.json", "{}").parent))
    with with_tokens(address) as gateway:
        with pytest.raises(OutsideError, match=r"sbom\.cdx\.json"):
            attach(f"{gateway}/lab@{digest}", SBOM, set(), Settings())
        write("docker/config.json", json.dumps({"auths": {gateway: {"auth": ENCODED_LOGIN}}}))
        for attachment in (Attachment("notes.txt", "text/plain", b"notes"), SBOM, SBOM):
            attach(f"{gateway}/lab@{digest}", attachment, set(), Settings())
    referrers = manifest(address, digest.replace(":", "-")).json()["manifests"]
    assert [referrer["artifactType"] for referrer in referrers] == ["text/plain", SBOM.media_type]
    assert manifest(address, referrers[1]["digest"]).json()["subject"]["digest"] == digest


@pytest.mark.slow
def test_the_oras_command_finds_and_fetches_the_document(published, tmp_path):
    address, digest = published
    attach(f"{address}/lab@{digest}", SBOM, set(), Settings())
    oras = conda_programs(["oras"]) / "oras"
    discover = [oras, "discover", "--plain-http", "--format=json", f"--artifact-type={SBOM.media_type}"]
    listing = json.loads(subprocess.check_output([*discover, f"{address}/lab:1"]))
    # The key was renamed in ORAS 1.3.
    (referrer,) = listing.get("referrers") or listing["manifests"]
    subprocess.run([oras, "pull", "--plain-http", referrer["reference"]], cwd=tmp_path, check=True)
    assert (tmp_path / SBOM.file_name).read_bytes() == SBOM.content
