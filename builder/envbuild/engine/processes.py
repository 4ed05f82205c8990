"""Starts programs that end when envbuild does, even if envbuild is killed."""

import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

from envbuild.engine.protocols import JobResult

# This wrapper waits for one line on stdin, so that envbuild can set its CPU affinity first. It kills the command when
# stdin closes, which happens when envbuild dies.
_TETHERED = """
read -r line || exit
umask 022
exec 3<&0
"$@" </dev/null 3<&- &
job=$!
{ read -r line <&3; kill -9 0; } >/dev/null 2>&1 &
wait "$job"
"""


@contextlib.contextmanager
def tethered(
    command: Sequence[str | Path],
    env: Mapping[str, str] | None = None,
    processors: Collection[int] = (),
    stdout: int | IO[bytes] = subprocess.PIPE,
    stderr: int | IO[bytes] = subprocess.PIPE,
) -> Iterator[subprocess.Popen[bytes]]:
    """Start a command. It is killed at the end of the block, with all that it has started."""
    with subprocess.Popen(
        ["/bin/sh", "-c", _TETHERED, "envbuild", *command],
        env=env,
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=stderr,
        start_new_session=True,
    ) as process:
        try:
            if processors:
                os.sched_setaffinity(process.pid, processors)
            assert process.stdin is not None
            process.stdin.write(b"\n")
            process.stdin.flush()
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def run_tethered(
    command: Sequence[str | Path],
    env: Mapping[str, str] | None = None,
    processors: Collection[int] = (),
    on_stderr: Callable[[str], None] | None = None,
) -> JobResult:
    printed: list[bytes] = []
    lines = []
    with tethered(command, env, processors) as process:
        reader = threading.Thread(target=printed.extend, args=[process.stdout], daemon=True)
        reader.start()
        for line in process.stderr or ():
            lines.append(line.decode(errors="replace"))
            if on_stderr:
                on_stderr(lines[-1].rstrip())
        reader.join()
        status = process.wait()
    stdout = b"".join(printed).decode(errors="replace")
    # A signal is reported as a shell would report it.
    return JobResult(status if status >= 0 else 128 - status, stdout, "".join(lines))
