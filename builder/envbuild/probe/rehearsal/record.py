"""What a rehearsal saw, put together from the events of the command's processes."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from typing import Any

# The first bytes of zip (torch, .npz, .keras), pickle, .npy, HDF5, gzip, zlib (joblib) and msgpack files.
_SERIALIZED = re.compile(rb"PK|[\x80-\x8f\xde]|\x93NUMPY|\x1f\x8b|\x78[\x01\x5e\x9c\xda]")
_NAMES_STATE = re.compile(
    r"ckpt|checkpoint|model|param|weight|state|snapshot|epoch|step|iter|final|best|latest|agent|policy|actor|net"
)
_NAMES_RESULTS = re.compile(
    r"loss|metric|result|pred|sample|stats|hist|score|buffer|reward|args|config|cache|vocab|events"
    r"|feature|label|output|returns|curve|random|rng|(?<![a-z])(acc|accs|accuracy|logs?|errors?)(?![a-z])"
    r"|\.(png|pyc|lock|wandb|tmp)"
)
_MOST_LISTED = 20
# Loggers print a summary when the process ends.
_CLOSING_LINES = 30


@dataclass
class Record:
    # "exited", or why the supervisor stopped it: "enough", "exception", "timeout", "memory" or "not-finite".
    ending: str = "exited"
    status: int = 0
    seconds: float = 0
    # The working folder of the process that failed.
    folder: str = "/workspace"
    # The steps of the busiest process.
    steps: int = 0
    losses: list[float] = field(default_factory=list)
    # Whether any step changed a weight. None if that could not be seen.
    has_learned: bool | None = None
    # Absolute paths in the container, of saves that came after a step.
    checkpoints: list[str] = field(default_factory=list)
    # Where the weights were, if the framework tells.
    on_gpu: bool | None = None
    # "loss" or "weights", if either became infinite or NaN.
    not_finite: str = ""
    # What was cut short: "epoch", "evaluation" or "processes".
    cuts: list[str] = field(default_factory=list)
    # The first exception that ended a process of the user's code, and the end of what the command printed.
    traceback: str = ""
    output: str = ""
    # The last paths that were tested and absent, and the last patterns that matched nothing.
    missed_paths: list[str] = field(default_factory=list)
    missed_patterns: list[str] = field(default_factory=list)
    # Files that could not be written because their folder does not exist.
    without_folder: list[str] = field(default_factory=list)
    hosts: list[str] = field(default_factory=list)
    # The command's options that have no value.
    unset_options: list[str] = field(default_factory=list)
    # Libraries that could not be watched.
    unwatched: list[str] = field(default_factory=list)
    # In a seeded run, a digest of the first random numbers of each framework.
    draws: dict[str, str] = field(default_factory=dict)


class Recorder:
    def __init__(self, steps_wanted: int) -> None:
        self.record = Record()
        self._steps_wanted = steps_wanted
        self._loss_pid: int | None = None
        # The last exception that the code logged, unless it took a step afterwards.
        self._caught: dict[str, str] | None = None
        self._written: list[str] = []

    def add(self, event: dict[str, Any]) -> None:
        record = self.record
        kind = event["kind"]
        record.folder = event.get("folder", record.folder)
        if kind == "step":
            self.judge_written_files()
            self._caught = None
            record.steps = max(record.steps, event["number"])
            record.on_gpu = record.on_gpu or event["on_gpu"]
        elif kind == "loss":
            self._loss_pid = self._loss_pid or event["pid"]
            if event["pid"] == self._loss_pid and len(record.losses) < self._steps_wanted:
                record.losses.append(event["value"])
        elif kind == "checkpoint" and record.steps:
            self._add_checkpoint(event["path"])
        elif kind == "written":
            self._written.append(event["path"])
        elif kind == "no-weights":
            self._written = [path for path in self._written if path != event["path"]]
        elif kind == "effect":
            record.has_learned = record.has_learned or event["has_learned"]
        elif kind == "not-finite":
            record.not_finite = record.not_finite or event["what"]
        elif kind == "exception":
            record.traceback = record.traceback or event["traceback"]
        elif kind == "caught":
            self._caught = event
        elif kind == "unset":
            record.unset_options = event["options"]
        elif kind == "missed":
            _append(record.missed_patterns if event["is_pattern"] else record.missed_paths, event["path"])
        elif kind == "no-folder":
            _append(record.without_folder, event["path"])
        elif kind == "cut":
            _append(record.cuts, event["what"])
        elif kind == "host":
            _append(record.hosts, event["name"])
        elif kind == "draws":
            record.draws[event["library"]] = event["digest"]
        elif kind == "hook-failed":
            _append(record.unwatched, f"{event['module']} ({event['error']})")

    def judge_written_files(self) -> None:
        """Find checkpoints that were saved with pickle, NumPy or the like. Call it once the files are complete."""
        for path in filter(_looks_like_checkpoint, self._written):
            self._add_checkpoint(path)
        self._written.clear()

    def judge_caught_exception(self) -> None:
        """Count an exception as a failure if the command's last act was to log it, with nothing saved."""
        record = self.record
        last_lines = "\n".join(record.output.splitlines()[-_CLOSING_LINES:])
        has_given_up = record.ending == "exited" and record.status == 0 and not record.checkpoints
        if has_given_up and self._caught and self._caught["message"] in last_lines:
            record.traceback = record.traceback or self._caught["traceback"]

    def _add_checkpoint(self, path: str) -> None:
        """List a folder in place of its files, and a file's final name in place of its temporary one."""
        listed = self.record.checkpoints
        listed[:] = [known for known in listed if not known.startswith(f"{path}/") and _still_exists(known)]
        if len(listed) < _MOST_LISTED and not any(f"{path}/".startswith(f"{known}/") for known in listed):
            listed.append(path)


def _append(items: list[str], item: str) -> None:
    items[:] = [*(other for other in items if other != item), item][-_MOST_LISTED:]


def _still_exists(path: str) -> bool:
    # TensorFlow names a checkpoint by the common start of its files' names.
    return os.path.lexists(path) or os.path.lexists(f"{path}.index")


def _looks_like_checkpoint(path: str) -> bool:
    folder, name = os.path.split(path.lower())
    if _NAMES_RESULTS.search(name) or "cache" in folder:
        return False
    if not _NAMES_STATE.search(f"{os.path.basename(folder)}/{name}") or not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return bool(_SERIALIZED.match(file.read(8)))
