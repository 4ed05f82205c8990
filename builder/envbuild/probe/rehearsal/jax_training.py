"""Sees JAX's training steps, losses and checkpoints.

Under `jit` or `scan`, Python runs only while a function is traced. So a wrapper adds a callback to the computation,
which fires whenever the compiled step runs.
"""

from __future__ import annotations

import functools
import inspect
import re
import sys
from typing import Any, Callable

from .events import SETTINGS
from .patching import after_import, wrap
from .training import TRAINING, first_path, note_checkpoint, saver

# A gradient with respect to a single array is usually a force or a derivative, and no training.
_NAMES_OF_WEIGHTS = re.compile(r"(?i)_?(params?|weights?|theta|w)\d*")


class _Seen:
    # An update by a known optimizer is better evidence than weights that have changed.
    has_optimizer = False
    # Only one loss function is reported, or an actor's and a critic's losses would alternate.
    loss_source: object = None


def _when_run(report: Callable[..., None], *values: Any) -> None:
    jax = sys.modules["jax"]
    if hasattr(getattr(jax, "debug", None), "callback"):
        jax.debug.callback(report, *values)
    else:
        from jax.experimental import host_callback

        def tap(tapped: Any, transforms: Any = (), **_kwargs: Any) -> None:
            # Under a second derivative, the values are followed by their tangents, and are tapped again backwards.
            if "transpose" not in (transform[0] for transform in transforms):
                report(*jax.tree_util.tree_leaves(tapped)[1 : 1 + len(values)])

        host_callback.id_tap(tap, (0, *values))


def _on_gpu() -> bool:
    return bool(sys.modules["jax"].devices()[0].platform != "cpu")


def _update(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    result = original(*args, **kwargs)
    _Seen.has_optimizer = True
    # Each traced update is a source of its own, and an eager one is told by the shapes of its weights.
    leaves = sys.modules["jax"].tree_util.tree_leaves(result)
    source = (original, tuple(getattr(leaf, "shape", ()) for leaf in leaves))
    # Apart from the step, since under vmap a callback with values fires for every example.
    if args and not TRAINING.has_learned and not original.__module__.startswith("kfac_jax"):
        _when_run(lambda differs: TRAINING.note_effect(differs.any()), _differs(args[0], result))
    _when_run(functools.partial(TRAINING.note_step, source, None, _on_gpu()))
    return result


def _differs(before: Any, after: Any) -> Any:
    """Return whether an update changed any weight. flax.optim keeps its weights in `target`."""
    jax = sys.modules["jax"]
    is_optimizer = type(before).__module__.startswith("flax.optim")
    old, new = (jax.tree_util.tree_leaves(tree.target if is_optimizer else tree) for tree in (before, after))
    arrays = (pair for pair in zip(old, new) if hasattr(pair[1], "shape"))
    return jax.numpy.array([jax.numpy.any(first != second) for first, second in arrays]).any()


def _note_gradient(source: object, loss: Any, checksum: Any) -> None:
    _Seen.loss_source = _Seen.loss_source or source
    if source == _Seen.loss_source:
        TRAINING.note_loss(float(loss.real.mean()))
    if not _Seen.has_optimizer:
        TRAINING.note_weights(source, float(checksum.sum()))


def _is_weights(function: Any, position: int, argument: Any) -> bool:
    if not hasattr(argument, "shape") and not isinstance(argument, (int, float)):
        return True
    names = getattr(getattr(inspect.unwrap(function), "__code__", None), "co_varnames", ())
    return bool(_NAMES_OF_WEIGHTS.fullmatch("".join(names[position : position + 1])))


@after_import("jax")
def _watch_gradients(jax: Any) -> None:
    def value_and_grad(
        original: Any, fun: Any, argnums: Any = 0, has_aux: bool = False, *a: Any, **k: Any
    ) -> Any:
        differentiated = original(fun, argnums, has_aux, *a, **k)
        position = argnums if isinstance(argnums, int) else argnums[0]

        @functools.wraps(differentiated)
        def watched(*args: Any, **kwargs: Any) -> Any:
            value, gradient = differentiated(*args, **kwargs)
            loss = value[0] if has_aux else value
            # Under vmap there would be a callback for every example.
            if _is_weights(fun, position, args[position]) and type(loss).__name__ != "BatchTracer":
                # A model may also hold counters and random keys.
                leaves = jax.tree_util.tree_leaves(args[position])
                leaves = [
                    leaf
                    for leaf in leaves
                    if re.search("float|complex", str(getattr(leaf, "dtype", "float")))
                ]
                checksum = sum(jax.numpy.abs(leaf).sum() for leaf in leaves[:1] + leaves[-2:])
                source = getattr(inspect.unwrap(fun), "__code__", type(fun))
                _when_run(functools.partial(_note_gradient, source), loss, jax.numpy.asarray(checksum))
            return value, gradient

        return watched

    def grad(_original: Any, fun: Any, argnums: Any = 0, has_aux: bool = False, *a: Any, **k: Any) -> Any:
        both = jax.value_and_grad(fun, argnums, has_aux, *a, **k)

        @functools.wraps(both)
        def gradient_only(*args: Any, **kwargs: Any) -> Any:
            value, gradient = both(*args, **kwargs)
            return (gradient, value[1]) if has_aux else gradient

        return gradient_only

    wrap(jax, "value_and_grad", value_and_grad)
    wrap(jax, "grad", grad)


@after_import("optax|equinox")
def _watch_updates(module: Any) -> None:
    wrap(module, "apply_updates", _update)


@after_import(r"flax\.optim\.base|kfac_jax")
def _watch_optimizer_classes(module: Any) -> None:
    wrap(module.Optimizer, "step" if module.__name__ == "kfac_jax" else "apply_gradient", _update)


@after_import(r"flax\.training\.checkpoints")
def _watch_flax_checkpoints(module: Any) -> None:
    for name in ("save_checkpoint", "save_checkpoint_multiprocess"):
        wrap(module, name, saver(first_path))


@after_import(r"orbax\.checkpoint")
def _watch_orbax(orbax: Any) -> None:
    class Managed:
        is_saving = False

    def finish(checkpointer: Any) -> None:
        """A save in the background has not succeeded, or failed, until it is waited for."""
        getattr(checkpointer, "wait_until_finished", lambda: None)()

    def save(
        original: Callable[..., Any], checkpointer: Any, directory: Any, *args: Any, **kwargs: Any
    ) -> Any:
        result = original(checkpointer, directory, *args, **kwargs)
        if not Managed.is_saving:
            finish(checkpointer)
            note_checkpoint(directory)
        return result

    def save_step(original: Callable[..., Any], manager: Any, *args: Any, **kwargs: Any) -> Any:
        # A manager is offered every step and saves few, so bring its first save forward.
        if SETTINGS.cuts and not TRAINING.wants_details and not hasattr(manager, "_envbuild_saved"):
            kwargs["force"] = True
        Managed.is_saving = True
        try:
            has_saved = original(manager, *args, **kwargs)
        finally:
            Managed.is_saving = False
        if has_saved and TRAINING.steps:
            finish(manager)
            manager._envbuild_saved = True
            note_checkpoint(manager.directory)
        return has_saved

    for name in ("Checkpointer", "AsyncCheckpointer"):
        wrap(getattr(orbax, name, None), "save", save)
    wrap(orbax.CheckpointManager, "save", save_step)
