"""Runs the user's command with the hooks, stops it once it has shown enough, and prints the record as JSON."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO

from ..offline import deny_internet_sockets
from . import loggers
from .events import SETTINGS
from .record import Record, Recorder

# Starts the lines that tell the user of progress. All other lines are the command's own.
PROGRESS_MARK = "envbuild-rehearsal: "
# How long training may go on after the steps that were asked for, to reach a checkpoint or get past one.
PATIENCE_SECONDS = 20
# Evaluation often follows a save, and has passed once training goes on.
_STEPS_AFTER_CHECKPOINT = 2
# After an exception, other processes or threads may wait for ever for the one that failed.
_SECONDS_TO_EXIT = 3
# The memory that must stay free is this share of what was free at the start, up to a limit, so that a run which
# only just fits is not stopped. It is the machine's free memory that is watched, and not the command's own use,
# because other programs may grow meanwhile.
_RESERVED_SHARE = 0.1
_MOST_RESERVED_KILOBYTES = 2**20
_MEMINFO = Path("/proc/meminfo")
_POLL_SECONDS = 0.02
_KEPT_BYTES = 60_000
_MOST_RELAYED_BYTES = 4 * 2**20
_WITHOUT_GPU = {
    "CUDA_VISIBLE_DEVICES": "",
    "JAX_PLATFORMS": "cpu",
    # torch.compile would need a C++ compiler for the CPU, and would show nothing about the GPU.
    "TORCHDYNAMO_DISABLE": "1",
    "TORCH_COMPILE_DISABLE": "1",
    "ACCELERATE_MIXED_PRECISION": "no",
}
# These libraries would print a traceback in a form of their own.
_PLAIN_TRACEBACKS = {
    "HYDRA_FULL_ERROR": "1",
    "TYPER_STANDARD_TRACEBACK": "1",
    "_TYPER_STANDARD_TRACEBACK": "1",
}
_WITHOUT_NETWORK = {
    # Without these, the Hugging Face libraries retry for minutes before they use their cache.
    "HF_HUB_OFFLINE": "1",
    "TRANSFORMERS_OFFLINE": "1",
    "HF_DATASETS_OFFLINE": "1",
    "GLOO_SOCKET_IFNAME": "lo",
}


def main(command: list[str]) -> int:
    if os.environ.get("ENVBUILD_DENY_SOCKETS"):
        deny_internet_sockets()
    Path(SETTINGS.events_file).touch()
    started = time.monotonic()
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=_environment(),
        start_new_session=True,
    )
    output = bytearray()
    relay = threading.Thread(target=_relay, args=(process.stdout, output), daemon=True)
    relay.start()
    recorder = Recorder(SETTINGS.steps)
    try:
        record = _Watch(process, recorder).until_the_end()
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    record.seconds = round(time.monotonic() - started, 1)
    # A process that left the session may hold the pipe open.
    relay.join(timeout=1)
    record.output = output.decode(errors="replace")
    recorder.judge_caught_exception()
    print(json.dumps(dataclasses.asdict(record)), flush=True)
    return 0


def _environment() -> dict[str, str]:
    """Install the hooks in a user site of their own. Unlike PYTHONPATH, no training script replaces it."""
    base = Path(SETTINGS.folder, "user")
    inner = f"lib/python{sys.version_info[0]}.{sys.version_info[1]}/site-packages"
    (base / inner).mkdir(parents=True)
    (base / inner / "envbuild_probe").symlink_to(Path(__file__).resolve().parents[1])
    lines = ["import envbuild_probe.rehearsal.hooks"]
    # A repair puts the packages that it is trying into a user site too.
    if os.environ.get("PYTHONUSERBASE") and not os.environ.get("PYTHONNOUSERSITE"):
        lines.append(f"import site; site.addsitedir({os.environ['PYTHONUSERBASE'] + '/' + inner!r})")
    (base / inner / "envbuild_rehearsal.pth").write_text("\n".join([*lines, ""]))
    env = {**os.environ, **loggers.VARIABLES, "PYTHONUSERBASE": str(base), "PYTHONUNBUFFERED": "1"}
    env.pop("PYTHONNOUSERSITE", None)
    env.update(_PLAIN_TRACEBACKS)
    env.update(_WITHOUT_GPU if SETTINGS.redirects else {})
    env.update(_WITHOUT_NETWORK if SETTINGS.is_offline else {})
    env.update({"PYTHONHASHSEED": "0"} if SETTINGS.is_seeded else {})
    return env


def _relay(pipe: IO[bytes], kept: bytearray) -> None:
    relayed = 0
    for chunk in iter(lambda: os.read(pipe.fileno(), 65536), b""):
        kept += chunk
        del kept[:-_KEPT_BYTES]
        relayed += len(chunk)
        if relayed < _MOST_RELAYED_BYTES:
            os.write(2, chunk.replace(b"\r", b"\n"))


class _Watch:
    def __init__(self, process: subprocess.Popen[bytes], recorder: Recorder) -> None:
        self._process = process
        self._recorder = recorder
        self._record = self._recorder.record
        self._deadline = time.monotonic() + SETTINGS.timeout
        self._reserved_kilobytes = min(_RESERVED_SHARE * _free_kilobytes(), _MOST_RESERVED_KILOBYTES)
        # When the steps that were asked for were done, and when a checkpoint had been seen too.
        self._trained_at: float | None = None
        self._saved_at: float | None = None
        self._steps_at_save: int | None = None
        self._last_step_at = 0.0
        self._failed_at: float | None = None

    def until_the_end(self) -> Record:
        unread = b""
        with open(SETTINGS.events_file, "rb", buffering=0) as events:
            while True:
                status = self._process.poll()
                *lines, unread = (unread + events.readall()).split(b"\n")
                for line in lines:
                    self._add(json.loads(line))
                ending = "exited" if status is not None else self._reason_to_stop()
                if ending:
                    break
                time.sleep(_POLL_SECONDS)
        if status == 0:
            self._recorder.judge_written_files()
        # Code often tests for a folder, and then creates it.
        self._record.missed_paths = [path for path in self._record.missed_paths if not os.path.exists(path)]
        self._record.ending = ending
        self._record.status = status or 0
        return self._record

    def _add(self, event: dict[str, object]) -> None:
        record = self._record
        steps = record.steps
        saved = list(record.checkpoints)
        self._recorder.add(event)
        now = time.monotonic()
        if record.traceback:
            self._failed_at = self._failed_at or now
        if record.steps > steps:
            self._last_step_at = now
            if record.steps <= SETTINGS.steps:
                loss = record.losses[steps : steps + 1]
                _tell(f"step {record.steps}" + "".join(f", loss {value:.4g}" for value in loss))
        if record.checkpoints and not saved:
            self._steps_at_save = steps
            _tell("saved a checkpoint")
        if record.steps >= SETTINGS.steps:
            self._trained_at = self._trained_at or now
            self._saved_at = self._saved_at or (now if record.checkpoints else None)

    def _reason_to_stop(self) -> str | None:
        now = time.monotonic()
        if self._record.not_finite:
            return "not-finite"
        if self._failed_at:
            return "exception" if now > self._failed_at + _SECONDS_TO_EXIT else None
        # A warm-up may start with a learning rate of 0, so steps without an effect get all the patience.
        if self._saved_at and self._steps_at_save is not None and self._record.has_learned is not False:
            last_step = max(self._steps_at_save + _STEPS_AFTER_CHECKPOINT, SETTINGS.steps + 1)
            if self._record.steps >= last_step or now > self._saved_at + PATIENCE_SECONDS:
                return "enough"
        # Only a step ends the wait for a checkpoint, since an evaluation or a save may be under way.
        elif self._trained_at and self._last_step_at > self._trained_at + PATIENCE_SECONDS:
            return "enough"
        if now > self._deadline:
            return "timeout"
        return "memory" if _free_kilobytes() < self._reserved_kilobytes else None


def _free_kilobytes() -> int:
    return int(re.findall(r"MemAvailable:\s+(\d+)", _MEMINFO.read_text())[0])


def _tell(text: str) -> None:
    os.write(2, f"\n{PROGRESS_MARK}{text}\n".encode())
