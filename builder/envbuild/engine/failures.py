"""The error for a build step that failed, whatever ran it."""

from collections import deque

from envbuild.core.errors import OutsideError
from envbuild.lock.uv import unbuilt_packages

_LAST_LINES = 15

_KILLED = ("137", "143")


class StepOutput:
    """A step's last lines. The one that names a package that failed to build is kept, however much follows it."""

    def __init__(self) -> None:
        self._recent: deque[str] = deque(maxlen=_LAST_LINES)
        self._heading: str | None = None

    def add(self, line: str) -> None:
        self._recent.append(line)
        if unbuilt_packages(line):
            self._heading = line

    @property
    def lines(self) -> list[str]:
        is_lost = self._heading and self._heading not in self._recent
        return [*([self._heading, "..."] if self._heading and is_lost else []), *self._recent]


def step_failure(step: str, lines: list[str], failure: str, status: str | None) -> OutsideError:
    """`status` is the step's exit status, where it had one."""
    said = "\n".join(f"  {line}" for line in [*lines, f"(exit status {status})" if status else failure])
    fix = (
        "Read the step's last lines."
        if status and status not in _KILLED
        else "The engine ended it. Check that it is running and has memory."
    )
    error = OutsideError(f"the build failed at {step or 'its start'}", fix, tool_output=said)
    error.packages = unbuilt_packages(said)
    return error
