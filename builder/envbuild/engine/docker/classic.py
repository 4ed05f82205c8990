"""Builds with the SDK's low-level API, since the high-level one hides progress and loses errors."""

import io
import re

from envbuild.core.errors import OutsideError
from envbuild.core.platforms import Platform
from envbuild.core.progress import Progress
from envbuild.engine.docker.client import Client, error_in, translated
from envbuild.engine.failures import StepOutput, step_failure
from envbuild.engine.protocols import BuildRequest
from envbuild.engine.stages import Stages
from envbuild.machine.settings import Settings
from envbuild.render.dockerfile import stage_finder, with_dockerfile
from envbuild.render.mirrors import download_variables

_STEP = re.compile(r"(?:\[\d+/\d+\] )?STEP \d+/\d+ ?: (.*)", re.IGNORECASE)
_BOOKKEEPING = re.compile(r" ?--+> |Remov(ing|ed) intermediate container|Successfully (built|tagged)")


def build(client: Client, request: BuildRequest, settings: Settings, progress: Progress) -> None:
    _send_no_logins(client)
    is_complete = False
    step = pending = ""
    recent = StepOutput()
    files = with_dockerfile(request.files, request.recipe, settings, for_buildkit=False)
    stages = Stages(request.recipe, progress)
    stage_of = stage_finder(request.recipe)
    with files.as_tar() as context, translated("building"):
        for event in client.api.build(
            fileobj=context,
            custom_context=True,
            tag=request.tag,
            labels=request.labels,
            platform=request.recipe.platform.value,
            network_mode=settings.build_network,
            # Docker omits only these predefined build arguments from the image's history. The classic builder
            # has no secrets, so the `online` script hides a mirror's token from steps that run third-party code.
            buildargs=download_variables(settings, with_tokens=True),
            rm=True,
            forcerm=True,
            decode=True,
        ):
            failure = error_in(event)
            is_complete |= "ID" in (event.get("aux") or {})
            # A chunk may end within a line, and a failure ends the line.
            *lines, pending = (pending + event.get("stream", "") + ("\n" if failure else "")).split("\n")
            for line in filter(None, (re.sub(r"\x1b\[[0-9;]*m", "", line).rstrip() for line in lines)):
                if match := _STEP.fullmatch(line):
                    step = " ".join(line.split())[:300]
                    recent = StepOutput()
                    stages.enter(stage_of(match[1]), step)
                elif not _BOOKKEEPING.match(line):
                    recent.add(line)
                    progress.output(line)
            if failure:
                status = re.search(r"returned a non-zero code: (\d+)", failure)
                raise step_failure(step, recent.lines, failure, status and status[1])
    if not is_complete:
        fix = "Check that it is running, and build again."
        raise OutsideError(f"the engine stopped responding during this step: {step}", fix)


def relabel(client: Client, tag: str, platform: Platform, labels: dict[str, str]) -> None:
    _send_no_logins(client)
    dockerfile = io.BytesIO(f"FROM {tag}\n".encode())
    with translated(f"labelling {tag}"):
        for event in client.api.build(
            fileobj=dockerfile,
            tag=tag,
            labels=labels,
            platform=platform.value,
            rm=True,
            forcerm=True,
            decode=True,
        ):
            if failure := error_in(event):
                raise step_failure(f"the labels of {tag}", [], failure, None)


def _send_no_logins(client: Client) -> None:
    """Keep the SDK from calling every credential helper, since one that is broken fails even a public build."""
    client.api._set_auth_headers = lambda headers: None  # type: ignore[attr-defined]
