"""The engine's images, and moving them to and from registries with Docker's own logins."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docker

from envbuild.core.errors import OutsideError
from envbuild.core.platforms import Platform
from envbuild.core.progress import Progress
from envbuild.engine.docker.client import Client, error_in, translated
from envbuild.engine.protocols import Image, NoSuchImageError


class DockerImages:
    keeps_files = False

    def __init__(self, client: Client) -> None:
        self._api = client.api

    def find(self, reference: str) -> Image | None:
        with translated(f"looking for {reference}"):
            try:
                return _described(self._api.inspect_image(reference))  # type: ignore[no-untyped-call]
            except docker.errors.NotFound:
                return None

    def ensure(self, reference: str, platform: Platform, progress: Progress) -> Image:
        found = self.find(reference)
        if found is None or found.architecture != platform.architecture:
            self._pull(reference, platform, progress)
            found = self.find(reference)
        if found is None:
            raise _registry_failure("pull", reference, "the engine reported no error, and has no such image")
        return found

    def keep(self, tag: str, progress: Progress) -> Path | None:
        return None

    def pull_as(self, remote: str, tag: str, platform: Platform, progress: Progress) -> None:
        self._pull(remote, platform, progress)
        repository, _, version = tag.rpartition(":")
        with translated(f"naming {remote}"):
            self._api.tag(remote, repository, version)
            self._api.remove_image(remote)

    def is_published(self, remote: str) -> bool:
        """False also when it cannot be told; a push then says why."""
        with translated(f"looking for {remote}"):
            try:
                self._api.inspect_distribution(remote)  # type: ignore[no-untyped-call]
            except docker.errors.APIError:
                return False
        return True

    def push_as(self, tag: str, remote: str, progress: Progress) -> None:
        """The SDK does not raise when a push fails, so its stream is read."""
        repository, _, version = remote.rpartition(":")
        progress.step(f"Pushing {remote}")
        is_complete = False
        with translated(f"pushing {remote}"):
            self._api.tag(tag, repository, version)
            try:
                for event in self._api.push(repository, version, stream=True, decode=True):
                    if failure := error_in(event):
                        raise _registry_failure("push", remote, failure)
                    status = event.get("status", "")
                    is_complete |= "digest: sha256:" in status
                    if not event.get("progressDetail"):
                        progress.output(f"{event.get('id', '')} {status}".strip())
            except docker.errors.APIError as error:
                raise _registry_failure("push", remote, str(error.explanation)) from error
            finally:
                # The name was only for the push, and would keep the image from being removed.
                self._api.remove_image(remote)
        if not is_complete:
            raise _registry_failure("push", remote, "it ended before the registry confirmed it")

    def save(self, reference: str, platform: Platform, progress: Progress) -> Iterator[bytes]:
        size, done = self.ensure(reference, platform, progress).size, 0
        progress.step(f"Saving {reference}")
        with translated(f"saving {reference}"):
            for chunk in self._api.get_image(reference):
                done += len(chunk)
                progress.transfer(done, max(size, done))
                yield chunk

    def _pull(self, reference: str, platform: Platform, progress: Progress) -> None:
        progress.step(f"Pulling {reference}")
        layers: dict[str, tuple[int, int]] = {}
        with translated(f"pulling {reference}"):
            try:
                for event in self._api.pull(reference, stream=True, decode=True, platform=platform.value):
                    if failure := error_in(event):
                        raise _registry_failure("pull", reference, failure)
                    detail = event.get("progressDetail") or {}
                    if event.get("status") == "Downloading" and detail.get("total"):
                        layers[event["id"]] = detail.get("current", 0), detail["total"]
                        progress.transfer(*map(sum, zip(*layers.values(), strict=True)))
                    elif not detail:
                        progress.output(f"{event.get('id', '')} {event.get('status', '')}".strip())
            except docker.errors.APIError as error:
                raise _registry_failure("pull", reference, str(error.explanation)) from error


def _described(image: dict[str, Any]) -> Image:
    config = image.get("Config") or {}
    return Image(
        id=image["Id"],
        size=image.get("Size", 0),
        architecture=image.get("Architecture", ""),
        labels=config.get("Labels") or {},
        env={name: value for name, _, value in (each.partition("=") for each in config.get("Env") or [])},
        digest=next((each.partition("@")[2] for each in image.get("RepoDigests") or []), None),
    )


def _registry_failure(verb: str, reference: str, said: str) -> OutsideError:
    failed = f"cannot {verb} {reference}: {said}"
    if re.search("(?i)unauthorized|no basic auth|authentication required|authorization failed", said):
        return OutsideError(failed, "The registry refused the login. Run `docker login` for it.")
    if verb == "push":
        return OutsideError(
            failed, "Check the registry and your right to write there. Pushing again goes on from here."
        )
    if re.search("(?i)no space left|disk quota exceeded", said):
        return OutsideError(
            failed, "The engine's disk is full. `envbuild prune` or `docker system prune` frees it."
        )
    if re.search("manifest unknown|not found|does not exist", said):
        return NoSuchImageError(
            f"the registry has no image {reference}: {said}",
            "Check the name. NVIDIA deletes old tags: name another with --base-image, or take a plain "
            "base with `--cuda-from conda`.",
        )
    return OutsideError(
        failed,
        "Check the engine's network and `docker login`, or name a mirror of Docker Hub with --base-mirror.",
    )
