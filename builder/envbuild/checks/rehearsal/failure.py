"""Reads the failure that ended a rehearsal out of its record, as it would look in a real run from /src."""

import re
from dataclasses import dataclass

from envbuild.explain.frames import Frame, frames_in
from envbuild.probe.rehearsal.record import Record

_TRACEBACK = "Traceback (most recent call last)"
# The folders in which the code may run: see dockerfiles/scripts/start.py.
_CODE_FOLDER = r"/(?:workspace|src)/(?:envbuild-runs/[^/]+/)?"
_HOOK_FRAME = re.compile(r'^ *File "[^"]*/envbuild_probe/[^"]*", line \d+.*\n(?: {4,}.*\n)*', re.MULTILINE)
_EXCEPTION = re.compile(
    r"^(?:\[rank\d+\]: )?((?:\w+\.)*(\w*(?:Error|Exception|Iteration))\b.*)", re.MULTILINE
)
# Such as cv2.error and gym.error.NameNotFound.
_OTHER_EXCEPTION = re.compile(r"^((?:[\w<>]+\.)*(\w+)(?::.*|$))", re.MULTILINE)
# What libraries log as they start or stop, such as that they found no GPU.
_CHATTER = re.compile(r"wandb:|WARNING|[IWE]\d{4} |[\d-]+ [\d:.]+: [IWE] |.*Warning: ")
_RANK = re.compile(r"^\[rank\d+\]: ", re.MULTILINE)
_LONGEST_SUMMARY = 400
_LAST_LINES = 15


@dataclass(frozen=True)
class Failure:
    # The traceback without the rehearsal's own frames, or else the end of the output.
    log: str
    # The exception's class, without its module. Empty if there is no traceback.
    exception: str
    # The exception with its whole message, or else the last lines of the output.
    text: str
    frames: tuple[Frame, ...]
    # Whether the rehearsal's own code raised it.
    is_in_hook: bool

    @property
    def reason(self) -> str:
        """The exception, or else the command's last line of its own. Earlier lines may be about anything."""
        lines = [line for line in self.text.splitlines() if line.strip() and not _CHATTER.match(line)]
        return self.text if self.exception else "".join(lines[-1:])

    @property
    def summary(self) -> str:
        lines = self.text.strip().splitlines() or ["it printed nothing"]
        if lines[0].endswith("in user code:"):
            # TensorFlow's AutoGraph puts a traceback of its own before the message.
            lines = [line.strip() for line in lines if line.strip().startswith(self.exception)][-1:] or lines
        return " ".join(lines[:3] if self.exception else lines[-1:])[:_LONGEST_SUMMARY].rstrip(".")

    @property
    def users_frames(self) -> list[Frame]:
        return [frame for frame in self.frames if frame.path.startswith("/src/")]

    @property
    def is_in_imports(self) -> bool:
        first = self.users_frames[:1]
        return any(
            frame.function == "<module>" and frame.code.startswith(("import ", "from ")) for frame in first
        )


def failure_in(record: Record) -> Failure:
    raw = _RANK.sub("", record.traceback or record.output)
    last_frame = raw.rpartition('  File "')[2]
    is_in_hook = "/envbuild_probe/" in last_frame.partition("\n")[0] and "original" not in last_frame
    # JAX cannot export a function that holds the callback by which its steps are counted.
    is_in_hook = is_in_hook or "serialization of host_callbacks" in last_frame
    log = re.sub(
        rf'File "(?:{_CODE_FOLDER}|(?:\./)?(?=\w))(?=[^"]*\.(?:py|ipynb)")',
        'File "/src/',
        _HOOK_FRAME.sub("", raw),
    )
    _, has_traceback, last = log.rpartition(_TRACEBACK)
    exception = (_EXCEPTION.search(last) or _OTHER_EXCEPTION.search(last)) if has_traceback else None
    if exception is None:
        return Failure(log, "", "\n".join(log.strip().splitlines()[-_LAST_LINES:]), (), is_in_hook=False)
    return Failure(log, exception[2], last[exception.start(1) :], frames_in(log), is_in_hook)


def in_workspace(path: str) -> str:
    """Return a container's path as it is when the code runs in the working folder itself, and in no copy."""
    return re.sub(r"^/workspace/envbuild-runs/[^/]+/", "/workspace/", path)


def as_written(path: str) -> str:
    """Return a container's path relative to the code's folder, if it lies in that."""
    return re.sub(f"^{_CODE_FOLDER}", "", path)
