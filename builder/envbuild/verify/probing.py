"""Runs this envbuild's probe in an image, so that any image can be examined, and an old one by today's checks."""

import json
from collections.abc import Callable
from typing import Any

from envbuild.engine.client import Engine
from envbuild.engine.containers import Job, run_job
from envbuild.render.context import Context
from envbuild.render.image import PROBE

_START = """
python=$(command -v python || command -v python3) || { echo 'there is no Python on its PATH' >&2; exit 127; }
exec "$python" /opt/envbuild-probe --json --config /opt/envbuild/smoke/smoke.json "$@"
"""


class NoReportError(Exception):
    def __init__(self, said: str, has_python: bool) -> None:
        super().__init__(said)
        self.has_python = has_python


def ask_probe(
    engine: Engine,
    image: str,
    arguments: list[str],
    gpus: bool = False,
    on_stderr: Callable[[str], None] = lambda line: None,
) -> Any:
    probe = Context()
    probe.add_folder("opt/envbuild-probe", PROBE, honour_ignore_files=False)
    with probe.as_tar() as files:
        job = Job(image, ["/bin/sh", "-c", _START, "envbuild-smoke", *arguments], gpus=gpus, files=files)
        ended = run_job(engine, job, on_stderr)
    try:
        return json.loads(ended.stdout.strip().rpartition("\n")[2])
    except ValueError as error:
        said = ended.stderr.strip().rpartition("\n")[2] or f"exit status {ended.status}"
        raise NoReportError(said, has_python=ended.status != 127) from error
