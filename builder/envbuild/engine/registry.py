"""Pushing, with Docker's own logins. The SDK does not raise when a push fails, so its stream is read."""

import re

import docker

from envbuild.engine.client import Engine, translated
from envbuild.engine.images import error_in, registry_failure
from envbuild.progress import Progress


def has(engine: Engine, reference: str) -> bool:
    """False also when it cannot be told; a push then says why."""
    with translated(f"looking for {reference}"):
        try:
            engine.api.inspect_distribution(reference)  # type: ignore[no-untyped-call]
        except docker.errors.APIError:
            return False
    return True


def push(engine: Engine, image: str, reference: str, progress: Progress) -> None:
    repository, _, tag = reference.rpartition(":")
    progress.step(f"Pushing {reference}")
    is_complete = False
    with translated(f"pushing {reference}"):
        engine.api.tag(image, repository, tag)
        try:
            for event in engine.api.push(repository, tag, stream=True, decode=True):
                if failure := error_in(event):
                    raise registry_failure("push", reference, failure)
                status = event.get("status", "")
                is_complete |= bool(re.search(r"digest: sha256:", status))
                if not event.get("progressDetail"):
                    progress.output(f"{event.get('id', '')} {status}".strip())
        except docker.errors.APIError as error:
            raise registry_failure("push", reference, str(error.explanation)) from error
        finally:
            # The name was only for the push, and would keep the image from being removed.
            engine.api.remove_image(reference)
    if not is_complete:
        raise registry_failure("push", reference, "it ended before the registry confirmed it")
