"""Turns the record of a rehearsal into findings, and into a statement of how far it got."""

import signal
import sys
from dataclasses import replace
from pathlib import PurePosixPath

from envbuild.checks.rehearsal.failure import Failure, as_written, failure_in
from envbuild.checks.rehearsal.model import Reached, Rehearsal
from envbuild.checks.rehearsal.needs import need_behind
from envbuild.checks.tracebacks import explained
from envbuild.core.findings import Finding
from envbuild.explain.situation import KnownFacts
from envbuild.probe.rehearsal.events import Settings
from envbuild.probe.rehearsal.record import Record

CHECK = "rehearsal"
_SMALLER = "Pass a smaller batch or model after `--`, or in the profile's `rehearsal.command`."
# The exceptions that code raises when a loop has had fewer batches than it expects.
_AFTER_A_SHORT_EPOCH = ("ZeroDivisionError", "UnboundLocalError", "IndexError", "StopIteration")
_AFTER_OTHER_CUTS = (*_AFTER_A_SHORT_EPOCH, "ValueError", "AssertionError", "KeyError", "RuntimeError")
_CUTS = {
    "epoch": "a whole epoch",
    "evaluation": "a whole evaluation",
    "processes": "the full number of processes",
}
_NOT_FOUND = (126, 127)


def has_failed(record: Record) -> bool:
    """A shell script may go on after its Python has failed, and still end with status 0."""
    return bool(record.traceback) or (record.ending == "exited" and record.status != 0)


def may_come_from_a_cut(record: Record) -> bool:
    suspects = _AFTER_A_SHORT_EPOCH if record.cuts == ["epoch"] else _AFTER_OTHER_CUTS
    # A loop without gradients is cut before the first step too, and may have been computing features.
    is_cut = bool(record.cuts and (record.steps or record.cuts == ["evaluation"])) and has_failed(record)
    return is_cut and failure_in(record).exception in suspects


def judge(record: Record, settings: Settings, facts: KnownFacts, has_cuda: bool) -> Rehearsal:
    failure = failure_in(record) if has_failed(record) and not record.not_finite else None
    problem = _failed(failure, record, settings, facts) if failure else _stopped(record, settings)
    findings = [replace(problem, check=CHECK)] if problem else []
    if settings.redirects and record.steps and record.has_learned is not False:
        message = "The training ran on the CPU: the GPU was not exercised."
        fix = "On the GPU machine, run `envbuild rehearse`." if has_cuda else ""
        findings.append(
            Finding("gpu-not-exercised", "warning" if has_cuda else "info", message, fix, check=CHECK)
        )
    steps = min(record.steps, settings.steps)
    return Rehearsal(
        _reached(record, failure),
        "cpu" if settings.redirects or record.on_gpu is False else "gpu",
        steps,
        record.steps - steps,
        record.losses,
        list(map(as_written, record.checkpoints)),
        record.seconds,
        has_trained=problem is None,
        position=_position(record, failure),
        untested=_untested(record, settings),
        findings=findings,
        draws=record.draws,
    )


def _reached(record: Record, failure: Failure | None) -> Reached:
    if record.steps:
        return "checkpoint" if record.checkpoints else "step"
    has_not_started = record.status in _NOT_FOUND or "can't open file" in record.output
    return "nothing" if failure and (failure.is_in_imports or has_not_started) else "imports"


def _position(record: Record, failure: Failure | None) -> tuple[int, ...]:
    # A run that nothing broke off has come further than any line.
    lines = [frame.line or 0 for frame in failure.users_frames] if failure else [sys.maxsize]
    return (int(_reached(record, failure) != "nothing"), record.steps, *lines)


def _when(record: Record) -> str:
    return f"after step {record.steps}" if record.steps else "before its first step"


def _failed(failure: Failure, record: Record, settings: Settings, facts: KnownFacts) -> Finding:
    place = next(
        ({"file": as_written(frame.path), "line": frame.line} for frame in failure.users_frames[-1:]), {}
    )
    if need := need_behind(failure, record, settings, facts):
        return replace(need, **place)  # type: ignore[arg-type]
    if failure.is_in_hook:
        message = f"The rehearsal's own hooks failed {_when(record)}: {failure.summary}."
        return Finding(
            "not-verified", "warning", message, "This is a bug in envbuild. Please report it, with the log."
        )
    if record.status in (-signal.SIGKILL, 128 + signal.SIGKILL) and not failure.exception:
        message = f"The command was killed {_when(record)}, most likely for lack of memory."
        return Finding("out-of-memory", "warning", message, _SMALLER)
    what = failure.summary if failure.exception else _without_exception(record.status, failure)
    finding = Finding(
        "unrecognised", "error", f"The command failed {_when(record)}: {what}.", "Read the log."
    )
    unwritten = [path for path in record.without_folder if f"'{path}'" in failure.text]
    if failure.exception == "FileNotFoundError" and unwritten:
        folder = as_written(str(PurePosixPath(unwritten[0]).parent))
        fix = f"Create the folder {folder}. The code writes there, and does not create it."
        finding = replace(finding, cause="not-environment", fix=fix)
        return replace(finding, **place)  # type: ignore[arg-type]
    return explained(finding, failure.log, facts, accepts_guess=True)


def _without_exception(status: int | None, failure: Failure) -> str:
    if status and -status in signal.valid_signals():
        return f"it crashed ({signal.strsignal(-status)})"
    return f"exit status {status}, after: {failure.summary}"


def _stopped(record: Record, settings: Settings) -> Finding | None:
    """Return what is wrong with a run in which nothing raised, if anything is."""
    if record.not_finite:
        message = f"The {record.not_finite} became NaN or infinite, by step {max(record.steps, 1)}."
        fix = "Check the data and the learning rate. If the code trained with other versions, compare those."
        return Finding("loss-not-finite", "error", message, fix)
    if record.ending == "memory":
        message = f"The rehearsal was stopped {_when(record)}, because the machine had almost no memory left."
        return Finding("out-of-memory", "warning", message, _SMALLER)
    if record.ending == "timeout" and record.steps < settings.steps:
        message = f"The rehearsal was stopped {_when(record)}, at its limit of {settings.timeout:g} seconds."
        fix = (
            f"Allow more with `envbuild rehearse --timeout` or the profile's `rehearsal.timeout`. {_SMALLER}"
        )
        return Finding("timeout", "warning", message, fix)
    if not record.steps:
        message = "The command ended with status 0, and no optimizer step was seen."
        fix = "Check that it trains with these arguments, and does not resume a run that has finished."
        return Finding("no-training-seen", "warning", message, fix)
    if record.has_learned is False:
        message = f"The optimizer took {record.steps} steps, and none of them trained a weight."
        fix = (
            "Check for a learning rate of 0, a frozen model, and gradients that are cleared before the step."
        )
        return Finding("no-training-seen", "warning", message, fix)
    if record.on_gpu is False and not settings.redirects:
        message = "The container has a GPU, and the code trained on the CPU."
        return Finding(
            "wrong-device", "error", message, "Check the code's option for the device, then `envbuild smoke`."
        )
    return None


def _untested(record: Record, settings: Settings) -> list[str]:
    if not record.steps:
        return ["training"]
    untested = (
        ["the GPU, with its memory, mixed precision and compiled kernels"] if settings.redirects else []
    )
    untested += [] if record.checkpoints else ["saving a checkpoint"]
    untested += [_CUTS[cut] for cut in record.cuts]
    untested += [] if record.ending == "exited" else ["the end of the run"]
    return untested + [f"steps and saves through {library}" for library in record.unwatched]
