"""Sees PyTorch's optimizer steps, losses and checkpoints."""

from __future__ import annotations

import math
import os
from typing import Any, Callable, Iterator

from . import loops
from .events import emit
from .patching import after_import, wrap
from .training import TRAINING, first_path, note_checkpoint, saver
from .writes import make_writable

_MOST_NODES = 2000
_DEEPEST_CONTAINER = 6


class _Watcher:
    # Set once it has been imported.
    torch: Any

    def __init__(self) -> None:
        self._loss: Any = None
        self._unscaled_loss: Any = None
        self._has_optimizer = False
        self._is_stepping = False
        self._trained_shapes: set[tuple[int, ...]] = set()
        # Kept alive, or a new model's weight could get an old one's id and look like its update.
        self._followed: dict[int, Any] = {}

    def construct(self, original: Callable[..., None], optimizer: Any, *args: Any, **kwargs: Any) -> None:
        """Wrap `step` on each optimizer's own class, which covers subclasses on every release."""
        original(optimizer, *args, **kwargs)
        self._has_optimizer = True
        kind = type(optimizer)
        if "_envbuild_watched" not in vars(kind):
            kind._envbuild_watched = True
            wrap(kind, "step", self._step)

    def _step(self, original: Callable[..., Any], optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        if self._is_stepping:
            return original(optimizer, *args, **kwargs)
        before = None if TRAINING.has_learned else _digests(optimizer)
        # Weight decay changes the weights even if all gradients are zero, and old releases add it to the gradients.
        had_gradient = before is not None and _has_gradient(optimizer)
        self._is_stepping = True
        try:
            result = original(optimizer, *args, **kwargs)
        finally:
            self._is_stepping = False
        trained = _trained_by(optimizer)
        if trained:
            self._trained_shapes.update(tuple(weight.shape) for weight in trained)
            if TRAINING.wants_details and any(math.isnan(_size(weight)) for weight in trained):
                TRAINING.note_not_finite("weights")
            elif before is not None:
                # A closure computes the gradients during the step.
                has_closure = any(map(callable, (*args, *kwargs.values())))
                has_gradient = had_gradient or (has_closure and _has_gradient(optimizer))
                TRAINING.note_effect(has_gradient and _digests(optimizer) != before)
            TRAINING.note_step(id(optimizer), self._take_loss(), trained[0].is_cuda)
        return result

    def _take_loss(self) -> float | None:
        loss = None if self._loss is None else float(self._loss)
        self._loss = None
        return loss

    def scale(self, original: Callable[..., Any], scaler: Any, outputs: Any) -> Any:
        self._unscaled_loss = outputs
        return original(scaler, outputs)

    def backward(self, original: Callable[..., Any], tensors: Any, *args: Any, **kwargs: Any) -> Any:
        TRAINING.backward_passes += 1
        loss = tensors if self._unscaled_loss is None else self._unscaled_loss
        self._unscaled_loss = None
        if self.torch.is_tensor(loss) and loss.numel() == 1:
            self._loss = loss.detach().clone()
            if not self._has_optimizer:
                self._look_for_update_by_hand(loss)
        return original(tensors, *args, **kwargs)

    def _look_for_update_by_hand(self, loss: Any) -> None:
        for weight in _leaves(loss):
            # An input that needs a gradient is a new tensor each time, and has none yet.
            if weight.grad is not None or isinstance(weight, self.torch.nn.Parameter):
                self._followed[id(weight)] = weight
                self._trained_shapes.add(tuple(weight.shape))
                TRAINING.note_weights(id(weight), sum(_digest(weight)), self._take_loss())
                return

    def save(self, original: Callable[..., Any], obj: Any, f: Any, *args: Any, **kwargs: Any) -> Any:
        # From 1.6 on, the file is opened in C++.
        make_writable(f, keeps_content=False)
        result = original(obj, f, *args, **kwargs)
        self._note_save(obj, first_path(f, getattr(f, "name", None)))
        return result

    def save_file(
        self, original: Callable[..., Any], tensors: Any, filename: Any, *args: Any, **kwargs: Any
    ) -> Any:
        result = original(tensors, filename, *args, **kwargs)
        self._note_save(tensors, filename)
        return result

    def _note_save(self, saved: object, path: object) -> None:
        # A list of losses or scores often has the shape of a bias, so a matrix is better evidence.
        shapes = {shape for shape in self._trained_shapes if len(shape) > 1} or self._trained_shapes
        if self._holds_weights(saved, shapes, _DEEPEST_CONTAINER):
            note_checkpoint(path)
        elif shapes and isinstance(path, (str, os.PathLike)):
            emit("no-weights", path=os.path.abspath(path))

    def _holds_weights(self, value: Any, shapes: set[tuple[int, ...]], depth: int) -> bool:
        """Tell a checkpoint from saved metrics or cached data, by a tensor with the shape of a trained one."""
        if self.torch.is_tensor(value):
            # A lazy layer's weight has no shape until its first use.
            return not type(value).__name__.startswith("Uninitialized") and tuple(value.shape) in shapes
        if isinstance(value, self.torch.nn.Module):
            value = list(value.parameters())
            depth = 1
        members = value if isinstance(value, (dict, list, tuple)) else getattr(value, "__dict__", ())
        members = members.values() if isinstance(members, dict) else members
        return (
            depth > 0
            and isinstance(members, (list, tuple, type({}.values())))
            and any(self._holds_weights(member, shapes, depth - 1) for member in members)
        )


def _weights_of(optimizer: Any) -> list[Any]:
    weights = (weight for group in optimizer.param_groups for weight in group["params"])
    return [weight for weight in weights if not type(weight).__name__.startswith("Uninitialized")]


def _trained_by(optimizer: Any) -> list[Any]:
    return [weight for weight in _weights_of(optimizer) if weight.grad is not None]


def _has_gradient(optimizer: Any) -> bool:
    return any(_size(weight.grad) != 0 for weight in _trained_by(optimizer))


def _magnitudes(tensor: Any) -> Any:
    """Return the absolute values as a plain tensor, also of a sparse or a complex one."""
    tensor = tensor.detach()
    return (tensor._values() if tensor.is_sparse else tensor).abs()


def _size(tensor: Any) -> float:
    return float(_magnitudes(tensor).sum())


def _digest(tensor: Any) -> tuple[float, float]:
    """Return sums that show even a small update. Equal steps up and down would cancel out in the first alone."""
    values = _magnitudes(tensor).double()
    return float(values.sum()), float(values.norm())


def _digests(optimizer: Any) -> list[tuple[float, float]]:
    return list(map(_digest, _weights_of(optimizer)))


def _leaves(loss: Any) -> Iterator[Any]:
    """Yield the tensors that will get a gradient, nearest to the loss first."""
    nodes = [loss.grad_fn]
    for node in filter(None, nodes):
        if hasattr(node, "variable"):
            yield node.variable
        if len(nodes) < _MOST_NODES:
            nodes.extend(earlier for earlier, _ in node.next_functions)


_WATCHER = _Watcher()


@after_import("torch")
def _watch(torch: Any) -> None:
    watcher = _WATCHER
    watcher.torch = torch
    wrap(torch.optim.Optimizer, "__init__", watcher.construct)
    wrap(torch.autograd, "backward", watcher.backward)
    wrap(torch, "save", watcher.save)
    for amp in (getattr(torch, "amp", None), getattr(torch.cuda, "amp", None)):
        if "scale" in vars(getattr(amp, "GradScaler", object)):
            wrap(amp.GradScaler, "scale", watcher.scale)  # type: ignore[union-attr]

    def iterate(original: Callable[[Any], Any], loader: Any) -> Any:
        return loops.watch(original(loader), lambda: not torch.is_grad_enabled())

    wrap(torch.utils.data.DataLoader, "__iter__", iterate)


@after_import(r"safetensors\.(torch|flax|numpy|tensorflow)")
def _watch_safetensors(module: Any) -> None:
    def save(original: Callable[..., Any], tensors: Any, filename: Any, *args: Any, **kwargs: Any) -> Any:
        make_writable(filename, keeps_content=False)
        around = _WATCHER.save_file if module.__name__.endswith("torch") else saver(first_path)
        return around(original, tensors, filename, *args, **kwargs)

    wrap(module, "save_file", save)
