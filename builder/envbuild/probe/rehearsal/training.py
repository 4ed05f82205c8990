"""Counts this process's training steps, and reports them with their losses and checkpoints."""

from __future__ import annotations

import math
import os
import time
from collections import Counter
from typing import Any, Callable, Hashable, Iterable

from .events import SETTINGS, emit
from .patching import Around


class Training:
    def __init__(self) -> None:
        # A GAN has two optimizers, and two hooks may see one step. So the busiest source counts.
        self.steps = 0
        self.backward_passes = 0
        self.first_step_time = math.inf
        # Whether a step has been seen to change a weight. Until then, the hooks look at the weights after each.
        self.has_learned = False
        self._digests: dict[Hashable, list[int]] = {}
        self._counts: Counter[Hashable] = Counter()
        self._checksums: dict[Hashable, float] = {}

    @property
    def wants_details(self) -> bool:
        """Tell whether the next step is one of those asked for, for which a slow check is worth its time."""
        return self.steps < SETTINGS.steps

    def note_step(self, source: Hashable, loss: float | None = None, on_gpu: bool | None = None) -> None:
        self._counts[source] += 1
        is_further = self._counts[source] > self.steps
        if loss is not None and (is_further or not math.isfinite(loss)):
            self.note_loss(loss)
        if is_further:
            self.steps += 1
            self.first_step_time = min(self.first_step_time, time.time())
            emit("step", number=self.steps, on_gpu=on_gpu)

    def note_loss(self, loss: float) -> None:
        if math.isfinite(loss):
            emit("loss", value=loss)
        else:
            self.note_not_finite("loss")

    def note_effect(self, has_learned: bool) -> None:
        """Report whether a step did anything. With a learning rate of 0 or a frozen model, it does not."""
        if not self.has_learned:
            self.has_learned = bool(has_learned)
            emit("effect", has_learned=self.has_learned)

    def note_arrays(self, source: Hashable, weights: Iterable[Any]) -> None:
        """Tell a step's effect from the weights after it, as NumPy's arrays, and those after the step before."""
        digest = [hash(weight.tobytes()) for weight in weights]
        if source in self._digests:
            self.note_effect(digest != self._digests[source])
        self._digests[source] = digest

    def note_not_finite(self, what: str) -> None:
        emit("not-finite", what=what)

    def note_weights(self, source: Hashable, checksum: float, loss: float | None = None) -> None:
        """Count an update that was written by hand: the weights differ from those of the previous gradient."""
        previous = self._checksums.get(source, checksum)
        self._checksums[source] = checksum
        if not math.isfinite(checksum):
            self.note_not_finite("weights")
        elif checksum != previous:
            self.note_effect(True)
            self.note_step(source, loss)


TRAINING = Training()


def note_checkpoint(path: object) -> None:
    """Report a finished save. The supervisor ignores it if no step came before it."""
    if isinstance(path, (str, os.PathLike)):
        emit("checkpoint", path=os.path.abspath(path))


def saver(path_of: Callable[..., object]) -> Around:
    """Return a wrapper for a function that saves a model. `path_of` takes its result and its arguments."""

    def save(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        note_checkpoint(path_of(result, *args, **kwargs))
        return result

    return save


def first_path(*values: object, **named: object) -> object:
    """Return the first value that is a path. Savers differ in where they take it, and some return it."""
    return next(
        (value for value in (*values, *named.values()) if isinstance(value, (str, os.PathLike))), None
    )
