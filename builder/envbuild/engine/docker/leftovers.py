"""Finds and removes the images, build cache and containers that envbuild left on a Docker engine."""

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

JOB_LABEL = "envbuild.job"
LAYER_LABEL = "envbuild.layer"
_NOT_A_COPY = re.compile(r"\b(exec|RUN|from local)\b")
_OWN_TAG = re.compile(r"(localhost/|docker\.io/)?envbuild/[^/]+:[0-9a-f]{12}")
_OWN_STEP = re.compile(r"/opt/envbuild/(bootstrap|patches)/|mkdir /toolkit && find /usr/local/cuda-")


class DockerLeftovers:
    def __init__(self, client: Client) -> None:
        self._client = client

    def images(self) -> list[Leftover]:
        """List the images with envbuild's tags, and unfinished builds. Labels alone would match derived images."""
        with translated("listing images"):
            images = self._client.api.images(filters={"label": LAYER_LABEL})
        leftovers = []
        for image in images:
            tags = [tag for tag in image["RepoTags"] or [] if tag != "<none>:<none>"]
            leftovers += [Leftover(tag, image["Size"]) for tag in tags if _OWN_TAG.fullmatch(tag)]
            if not tags and LOCK_LABEL not in image["Labels"]:
                leftovers.append(Leftover(image["Id"], image["Size"]))
        return leftovers

    def build_cache(self) -> list[Leftover]:
        """List BuildKit's records of envbuild's steps, children first."""
        records = {record["ID"]: record for record in _build_cache(self._client)}
        descriptions = {key: record.get("Description", "") for key, record in records.items()}
        own_records = [key for key, text in descriptions.items() if _OWN_STEP.search(text)]
        # A COPY's cache record does not identify its build, so it counts as envbuild's if its parent record does.
        copies = [key for key, text in descriptions.items() if not _NOT_A_COPY.search(text)]
        # The list grows during the loop, so that the children of children are found too.
        for parent in own_records:
            own_records += [
                key for key in copies if parent in _parents(records[key]) and key not in own_records
            ]
        children = {
            parent: [key for key in own_records if parent in _parents(records[key])] for parent in own_records
        }
        return [Leftover(key, records[key]["Size"]) for key in TopologicalSorter(children).static_order()]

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
        mounted = {path for path in paths if any(cache_name(path) in source for source in sources)}
        return mounted | mounted_here(paths)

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
    """Remove containers that an envbuild process on this machine created but did not start before it was killed."""
    for container in client.api.containers(all=True, filters={"label": JOB_LABEL}):
        machine, _, pid = container["Labels"][JOB_LABEL].rpartition(":")
        if machine == socket.gethostname() and pid.isdecimal() and not _is_running(int(pid)):
            with contextlib.suppress(docker.errors.APIError):
                client.api.remove_container(container["Id"], force=True, v=True)


def _is_running(pid: int) -> bool:
    try:
        # On Windows, os.kill would end the process.
        return os.name != "posix" or not os.kill(pid, 0)  # type: ignore[func-returns-value]
    except OSError as error:
        return not isinstance(error, ProcessLookupError)


def _remove(client: Client, image: Leftover) -> bool:
    """Remove an image, and return False if it must stay because a container uses it."""
    with translated(f"removing {image.reference}"):
        try:
            client.api.remove_image(image.reference)
        except docker.errors.APIError as error:
            if error.status_code not in (404, 409):
                raise
            return error.status_code == 404
    return True


def _build_cache(client: Client) -> list[dict[str, Any]]:
    """Return BuildKit's records, or none if the engine is busy. The SDK's `df` would also size every volume."""
    # Later versions of the API have another response format.
    version = min(client.api.api_version, "1.44", key=v)
    url = f"{client.api.base_url}/v{version}/system/df"
    with translated("listing the build cache"):
        response = client.api.get(url, params={"type": "build-cache"})
    return (response.json().get("BuildCache") or []) if response.ok else []


def _parents(record: dict[str, Any]) -> list[str]:
    return record.get("Parents") or record.get(" Parents") or [record.get("Parent", "")]
