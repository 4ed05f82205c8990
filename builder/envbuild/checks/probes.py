"""Runs the probe, envbuild's test script, in an image or a Python environment.

The probe is copied into the container on each run, so that old images get the current checks.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any, Protocol

from envbuild.core.errors import InputError
from envbuild.core.platforms import Platform
from envbuild.engine.protocols import Engine, Image, Job, JobResult
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.images.obtain import built_image
from envbuild.images.trial_layer import TrialLayer
from envbuild.render.context import Context
from envbuild.render.support_files import PROBE, add_probe

_NOT_FOUND = 127
_START = f"""
python=$(command -v python || command -v python3) || {{ echo 'there is no Python on its PATH' >&2; exit {_NOT_FOUND}; }}
exec "$python" /opt/envbuild-probe --json --config /opt/envbuild/smoke/smoke.json "$@"
"""

OnLine = Callable[[str], None]


class NoReportError(Exception):
    def __init__(self, reason: str, has_python: bool) -> None:
        super().__init__(reason)
        self.has_python = has_python


class Probe(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def is_emulated(self) -> bool: ...

    def ask(self, arguments: list[str], gpus: bool = False, on_stderr: OnLine | None = None) -> Any:
        """Run the probe with these arguments, and return the JSON that it prints."""


@dataclass(frozen=True)
class ImageProbe:
    engine: Engine
    name: str
    image: Image
    platform: Platform
    layer: TrialLayer | None = None

    @classmethod
    def of(cls, name: str, platform: Platform, tools: Tools) -> "ImageProbe":
        return cls(tools.engine, name, tools.engine.images.ensure(name, platform, tools.progress), platform)

    @property
    def is_emulated(self) -> bool:
        return self.engine.emulates(self.platform)

    def ask(self, arguments: list[str], gpus: bool = False, on_stderr: OnLine | None = None) -> Any:
        command = ["/bin/sh", "-c", _START, "envbuild-smoke", *arguments]
        job = Job(self.name, self.platform, command, gpus, files=probe_files())
        if self.layer:
            job = replace(job, env=self.layer.variables, mounts=(self.layer.mount,))
        return _answer(self.engine.runner.run(job, on_stderr))


def probe_in(environment: Environment, tools: Tools) -> ImageProbe:
    return ImageProbe.of(built_image(environment, tools), environment.lock.platform, tools)


@cache
def probe_files() -> Context:
    files = Context()
    add_probe(files, "opt/envbuild-probe")
    return files


class EnvironmentProbe:
    is_emulated = False

    def __init__(self, python: Path) -> None:
        """Accept an interpreter's path or name, or an environment's folder."""
        executable = shutil.which(python / "bin/python" if python.is_dir() else python)
        if executable is None:
            fix = "Name a virtualenv or conda environment, or its bin/python."
            raise InputError(f"--python: there is no Python at {python}", fix)
        # The path is not resolved, because a virtualenv's Python is a link to a file outside it.
        self.name = str(Path(executable).absolute())

    def ask(self, arguments: list[str], gpus: bool = False, on_stderr: OnLine | None = None) -> Any:
        # Set PATH as activation would, so that the environment's own ptxas and compilers are found.
        env = os.environ | {"PATH": f"{Path(self.name).parent}{os.pathsep}{os.environ.get('PATH', '')}"}
        command = [self.name, "-B", str(PROBE), "--json", *arguments]
        lines = []
        with tempfile.TemporaryFile("w+", errors="replace") as stdout:
            process = Popen(command, env=env, stdin=DEVNULL, stdout=stdout, stderr=PIPE, errors="replace")
            with process:
                try:
                    for line in process.stderr or ():
                        lines.append(line)
                        if on_stderr:
                            on_stderr(line.rstrip())
                except BaseException:
                    process.terminate()
                    raise
            stdout.seek(0)
            return _answer(JobResult(process.returncode, stdout.read(), "".join(lines)))


def _answer(result: JobResult) -> Any:
    try:
        return json.loads(result.stdout.strip().rpartition("\n")[2])
    except ValueError as error:
        reason = result.stderr.strip().rpartition("\n")[2] or f"exit status {result.status}"
        raise NoReportError(reason, has_python=result.status != _NOT_FOUND) from error
