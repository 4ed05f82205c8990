"""Looks up Docker's images, and moves them to and from registries with Docker's own logins."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import docker

from envbuild.core.errors import OutsideError
from envbuild.core.platforms import Platform
from envbuild.core.progress import Progress
from envbuild.engine.docker.client import Client, error_in, translated
from envbuild.engine.protocols import MISSING_IMAGE_FIX, Attachment, Image, NoSuchImageError
from envbuild.machine.settings import Settings


class DockerImages:
    keeps_files = False

    def __init__(self, client: Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self._api = client.api

    def find(self, reference: str) -> Image | None:
        with translated(f"looking for {reference}"), suppress(docker.errors.NotFound):
            return _image_from(self._api.inspect_image(reference))  # type: ignore[no-untyped-call]
        return None

    def ensure(self, reference: str, platform: Platform, progress: Progress) -> Image:
        image = self.find(reference)
        if image is None or image.architecture != platform.architecture:
            self.pull(reference, platform, progress)
            image = self.find(reference)
        if image is None:
            raise _registry_failure("pull", reference, "the image is still missing after the pull")
        return image

    def keep(self, tag: str, progress: Progress) -> Path | None:
        return None

    def pull_as(self, remote: str, tag: str, platform: Platform, progress: Progress) -> None:
        self.pull(remote, platform, progress)
        repository, _, version = tag.rpartition(":")
        with translated(f"tagging {remote}"):
            self._api.tag(remote, repository, version)
            self._api.remove_image(remote)

    def local_name(self, reference: str) -> str:
        return reference

    def published_digest(self, remote: str) -> str | None:
        # Any error counts as a missing image, and the push then reports the error.
        with translated(f"looking for {remote}"), suppress(docker.errors.APIError):
            return str(self._api.inspect_distribution(remote)["Descriptor"]["digest"])  # type: ignore[no-untyped-call]
        return None

    def push_as(self, tag: str, remote: str, progress: Progress) -> str:
        repository, _, version = remote.rpartition(":")
        progress.step(f"Pushing {remote}")
        confirmation = None
        with translated(f"pushing {remote}"):
            self._api.tag(tag, repository, version)
            try:
                for event in _transfer("push", remote, partial(self._api.push, repository, version)):
                    status = event.get("status", "")
                    confirmation = re.search(r"digest: (sha256:[0-9a-f]{64})", status) or confirmation
                    if not event.get("progressDetail"):
                        progress.output(f"{event.get('id', '')} {status}".strip())
            finally:
                # Remove the temporary registry tag, which would otherwise prevent the image from being deleted.
                self._api.remove_image(remote)
        if confirmation is None:
            raise _registry_failure("push", remote, "the upload ended before the registry confirmed it")
        return confirmation[1]

    def attach(self, pinned: str, attachment: Attachment) -> None:
        # Imported late, since only a push needs the ORAS client.
        from envbuild.engine.docker import referrers

        registries = (self._client.info.get("RegistryConfig") or {}).get("IndexConfigs") or {}
        insecure_hosts = {host for host, config in registries.items() if not config.get("Secure", True)}
        referrers.attach(pinned, attachment, insecure_hosts, self._settings)

    def save(self, reference: str, platform: Platform, progress: Progress) -> Iterator[bytes]:
        size = self.ensure(reference, platform, progress).size
        done = 0
        progress.step(f"Saving {reference}")
        with translated(f"saving {reference}"):
            for chunk in self._api.get_image(reference):
                done += len(chunk)
                progress.transfer(done, max(size, done))
                yield chunk

    def pull(self, reference: str, platform: Platform | None, progress: Progress) -> None:
        progress.step(f"Pulling {reference}")
        layers: dict[str, tuple[int, int]] = {}
        pull = partial(self._api.pull, reference, platform=platform.value if platform else None)
        with translated(f"pulling {reference}"):
            for event in _transfer("pull", reference, pull):
                detail = event.get("progressDetail") or {}
                if event.get("status") == "Downloading" and detail.get("total"):
                    layers[event["id"]] = detail.get("current", 0), detail["total"]
                    progress.transfer(*map(sum, zip(*layers.values(), strict=True)))
                elif not detail:
                    progress.output(f"{event.get('id', '')} {event.get('status', '')}".strip())


def _transfer(verb: str, reference: str, start: Callable[..., Any]) -> Iterator[dict[str, Any]]:
    """Yield the events of a pull or a push. Raise on an error event, because the SDK often does not."""
    try:
        for event in start(stream=True, decode=True):
            if failure := error_in(event):
                raise _registry_failure(verb, reference, failure)
            yield event
    except docker.errors.APIError as error:
        raise _registry_failure(verb, reference, str(error.explanation)) from error


def _image_from(image: dict[str, Any]) -> Image:
    config = image.get("Config") or {}
    return Image(
        id=image["Id"],
        size=image.get("Size", 0),
        architecture=image.get("Architecture", ""),
        labels=config.get("Labels") or {},
        env={name: value for name, _, value in (text.partition("=") for text in config.get("Env") or [])},
        digest=next((text.partition("@")[2] for text in image.get("RepoDigests") or []), None),
    )


def _registry_failure(verb: str, reference: str, reason: str) -> OutsideError:
    if re.search("(?i)unauthorized|no basic auth|authentication required|authorization failed", reason):
        fix = "The registry refused your credentials. Run `docker login` for it."
    elif verb == "push":
        fix = "Check the registry's address and your permission to write there. A new push resumes this one."
    elif re.search("(?i)no space left|disk quota exceeded", reason):
        fix = "The engine's disk is full. Free some space with `envbuild prune` or `docker system prune`."
    elif re.search("manifest unknown|not found|does not exist", reason):
        return NoSuchImageError(f"the registry has no image {reference}: {reason}", MISSING_IMAGE_FIX)
    else:
        fix = "Check the engine's network and `docker login`, or name a mirror of Docker Hub with --base-mirror."
    return OutsideError(f"cannot {verb} {reference}: {reason}", fix)
