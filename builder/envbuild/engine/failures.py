"""Describes a failed build step in the same way for every builder."""

from collections import deque

from envbuild.core.errors import OutsideError
from envbuild.lock.uv import unbuilt_packages

_LAST_LINES = 15
_KILLED = ("137", "143")


class StepOutput:
    """Keeps a build step's last output lines, and any earlier line that names a package that failed to build."""

    def __init__(self) -> None:
        self._recent: deque[str] = deque(maxlen=_LAST_LINES)
        self._heading: str | None = None

    def add(self, line: str) -> None:
        self._recent.append(line)
        if unbuilt_packages(line):
            self._heading = line

    @property
    def lines(self) -> list[str]:
        if self._heading and self._heading not in self._recent:
            return [self._heading, "...", *self._recent]
        return list(self._recent)


def step_failure(step: str, lines: list[str], failure: str, status: str | None) -> OutsideError:
    """Return the error for a failed step. `status` is its exit status, if it had one."""
    output = "\n".join(f"  {line}" for line in [*lines, f"(exit status {status})" if status else failure])
    fix = "The step's last lines, above, show the error."
    if not status or status in _KILLED:
        fix = "The engine killed the step. Check that it is running and has enough memory."
    error = OutsideError(f"the build failed at {step or 'its start'}", fix, tool_output=output)
    error.packages = unbuilt_packages(output)
    return error
