"""Sees TensorFlow's training steps, losses and checkpoints, in sessions and in the code's own eager loops."""

from __future__ import annotations

import math
import re
import sys
from typing import Any, Callable

from . import loops
from .patching import after_import, classes_defining, wrap
from .training import TRAINING, first_path, saver

_PYTHON = r"tensorflow(_core)?\.python"
KERAS = rf"({_PYTHON}\.keras|(tf_)?keras(\.src)?)"
_CHANGES_A_VARIABLE = re.compile(r"(Resource)?(Sparse)?Apply.*|Assign.*|(Resource)?Scatter.*")

_IN_GRADIENTS = re.compile(r"(^|/)gradients(_\d+)?/")


class _Graphs:
    # The tensors that an optimizer was asked to minimize.
    losses: list[Any] = []
    # Whether running an operation trains.
    trains: dict[Any, bool] = {}


def _trains(operation: Any) -> bool:
    """Tell whether running an operation changes a variable by something that depends on a gradient."""
    if operation not in _Graphs.trains:
        updates = [
            earlier for earlier in _needed_by([operation]) if _CHANGES_A_VARIABLE.fullmatch(earlier.type)
        ]
        _Graphs.trains[operation] = any(_IN_GRADIENTS.search(earlier.name) for earlier in _needed_by(updates))
    return _Graphs.trains[operation]


def _note_variables(operation: Any, read: Callable[[list[Any]], list[Any]]) -> None:
    # Any other variable may not have been initialized yet.
    used = _needed_by([operation])
    variables = operation.graph.get_collection("trainable_variables")
    variables = [variable for variable in variables if variable.op in used]
    if variables:
        TRAINING.note_arrays(operation, read(variables))


def _needed_by(operations: list[Any]) -> set[Any]:
    needed = set(operations)
    pending = list(operations)
    while pending:
        operation = pending.pop()
        earlier = {*operation.control_inputs, *(tensor.op for tensor in operation.inputs)} - needed
        needed |= earlier
        pending += earlier
    return needed


@after_import(rf"{_PYTHON}\.client\.session")
def _watch_sessions(module: Any) -> None:
    def run(original: Callable[..., Any], session: Any, fetches: Any, *args: Any, **kwargs: Any) -> Any:
        results = original(session, fetches, *args, **kwargs)
        wanted = module.nest.flatten(fetches)
        operations = [getattr(fetch, "op", fetch) for fetch in wanted]
        training = [op for op in operations if hasattr(op, "control_inputs") and _trains(op)]
        if training:
            pairs = zip(wanted, module.nest.flatten(results))
            losses = [value for fetch, value in pairs if any(fetch is loss for loss in _Graphs.losses)]
            if not TRAINING.has_learned:
                _note_variables(training[0], lambda variables: original(session, variables))
            TRAINING.note_step(training[0], float(losses[0].mean()) if losses else None)
        return results

    wrap(module.BaseSession, "run", run)


@after_import(rf"{_PYTHON}\.training\.optimizer")
def _watch_losses(module: Any) -> None:
    def compute(original: Callable[..., Any], optimizer: Any, loss: Any, *args: Any, **kwargs: Any) -> Any:
        _Graphs.losses.append(loss)
        return original(optimizer, loss, *args, **kwargs)

    wrap(module.Optimizer, "compute_gradients", compute)


class _Eager:
    loss: float | None = None
    is_applying = False
    # The outermost tf.function that is being called.
    function: Any = None


def _is_eager() -> bool:
    tensorflow = sys.modules.get("tensorflow")
    return bool(tensorflow and tensorflow.executing_eagerly())


def _note_update(optimizer: Any, weights: list[Any]) -> None:
    if TRAINING.wants_details and any(math.isnan(abs(weight.numpy()).sum()) for weight in weights[-2:]):
        TRAINING.note_not_finite("weights")
    if not TRAINING.has_learned:
        TRAINING.note_arrays(id(optimizer), (weight.numpy() for weight in weights))
    TRAINING.note_step(id(optimizer), _Eager.loss)
    _Eager.loss = None


@after_import(rf"{_PYTHON}\.training\.optimizer|{KERAS}\.optimizer(s|s?[._][\w.]*)")
def _watch_optimizers(module: Any) -> None:
    def apply(
        original: Callable[..., Any], optimizer: Any, grads_and_vars: Any, *args: Any, **kwargs: Any
    ) -> Any:
        if _Eager.is_applying:
            return original(optimizer, grads_and_vars, *args, **kwargs)
        pairs = list(grads_and_vars)
        _Eager.is_applying = True
        try:
            result = original(optimizer, pairs, *args, **kwargs)
        finally:
            _Eager.is_applying = False
        weights = [weight for _, weight in pairs]
        if _is_eager():
            _note_update(optimizer, weights)
        elif _Eager.function is not None:
            # The function is being traced. Each call of it will be a step.
            vars(_Eager.function).setdefault("_envbuild_update", (optimizer, weights))
        return result

    for kind in classes_defining(module, "apply_gradients"):
        wrap(kind, "apply_gradients", apply)


@after_import(rf"{_PYTHON}\.eager\.(def_function|polymorphic_function\.polymorphic_function)")
def _watch_functions(module: Any) -> None:
    def call(original: Callable[..., Any], function: Any, *args: Any, **kwargs: Any) -> Any:
        if _Eager.function is not None or _Eager.is_applying or not _is_eager():
            return original(function, *args, **kwargs)
        _Eager.function = function
        try:
            result = original(function, *args, **kwargs)
        finally:
            _Eager.function = None
        # Keras' own callback reports the steps of `fit`, with their losses.
        is_in_fit = "keras" in sys._getframe(2).f_globals.get("__name__", "")
        if "_envbuild_update" in vars(function) and not is_in_fit:
            _note_update(*function._envbuild_update)
        return result

    for kind in classes_defining(module, "get_concrete_function"):
        wrap(kind, "__call__", call)


@after_import(rf"{_PYTHON}\.eager\.backprop")
def _watch_tapes(module: Any) -> None:
    def gradient(original: Callable[..., Any], tape: Any, target: Any, *args: Any, **kwargs: Any) -> Any:
        TRAINING.backward_passes += 1
        if type(target).__name__ == "EagerTensor":
            _Eager.loss = float(target.numpy().real.mean())
        return original(tape, target, *args, **kwargs)

    wrap(module.GradientTape, "gradient", gradient)


@after_import(rf"{_PYTHON}\.data\.ops\.dataset_ops")
def _watch_datasets(module: Any) -> None:
    def iterate(original: Callable[[Any], Any], dataset: Any) -> Any:
        return loops.watch(original(dataset)) if _is_eager() else original(dataset)

    wrap(module.DatasetV2, "__iter__", iterate)


@after_import(rf"{_PYTHON}\.(training\.saver|training\.tracking\.util|checkpoint\.checkpoint)")
def _watch_savers(module: Any) -> None:
    wrap(vars(module).get("Saver"), "save", saver(first_path))
    for name in ("Checkpoint", "CheckpointV1"):
        kind = vars(module).get(name)
        wrap(kind, "_write" if hasattr(kind, "_write") else "write", saver(first_path))


@after_import(rf"{_PYTHON}\.saved_model\.save")
def _watch_saved_models(module: Any) -> None:
    wrap(module, "save", saver(first_path))
