"""Building with buildx, which has what the SDK's builder lacks: secrets, lasting downloads and parallel stages."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from envbuild.core.errors import OutsideError
from envbuild.core.progress import Progress
from envbuild.engine.failures import StepOutput, step_failure
from envbuild.engine.protocols import BuildRequest
from envbuild.engine.stages import Stages
from envbuild.machine.settings import Settings
from envbuild.render.dockerfile import stage_finder, with_dockerfile
from envbuild.render.mirrors import mirror_variables
from envbuild.render.steps import Recipe

# BuildKit cannot join a network that the user has made.
NETWORKS = (None, "default", "host", "none")

# The containerd store compresses every layer, which at the usual level takes longer than all the steps.
_OUTPUT_FLAG = "--output=type=docker,compression=gzip,compression-level=1"
_STEP = re.compile(r"#(\d+) (\[[\w -]*\d+/\d+\] (.*))")
_OUTPUT = re.compile(r"#(\d+) (?:\d+\.\d+ |(?=ERROR))(.*)")


@cache
def program() -> tuple[str, ...] | None:
    if shutil.which("docker"):
        asked = subprocess.run(["docker", "buildx", "version"], capture_output=True, check=False)
        if asked.returncode == 0:
            return "docker", "buildx"
    return ("docker-buildx",) if shutil.which("docker-buildx") else None


def build(command: list[str], request: BuildRequest, settings: Settings, progress: Progress) -> None:
    files = with_dockerfile(request.files, request.recipe, settings, for_buildkit=True)
    with files.as_tar() as context, tempfile.TemporaryDirectory() as private:
        flags = _flags(request, settings)
        for name, text in request.secrets.items():
            Path(private, name).write_text(text, "utf-8")
            flags.append(f"--secret=id={name},src={private}/{name}")
        with subprocess.Popen(
            [*command, *flags, "-"],
            stdin=context,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # Attestations would make an index of the image, which older clients cannot pull or convert.
            env=os.environ | _build_arguments(settings) | {"BUILDX_NO_DEFAULT_ATTESTATIONS": "1"},
            text=True,
            errors="replace",
        ) as process:
            try:
                failure = _follow(process.stdout or (), request.recipe, progress)
            except BaseException:
                process.terminate()
                raise
    if process.returncode:
        raise failure


def _build_arguments(settings: Settings) -> dict[str, str]:
    return settings.proxy_variables() | mirror_variables(settings)


def _flags(request: BuildRequest, settings: Settings) -> list[str]:
    flags = [
        _OUTPUT_FLAG,
        "--progress=plain",
        f"--platform={request.recipe.platform}",
        f"--tag={request.tag}",
    ]
    flags += [f"--label={name}={value}" for name, value in request.labels.items()]
    # By name alone, since a proxy's URL may hold a password.
    flags += [f"--build-arg={name}" for name in _build_arguments(settings)]
    if settings.build_network:
        flags.append(f"--network={settings.build_network}")
    if settings.build_network == "host":
        flags.append("--allow=network.host")
    return flags


def _follow(output: Iterable[str], recipe: Recipe, progress: Progress) -> OutsideError:
    """The error to raise should the build have failed. Stages run side by side, so their lines are kept apart."""
    steps: dict[str, str] = {}
    recent: dict[str, StepOutput] = {}
    failed, failure = "", ""
    stages, stage_of = Stages(recipe, progress), stage_finder(recipe)
    for line in map(str.rstrip, output):
        step, said = _STEP.fullmatch(line), _OUTPUT.fullmatch(line)
        if step and step[1] not in steps:
            steps[step[1]] = " ".join(re.sub(r"--mount=\S+", "", step[2]).split())[:300]
            stages.enter(stage_of(step[3]), f"Step {steps[step[1]]}")
            continue
        progress.output(line)
        number, text = said.groups() if said else ("", line)
        if not failure and re.match(r"ERROR: (process|failed to|executor)", text):
            failed, failure = number, text
        elif not failure:
            recent.setdefault(number, StepOutput()).add(text)
    status = re.search(r"exit code: (\d+)", failure)
    lines = recent.get(failed, StepOutput()).lines
    return step_failure(steps.get(failed, ""), lines, failure, status[1] if status else None)
