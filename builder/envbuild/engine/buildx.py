"""Building with buildx, which has what the SDK's builder lacks: secrets, and remote builders."""

import os
import re
import shutil
import subprocess
import tempfile
from collections import deque
from pathlib import Path
from typing import IO

from envbuild.engine.images import LAST_LINES
from envbuild.errors import OutsideError
from envbuild.lock.model import PLATFORM
from envbuild.progress import Progress
from envbuild.settings import Settings, redacted

_STEP = re.compile(r"#(\d+) (\[[\w -]*\d+/\d+\] .*)")
_OUTPUT = re.compile(r"#(\d+) (?:\d+\.\d+ |(?=ERROR))(.*)")


def build(
    context: IO[bytes], tag: str, labels: dict[str, str], netrc: str, settings: Settings, progress: Progress
) -> None:
    proxies = settings.proxy_variables()
    flags = ["--load", "--progress=plain", f"--platform={PLATFORM}", f"--tag={tag}"]
    flags += [f"--label={name}={value}" for name, value in labels.items()]
    # By name alone, since a proxy's URL may hold a password.
    flags += [f"--build-arg={name}" for name in proxies]
    flags += [f"--network={settings.build_network}"] * bool(settings.build_network)
    flags += ["--allow=network.host"] * (settings.build_network == "host")
    with tempfile.TemporaryDirectory() as private:
        Path(private, "netrc").write_text(netrc, "utf-8")
        command = [
            *_program(),
            "build",
            *flags,
            *[f"--secret=id=netrc,src={private}/netrc"] * bool(netrc),
            "-",
        ]
        with subprocess.Popen(
            command,
            stdin=context,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | proxies,
            text=True,
            errors="replace",
        ) as process:
            try:
                step, said = _follow(process.stdout, progress)
            except BaseException:
                process.terminate()
                raise
    if process.returncode:
        lines = "\n".join(f"  {line}" for line in said)
        raise OutsideError(f"the build failed at {step}\n{lines}", "Read the step's last lines.")


def _program() -> list[str]:
    if (
        shutil.which("docker")
        and subprocess.run(["docker", "buildx", "version"], capture_output=True).returncode == 0
    ):
        return ["docker", "buildx"]
    if shutil.which("docker-buildx"):
        return ["docker-buildx"]
    raise OutsideError(
        "buildx is not installed", "Install Docker's buildx plugin, or leave out `--builder buildx`."
    )


def _follow(output: IO[str] | None, progress: Progress) -> tuple[str, list[str]]:
    """The step that failed, and its last lines. Stages run side by side, so their lines are kept apart."""
    steps: dict[str, str] = {}
    recent: dict[str, deque[str]] = {}
    failed = ""
    for line in (redacted(line.rstrip()) for line in output or ()):
        step, said = _STEP.fullmatch(line), _OUTPUT.fullmatch(line)
        if step and step[1] not in steps:
            steps[step[1]] = " ".join(step[2].split())[:300]
            progress.step(f"Step {steps[step[1]]}")
            continue
        progress.output(line)
        number, text = said.groups() if said else ("", line)
        recent.setdefault(number, deque(maxlen=LAST_LINES)).append(text)
        failed = failed or (number if text.startswith("ERROR") else "")
    return steps.get(failed, "its start"), list(recent.get(failed, ()))
