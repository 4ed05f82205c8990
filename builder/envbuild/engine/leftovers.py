"""What envbuild has left on an engine."""

import contextlib
import os
import re
import socket
from dataclasses import dataclass

import docker

from envbuild.engine.client import Engine, translated

JOB_LABEL, LAYER_LABEL, LOCK_LABEL = "envbuild.job", "envbuild.layer", "envbuild.lock"


@dataclass(frozen=True)
class Leftover:
    reference: str
    size: int


def job_labels() -> dict[str, str]:
    return {JOB_LABEL: f"{socket.gethostname()}:{os.getpid()}"}


def remove_orphans(engine: Engine) -> None:
    """The containers of an envbuild on this machine that was killed before it could remove them."""
    for container in engine.api.containers(all=True, filters={"label": JOB_LABEL}):
        machine, _, pid = container["Labels"][JOB_LABEL].rpartition(":")
        if machine == socket.gethostname() and pid.isdecimal() and not _is_running(int(pid)):
            with contextlib.suppress(docker.errors.APIError):
                engine.api.remove_container(container["Id"], force=True, v=True)


def _is_running(pid: int) -> bool:
    try:
        # On Windows that call would end the process.
        return os.name != "posix" or not os.kill(pid, 0)  # type: ignore[func-returns-value]
    except OSError as error:
        return not isinstance(error, ProcessLookupError)


def own_images(engine: Engine) -> list[Leftover]:
    """By its own tags, and the nameless ends of unfinished builds. An image built FROM one has its labels too."""
    found = []
    with translated("listing images"):
        for image in engine.api.images(filters={"label": LAYER_LABEL}):
            tags = [tag for tag in image["RepoTags"] or [] if tag != "<none>:<none>"]
            names = [
                tag
                for tag in tags
                if re.fullmatch(r"(localhost/|docker\.io/)?envbuild/[^/]+:[0-9a-f]{12}", tag)
            ]
            names += [image["Id"]] if not tags and LOCK_LABEL not in image["Labels"] else []
            found += [Leftover(name, image["Size"]) for name in names]
    return found


def remove(engine: Engine, image: Leftover) -> bool:
    """Not one that a container uses."""
    with translated(f"removing {image.reference}"):
        try:
            engine.api.remove_image(image.reference)
        except docker.errors.APIError as error:
            if error.status_code not in (404, 409):
                raise
            return error.status_code == 404
    return True
