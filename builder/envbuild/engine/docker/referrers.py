"""Attaches a document to an image in a registry, as an OCI referrer that `oras discover` and scanners find."""

import hashlib
import json
import re
import tempfile
from pathlib import Path
from typing import Any

import docker.auth
import requests
from oras.auth import get_auth_backend
from oras.provider import Registry

from envbuild.core.errors import OutsideError
from envbuild.engine.docker.client import translated
from envbuild.engine.protocols import Attachment
from envbuild.machine.network import Session
from envbuild.machine.settings import Settings

_OCI_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
_OCI_INDEX = "application/vnd.oci.image.index.v1+json"
_DOCKER = "application/vnd.docker.distribution.manifest"
_ANY_MANIFEST = f"{_OCI_MANIFEST}, {_OCI_INDEX}, {_DOCKER}.v2+json, {_DOCKER}.list.v2+json"
_LOOPBACK = re.compile(r"(localhost|127(\.\d+){3})(:\d+)?")


def attach(pinned: str, attachment: Attachment, insecure_hosts: set[str], settings: Settings) -> None:
    """Attach the document to the image REPOSITORY@DIGEST. Attaching it again changes nothing."""
    name, _, image_digest = pinned.partition("@")
    host, path = docker.auth.resolve_repository_name(name)
    try:
        repository = _Repository(
            host, path, host in insecure_hosts or bool(_LOOPBACK.fullmatch(host)), settings
        )
        image = repository.get_document(image_digest)
        image.raise_for_status()
        layer = repository.put_blob(attachment.content, attachment.media_type)
        manifest = {
            "schemaVersion": 2,
            "mediaType": _OCI_MANIFEST,
            "artifactType": attachment.media_type,
            "config": repository.put_blob(b"{}", "application/vnd.oci.empty.v1+json"),
            "layers": [layer | {"annotations": {"org.opencontainers.image.title": attachment.file_name}}],
            "subject": _descriptor(image.content, image.headers["Content-Type"]),
        }
        referrer = _descriptor(_encoded(manifest), _OCI_MANIFEST) | {"artifactType": attachment.media_type}
        if "OCI-Subject" not in repository.put_document(referrer["digest"], manifest).headers:
            _list_under_tag(repository, image_digest.replace(":", "-"), referrer)
    except (OSError, ValueError, KeyError) as error:
        fix = (
            "Check that this machine reaches the registry, that it accepts OCI artifacts, and `docker login`."
        )
        raise OutsideError(f"cannot attach {attachment.file_name} to {pinned}: {error}", fix) from error


class _Repository(Registry):  # type: ignore[misc]
    """The ORAS client for one repository, with Docker's logins and with this machine's proxy and certificates."""

    def __init__(self, host: str, path: str, is_insecure: bool, settings: Settings) -> None:
        address = "registry-1.docker.io" if host == docker.auth.INDEX_NAME else host
        super().__init__(address, insecure=is_insecure)
        self._container = self.get_container(f"{address}/{path}")
        self.session = Session(settings)
        # Without this, requests would replace the registry's token with a login from ~/.netrc.
        self.session.auth = lambda request: request
        challenge = self.session.get(f"{self.prefix}://{address}/v2/").headers.get("WWW-Authenticate", "")
        backend = "basic" if challenge.lower().startswith("basic") else "token"
        self.auth = get_auth_backend(backend, self.session, is_insecure)
        with translated(f"reading the login for {host}"):
            login = docker.auth.load_config().resolve_authconfig(host) or {}
        login = {key.lower(): text for key, text in login.items()}
        if login.get("username") or backend == "basic":
            self.auth.set_basic_auth(login.get("username", ""), login.get("password", ""))

    def do_request(self, *arguments: Any, **options: Any) -> requests.Response:
        # ORAS would keep a token that only allows reading, and would retry a refused login for two minutes.
        self.auth.token = None
        response: requests.Response = Registry.do_request.__wrapped__(self, *arguments, **options)
        return response

    def put_blob(self, content: bytes, media_type: str) -> dict[str, Any]:
        descriptor = _descriptor(content, media_type)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "blob").write_bytes(content)
            self.upload_blob(str(Path(folder, "blob")), self._container, descriptor).raise_for_status()
        return descriptor

    def get_document(self, reference: str) -> requests.Response:
        return self.do_request(self._manifest_url(reference), headers={"Accept": _ANY_MANIFEST})

    def put_document(self, reference: str, document: dict[str, Any]) -> requests.Response:
        headers = {"Content-Type": document["mediaType"]}
        response = self.do_request(self._manifest_url(reference), "PUT", _encoded(document), headers)
        response.raise_for_status()
        return response

    def _manifest_url(self, reference: str) -> str:
        return f"{self.prefix}://{self._container.manifest_url(reference)}"


def _list_under_tag(repository: _Repository, tag: str, referrer: dict[str, Any]) -> None:
    """Add the referrer to the index that clients read where a registry has no referrers API."""
    response = repository.get_document(tag)
    index: dict[str, Any] = {"schemaVersion": 2, "mediaType": _OCI_INDEX, "manifests": []}
    if response.status_code != requests.codes.not_found:
        response.raise_for_status()
        index["manifests"] = response.json()["manifests"]
    if all(listed["digest"] != referrer["digest"] for listed in index["manifests"]):
        index["manifests"].append(referrer)
        repository.put_document(tag, index)


def _descriptor(content: bytes, media_type: str) -> dict[str, Any]:
    return {
        "mediaType": media_type,
        "digest": f"sha256:{hashlib.sha256(content).hexdigest()}",
        "size": len(content),
    }


def _encoded(document: dict[str, Any]) -> bytes:
    return json.dumps(document).encode()
