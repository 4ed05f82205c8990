"""Cuts a `for` loop over a data loader short, so that the code soon reaches its evaluation and its checkpoint."""

from __future__ import annotations

import dis
import sys
import time
from types import FrameType
from typing import Any, Callable, NamedTuple

from .events import SETTINGS, emit
from .patching import package_of
from .training import TRAINING

# A short evaluation is left complete, since code often expects a prediction for every example.
EVALUATION_SECONDS = 10
# Later epochs only have to bring a save nearer.
_STEPS_IN_LATER_EPOCHS = 2
# Processes that exchange results must all end at the same batch, so no clock can decide for them.
_DISTRIBUTED_EVALUATION_BATCHES = 50
# `for`, and `yield from` before and after Python 3.11.
_LOOPS = ("FOR_ITER", "YIELD_FROM", "SEND")


class _Start(NamedTuple):
    steps: int
    backward_passes: int
    time: float
    # Tells whether gradients are switched off.
    is_inference: Callable[[], bool]


def watch(iterator: Any, is_inference: Callable[[], bool] = bool) -> Any:
    """Let the iterator end early. It keeps its class, since code may reach for its other methods."""
    kind = type(iterator)
    if SETTINGS.cuts and hasattr(iterator, "__dict__"):
        iterator._envbuild_start = _Start(
            TRAINING.steps, TRAINING.backward_passes, time.monotonic(), is_inference
        )
        iterator._envbuild_batches = 0
        if not hasattr(kind.__next__, "_envbuild_original"):
            kind.__next__ = _ending_early(kind.__next__)
    return iterator


def _operation_of(frame: FrameType) -> str:
    """Return what a frame is doing. In a loop with a long body, older Pythons point at a prefix of the operation."""
    operations = frame.f_code.co_code[frame.f_lasti :: 2]
    return next(dis.opname[operation] for operation in operations if operation != dis.EXTENDED_ARG)


def _ending_early(original: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def next_batch(iterator: Any) -> Any:
        start = getattr(iterator, "_envbuild_start", None)
        caller = sys._getframe(1)
        # Code that calls next() itself has counted the batches, and expects no end. Keras is stopped otherwise.
        is_loop = _operation_of(caller) in _LOOPS and "keras" not in package_of(caller)
        # accelerate's loader calls next() to stay a batch ahead, and passes the end on.
        is_loop = is_loop or package_of(caller) == "accelerate"
        what = None
        if start and is_loop:
            iterator._envbuild_batches += 1
            what = _overdue(start, iterator._envbuild_batches)
        if what:
            emit("cut", what=what)
            raise StopIteration
        return original(iterator)

    next_batch._envbuild_original = original  # type: ignore[attr-defined]
    return next_batch


def _overdue(start: _Start, batches: int) -> str | None:
    """Return "epoch" or "evaluation" if the loop has gone on long enough."""
    steps = TRAINING.steps - start.steps
    if steps >= (SETTINGS.steps if start.steps < SETTINGS.steps else _STEPS_IN_LATER_EPOCHS):
        return "epoch"
    is_training = steps or TRAINING.backward_passes > start.backward_passes
    # Before the first step, such a loop may be preparing the data.
    is_evaluation = not is_training and (start.steps or start.is_inference())
    distributed = sys.modules.get("torch.distributed")
    if (
        distributed
        and distributed.is_available()
        and distributed.is_initialized()
        and distributed.get_world_size() > 1
    ):
        is_long = batches > _DISTRIBUTED_EVALUATION_BATCHES
    else:
        is_long = time.monotonic() - start.time > EVALUATION_SECONDS
    return "evaluation" if is_evaluation and is_long else None
