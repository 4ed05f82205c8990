"""Builds with buildx, which has what the SDK's builder lacks: secrets, a download cache and parallel stages."""

import os
import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from envbuild.core.errors import OutsideError
from envbuild.core.platforms import Platform
from envbuild.core.progress import Progress
from envbuild.engine.failures import StepOutput, step_failure
from envbuild.engine.protocols import BuildRequest
from envbuild.engine.stages import Stages
from envbuild.machine.settings import Settings
from envbuild.render.dockerfile import stage_finder, with_dockerfile
from envbuild.render.mirrors import download_variables
from envbuild.render.steps import Recipe

# BuildKit cannot join a network that the user has made.
NETWORKS = (None, "default", "host", "none")

# The containerd store compresses every layer, which at the usual level takes longer than all the steps.
_OUTPUT_FLAG = "--output=type=docker,compression=gzip,compression-level=1"
# Attestations would turn the image into an OCI index, which older clients cannot pull or convert.
_NO_ATTESTATIONS = {"BUILDX_NO_DEFAULT_ATTESTATIONS": "1"}
_STEP = re.compile(r"#(\d+) (\[[\w -]*\d+/\d+\] (.*))")
_OUTPUT = re.compile(r"#(\d+) (?:\d+\.\d+ |(?=ERROR))(.*)")


@cache
def program() -> tuple[str, ...] | None:
    command = ("docker", "buildx")
    if shutil.which("docker") and subprocess.run([*command, "version"], capture_output=True).returncode == 0:
        return command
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
            env=os.environ | download_variables(settings) | _NO_ATTESTATIONS,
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


def relabel(command: list[str], tag: str, platform: Platform, labels: dict[str, str]) -> None:
    result = subprocess.run(
        [*command, *_image_flags(tag, platform, labels), "-"],
        input=f"FROM {tag}\n",
        env=os.environ | _NO_ATTESTATIONS,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if result.returncode:
        raise step_failure(
            f"the labels of {tag}", result.stderr.splitlines()[-5:], "", str(result.returncode)
        )


def _image_flags(tag: str, platform: Platform, labels: dict[str, str]) -> list[str]:
    flags = [_OUTPUT_FLAG, "--progress=plain", f"--platform={platform}", f"--tag={tag}"]
    return flags + [f"--label={name}={value}" for name, value in labels.items()]


def _flags(request: BuildRequest, settings: Settings) -> list[str]:
    flags = _image_flags(request.tag, request.recipe.platform, request.labels)
    # The values come from the environment, since a proxy's URL may hold a password.
    flags += [f"--build-arg={name}" for name in download_variables(settings)]
    if settings.build_network:
        flags.append(f"--network={settings.build_network}")
    if settings.build_network == "host":
        flags.append("--allow=network.host")
    return flags


def _follow(output: Iterable[str], recipe: Recipe, progress: Progress) -> OutsideError:
    """Report the build's progress, and return the error to raise if it has failed."""
    steps: dict[str, str] = {}
    # Stages run in parallel, so each step's lines are collected separately.
    recent: dict[str, StepOutput] = defaultdict(StepOutput)
    failed_step = failure = ""
    stages = Stages(recipe, progress)
    stage_of = stage_finder(recipe)
    for line in map(str.rstrip, output):
        step = _STEP.fullmatch(line)
        message = _OUTPUT.fullmatch(line)
        if step and step[1] not in steps:
            steps[step[1]] = " ".join(re.sub(r"--mount=\S+", "", step[2]).split())[:300]
            stages.enter(stage_of(step[3]), f"Step {steps[step[1]]}")
            continue
        progress.output(line)
        number, text = message.groups() if message else ("", line)
        if not failure and re.match(r"ERROR: (process|failed to|executor)", text):
            failed_step = number
            failure = text
        elif not failure:
            recent[number].add(text)
    status = re.search(r"exit code: (\d+)", failure)
    return step_failure(steps.get(failed_step, ""), recent[failed_step].lines, failure, status and status[1])
