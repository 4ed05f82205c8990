"""Sees the steps and checkpoints of Keras' `fit`, and ends it early. Covers Keras 2 and 3, and tf.keras."""

from __future__ import annotations

import contextlib
import inspect
import sys
import time
from typing import Any, Callable

from .events import SETTINGS, emit
from .loops import EVALUATION_SECONDS
from .patching import after_import, classes_defining, wrap
from .tensorflow_training import KERAS
from .training import TRAINING, first_path, saver


def _note_step(source: object, model: Any, loss: Any) -> None:
    if not TRAINING.has_learned:
        TRAINING.note_arrays(
            id(model), (weight for weight in model.get_weights() if hasattr(weight, "tobytes"))
        )
    TRAINING.note_step(source, None if loss is None else float(loss))


def _callback(base: Any) -> Any:
    class Watcher(base):  # type: ignore[misc]
        steps = 0
        evaluation_start = 0.0

        # Every release calls this name for a training batch, directly or through `on_train_batch_end`.
        def on_batch_end(self, batch: int, logs: Any = None) -> None:
            loss = (logs or {}).get("loss")
            self.steps += 1
            _note_step("keras", self.model, loss)
            if SETTINGS.cuts and self.steps >= SETTINGS.steps:
                # Keras then validates, and calls the callbacks that save at the end of an epoch.
                self.model.stop_training = True
                emit("cut", what="epoch")

        def on_test_begin(self, logs: Any = None) -> None:
            self.evaluation_start = time.monotonic()

        def on_test_batch_end(self, batch: int, logs: Any = None) -> None:
            if SETTINGS.cuts and time.monotonic() - self.evaluation_start > EVALUATION_SECONDS:
                self.model.stop_evaluating = True

    return Watcher()


def _bring_save_forward(callback: Any) -> None:
    if type(callback).__name__ == "ModelCheckpoint":
        callback.period = 1
        if isinstance(getattr(callback, "save_freq", None), int):
            callback.save_freq = min(callback.save_freq, SETTINGS.steps)


@after_import(rf"{KERAS}\.(engine\.training(_v1)?|backend\.\w+\.trainer)")
def _watch_fit(module: Any) -> None:
    package = module.__name__.partition(".engine.")[0].partition(".backend.")[0]

    def fit(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        call = None
        with contextlib.suppress(TypeError):
            call = inspect.signature(original).bind_partial(*args, **kwargs)
        if call is None:
            # Keras' own error names the method, which the choice of a remedy needs.
            return original(*args, **kwargs)
        callbacks = call.arguments.get("callbacks") or []
        # `fit` and `fit_generator` call each other.
        is_watched = isinstance(callbacks, list) and any(type(c).__name__ == "Watcher" for c in callbacks)
        if isinstance(callbacks, (list, tuple)) and not is_watched:
            for callback in callbacks if SETTINGS.cuts else ():
                _bring_save_forward(callback)
            call.arguments["callbacks"] = [
                *callbacks,
                _callback(sys.modules[f"{package}.callbacks"].Callback),
            ]
        return original(*call.args, **call.kwargs)

    def train_on_batch(original: Callable[..., Any], model: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(model, *args, **kwargs)
        first = result[0] if isinstance(result, list) else result
        loss = first.get("loss") if isinstance(first, dict) else first
        _note_step(id(model), model, loss)
        return result

    for name, around in (("fit", fit), ("fit_generator", fit), ("train_on_batch", train_on_batch)):
        for kind in classes_defining(module, name):
            wrap(kind, name, around)


@after_import(rf"{KERAS}\.(engine\.(training|network)|models\.model)")
def _watch_saves(module: Any) -> None:
    for name in ("save", "save_weights"):
        for kind in classes_defining(module, name):
            wrap(kind, name, saver(first_path))
