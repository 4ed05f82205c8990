"""Runs the real command."""

import functools
import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass

# Nothing listens on the discard port.
UNREACHABLE = "http://127.0.0.1:9"
K80 = "k80-cuda11.4-tf2.11"
# The smallest real framework.
SMALL = "framework: jax==0.4.23\ncuda: none\npython: '3.10'\nas_of: 2024-01-31\n"


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def causes(self, *severities):
        return [
            finding["cause"]
            for finding in self.json["findings"]
            if not severities or finding["severity"] in severities
        ]


def start_envbuild(*arguments, **options):
    """Start the command in a process group of its own, as a shell would."""
    command = [sys.executable, "-m", "envbuild", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # Tests that run in the background have SIGINT ignored, and would pass that on.
    reset_sigint = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(command, start_new_session=True, preexec_fn=reset_sigint, **pipes, **options)


def run_envbuild(
    *arguments, cwd=None, env=None, stdin="", status=0, program=(sys.executable, "-m", "envbuild")
):
    done = subprocess.run(
        [*program, *map(str, arguments)],
        cwd=cwd,
        env={name: value for name, value in {**os.environ, **(env or {})}.items() if value is not None},
        input=stdin,
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stderr or "--debug" in arguments, done.stderr
    assert done.returncode == status, done.stdout[-4000:] + done.stderr[-4000:]
    return Ran(done.returncode, done.stdout, done.stderr)
