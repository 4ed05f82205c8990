"""Runs this envbuild's probe in an image or an environment, so that even an old one meets today's checks."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from envbuild.core.errors import InputError
from envbuild.core.platforms import Platform
from envbuild.engine.protocols import Engine, Image, Job, JobResult
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.images.obtain import built_image
from envbuild.render.context import Context
from envbuild.render.support_files import PROBE, add_probe

_NOT_FOUND = 127
_START = f"""
python=$(command -v python || command -v python3) || {{ echo 'there is no Python on its PATH' >&2; exit {_NOT_FOUND}; }}
exec "$python" /opt/envbuild-probe --json --config /opt/envbuild/smoke/smoke.json "$@"
"""


class NoReportError(Exception):
    def __init__(self, said: str, has_python: bool) -> None:
        super().__init__(said)
        self.has_python = has_python


class Probe(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def is_emulated(self) -> bool: ...

    def ask(
        self, arguments: list[str], gpus: bool = False, on_stderr: Callable[[str], None] | None = None
    ) -> Any:
        """The JSON that the probe prints for these arguments."""


@dataclass(frozen=True)
class ImageProbe:
    engine: Engine
    name: str
    image: Image
    platform: Platform

    @classmethod
    def of(cls, name: str, platform: Platform, tools: Tools) -> "ImageProbe":
        return cls(tools.engine, name, tools.engine.images.ensure(name, platform, tools.progress), platform)

    @property
    def is_emulated(self) -> bool:
        return self.engine.emulates(self.platform)

    def ask(
        self, arguments: list[str], gpus: bool = False, on_stderr: Callable[[str], None] | None = None
    ) -> Any:
        command = ["/bin/sh", "-c", _START, "envbuild-smoke", *arguments]
        return _answer(
            self.engine.runner.run(
                Job(self.name, self.platform, command, gpus, files=probe_files()), on_stderr
            )
        )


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
        """Takes an interpreter's path or name, or an environment's folder."""
        found = shutil.which(python / "bin/python" if python.is_dir() else python)
        if found is None:
            fix = "Name a virtualenv or conda environment, or its bin/python."
            raise InputError(f"--python: there is no Python at {python}", fix)
        # Not resolved, since a virtualenv's Python is a link that leads out of it.
        self.name = str(Path(found).absolute())

    def ask(
        self, arguments: list[str], gpus: bool = False, on_stderr: Callable[[str], None] | None = None
    ) -> Any:
        # As if the environment were activated, so that its own ptxas and compilers are found.
        env = os.environ | {"PATH": f"{Path(self.name).parent}{os.pathsep}{os.environ.get('PATH', '')}"}
        command, lines = [self.name, "-B", str(PROBE), "--json", *arguments], []
        with tempfile.TemporaryFile("w+", errors="replace") as stdout:
            with subprocess.Popen(
                command,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=subprocess.PIPE,
                errors="replace",
            ) as process:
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


def _answer(ended: JobResult) -> Any:
    try:
        return json.loads(ended.stdout.strip().rpartition("\n")[2])
    except ValueError as error:
        said = ended.stderr.strip().rpartition("\n")[2] or f"exit status {ended.status}"
        raise NoReportError(said, has_python=ended.status != _NOT_FOUND) from error
