"""Pulling and building, on the SDK's low-level API: the high-level one hides progress and loses errors."""

import re
from collections import deque
from collections.abc import Iterator
from typing import IO, Any

import docker

from envbuild.engine.client import Engine, translated
from envbuild.errors import OutsideError
from envbuild.lock.model import PLATFORM
from envbuild.progress import Progress
from envbuild.settings import Settings

LAST_LINES = 15

_STEP = re.compile(r"(?:\[\d+/\d+\] )?STEP \d+/\d+ ?: .*", re.IGNORECASE)
_BOOKKEEPING = re.compile(r" ?--+> |Removing intermediate container|Successfully (built|tagged)")


class NoSuchImageError(OutsideError):
    """The registry answered, and lacks it."""


def inspect(engine: Engine, reference: str) -> dict[str, Any] | None:
    with translated(f"looking for {reference}"):
        try:
            found: dict[str, Any] = engine.api.inspect_image(reference)  # type: ignore[no-untyped-call]
        except docker.errors.NotFound:
            return None
    return found


def ensure(engine: Engine, reference: str, progress: Progress) -> dict[str, Any]:
    """The image's description, pulling it first unless it is here for our platform."""
    found = inspect(engine, reference)
    if found is None or found.get("Architecture") != "amd64":
        pull(engine, reference, progress)
        found = inspect(engine, reference)
    if found is None:
        raise registry_failure("pull", reference, "the engine reported no error, and has no such image")
    return found


def pull(engine: Engine, reference: str, progress: Progress) -> None:
    progress.step(f"Pulling {reference}")
    layers: dict[str, tuple[int, int]] = {}
    with translated(f"pulling {reference}"):
        try:
            for event in engine.api.pull(reference, stream=True, decode=True, platform=PLATFORM):
                if failure := error_in(event):
                    raise registry_failure("pull", reference, failure)
                detail = event.get("progressDetail") or {}
                if event.get("status") == "Downloading" and detail.get("total"):
                    layers[event["id"]] = detail.get("current", 0), detail["total"]
                    progress.transfer(
                        sum(done for done, _ in layers.values()), sum(size for _, size in layers.values())
                    )
                elif not detail:
                    progress.output(f"{event.get('id', '')} {event.get('status', '')}".strip())
        except docker.errors.APIError as error:
            raise registry_failure("pull", reference, str(error.explanation)) from error


def registry_failure(verb: str, reference: str, said: str) -> OutsideError:
    failed = f"cannot {verb} {reference}: {said}"
    if re.search("(?i)unauthorized|no basic auth|authentication required|authorization failed", said):
        return OutsideError(failed, "The registry refused the login. Run `docker login` for it.")
    if verb == "push":
        return OutsideError(
            failed, "Check the registry and your right to write there. Pushing again goes on from here."
        )
    if re.search("manifest unknown|not found|does not exist", said):
        return NoSuchImageError(
            f"the registry has no image {reference}: {said}",
            "Check the name. NVIDIA deletes old tags: name another with --base-image, or take CUDA from "
            "conda-forge with `--cuda-from conda`.",
        )
    return OutsideError(
        failed,
        "Check the engine's network and `docker login`, or name a mirror of Docker Hub with --base-mirror.",
    )


def rename(engine: Engine, reference: str, name: str) -> None:
    with translated(f"naming {reference}"):
        repository, _, tag = name.rpartition(":")
        engine.api.tag(reference, repository, tag)
        engine.api.remove_image(reference)


def save(engine: Engine, reference: str, progress: Progress) -> Iterator[bytes]:
    """What `docker save` writes."""
    size, done = ensure(engine, reference, progress)["Size"], 0
    progress.step(f"Saving {reference}")
    with translated(f"saving {reference}"):
        for chunk in engine.api.get_image(reference):
            done += len(chunk)
            progress.transfer(done, max(size, done))
            yield chunk


def build(
    engine: Engine,
    context: IO[bytes],
    tag: str | None,
    labels: dict[str, str],
    settings: Settings,
    progress: Progress,
) -> str:
    """Builds a tar context whose bases are already here, and returns the image's id."""
    # The SDK would call every credential helper, and one that is broken fails even a public build.
    engine.api._set_auth_headers = lambda headers: None  # type: ignore[attr-defined]
    image, step, pending = "", "", ""
    recent: deque[str] = deque(maxlen=LAST_LINES)
    with translated("building"):
        for event in engine.api.build(
            fileobj=context,
            custom_context=True,
            tag=tag,
            labels=labels,
            platform=PLATFORM,
            network_mode=settings.build_network,
            # The engine keeps these, and only these, out of the image's history.
            buildargs=settings.proxy_variables(),
            rm=True,
            forcerm=True,
            decode=True,
        ):
            failure = error_in(event)
            image = (event.get("aux") or {}).get("ID", image)
            # A chunk may end within a line.
            *lines, pending = (pending + event.get("stream", "") + "\n" * bool(failure)).split("\n")
            for line in filter(None, (re.sub(r"\x1b\[[0-9;]*m", "", line).rstrip() for line in lines)):
                if _STEP.fullmatch(line):
                    step = " ".join(line.split())[:300]
                    recent.clear()
                    progress.step(step)
                elif not _BOOKKEEPING.match(line):
                    recent.append(line)
                    progress.output(line)
            if failure:
                raise _build_failure(step, list(recent), failure)
    if not image:
        raise OutsideError(
            f"the engine stopped answering at: {step}", "Check that it is running, and build again."
        )
    return image


def _build_failure(step: str, lines: list[str], failure: str) -> OutsideError:
    status = re.search(r"returned a non-zero code: (\d+)", failure)
    said = "\n".join(f"  {line}" for line in [*lines, f"(exit status {status[1]})" if status else failure])
    # Without a status of the step's own, or with that of a signal, the step is not at fault.
    is_own = status and status[1] not in ("137", "143")
    fix = (
        "Read the step's last lines."
        if is_own
        else "The engine ended it. Check that it is running and has memory."
    )
    return OutsideError(f"the build failed at {step or 'its start'}\n{said}", fix)


def error_in(event: dict[str, Any]) -> str:
    """Once output has begun the status is 200, and an error is just another event."""
    return str((event.get("errorDetail") or {}).get("message") or event.get("error") or "")
