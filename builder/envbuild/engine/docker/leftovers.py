"""What envbuild has left on an engine."""

import contextlib
import os
import re
import socket
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import docker

from envbuild.core.versions import v
from envbuild.engine.docker.client import Client, translated
from envbuild.engine.in_use import cache_name, mounted_here
from envbuild.engine.protocols import LOCK_LABEL, Leftover

JOB_LABEL, LAYER_LABEL = "envbuild.job", "envbuild.layer"
_OWN_STEP = re.compile(r"/opt/envbuild/(bootstrap|patches)/|mkdir /toolkit && find /usr/local/cuda-")


class DockerLeftovers:
    def __init__(self, client: Client) -> None:
        self._client = client

    def images(self) -> list[Leftover]:
        return _own_images(self._client)

    def build_cache(self) -> list[Leftover]:
        return _own_build_cache(self._client)

    def in_use(self, paths: list[Path]) -> set[Path]:
        with translated("listing containers"):
            containers = self._client.api.containers(all=True)
        # Docker Desktop puts a prefix before a mount's source.
        sources = [
            f"{mount.get('Source')}/"
            for container in containers
            if container["State"] not in ("exited", "dead")
            for mount in container.get("Mounts") or []
        ]
        return mounted_here(paths) | {
            path for path in paths if any(cache_name(path) in source for source in sources)
        }

    def remove(self, images: list[Leftover], build_cache: list[Leftover]) -> list[Leftover]:
        with translated("removing containers"):
            remove_orphans(self._client)
        in_use = [image for image in images if not _remove(self._client, image)]
        with translated("pruning the build cache"):
            for record in build_cache:
                self._client.api.prune_builds(filters={"id": record.reference}, all=True)  # type: ignore[arg-type]
        return in_use


def job_labels() -> dict[str, str]:
    return {JOB_LABEL: f"{socket.gethostname()}:{os.getpid()}"}


def remove_orphans(client: Client) -> None:
    """The containers of an envbuild on this machine that was killed before it could start them."""
    for container in client.api.containers(all=True, filters={"label": JOB_LABEL}):
        machine, _, pid = container["Labels"][JOB_LABEL].rpartition(":")
        if machine == socket.gethostname() and pid.isdecimal() and not _is_running(int(pid)):
            with contextlib.suppress(docker.errors.APIError):
                client.api.remove_container(container["Id"], force=True, v=True)


def _is_running(pid: int) -> bool:
    try:
        # On Windows that call would end the process.
        return os.name != "posix" or not os.kill(pid, 0)  # type: ignore[func-returns-value]
    except OSError as error:
        return not isinstance(error, ProcessLookupError)


def _own_images(client: Client) -> list[Leftover]:
    """Those with envbuild's tags, and those of unfinished builds. Labels would also match derived images."""
    found = []
    with translated("listing images"):
        for image in client.api.images(filters={"label": LAYER_LABEL}):
            tags = [tag for tag in image["RepoTags"] or [] if tag != "<none>:<none>"]
            names = [
                tag
                for tag in tags
                if re.fullmatch(r"(localhost/|docker\.io/)?envbuild/[^/]+:[0-9a-f]{12}", tag)
            ]
            names += [image["Id"]] if not tags and LOCK_LABEL not in image["Labels"] else []
            found += [Leftover(name, image["Size"]) for name in names]
    return found


def _remove(client: Client, image: Leftover) -> bool:
    """False for an image that a container uses."""
    with translated(f"removing {image.reference}"):
        try:
            client.api.remove_image(image.reference)
        except docker.errors.APIError as error:
            if error.status_code not in (404, 409):
                raise
            return error.status_code == 404
    return True


def _own_build_cache(client: Client) -> list[Leftover]:
    """BuildKit's records of envbuild's steps, children first."""
    records = _build_cache(client)
    found = [each for each in records if _OWN_STEP.search(each.get("Description", ""))]
    # A COPY's record does not say whose it is, so it counts as ours if it follows one of our steps.
    copies = [
        each for each in records if not re.search(r"\b(exec|RUN|from local)\b", each.get("Description", ""))
    ]
    # The list grows while it is read, by the children of what it holds.
    for parent in found:
        found += [each for each in copies if parent["ID"] in _parents(each) and each not in found]
    children = {each["ID"]: [one["ID"] for one in found if each["ID"] in _parents(one)] for each in found}
    sizes = {each["ID"]: each["Size"] for each in found}
    return [Leftover(name, sizes[name]) for name in TopologicalSorter(children).static_order()]


def _build_cache(client: Client) -> list[dict[str, Any]]:
    """Nothing, where the engine is busy or has no BuildKit. The SDK's `df` would size every volume as well."""
    # Later versions of the API answer in another shape.
    version = min(client.api.api_version, "1.44", key=v)
    with translated("listing the build cache"):
        answer = client.api.get(f"{client.api.base_url}/v{version}/system/df", params={"type": "build-cache"})
    return (answer.json().get("BuildCache") or []) if answer.ok else []


def _parents(record: dict[str, Any]) -> list[str]:
    return record.get("Parents") or record.get(" Parents") or [record.get("Parent", "")]
