"""Sees PyTorch's optimizer steps, losses and checkpoints."""

from __future__ import annotations

import math
from typing import Any, Callable, Iterator

from . import loops
from .patching import after_import, wrap
from .training import TRAINING, first_path, note_checkpoint, saver
from .writes import make_writable

_MOST_NODES = 2000
_DEEPEST_CONTAINER = 6


class _Watcher:
    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._loss: Any = None
        self._unscaled_loss: Any = None
        self._has_optimizer = False
        self._is_stepping = False
        self._trained_shapes: set[tuple[int, ...]] = set()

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
        self._is_stepping = True
        try:
            result = original(optimizer, *args, **kwargs)
        finally:
            self._is_stepping = False
        groups = optimizer.param_groups
        trained = [weight for group in groups for weight in group["params"] if weight.grad is not None]
        if trained:
            self._trained_shapes.update(tuple(weight.shape) for weight in trained)
            if TRAINING.wants_details and any(math.isnan(float(weight.detach().sum())) for weight in trained):
                TRAINING.note_not_finite("weights")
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
        if self._torch.is_tensor(loss) and loss.numel() == 1:
            self._loss = loss.detach().clone()
            if not self._has_optimizer:
                self._look_for_update_by_hand(loss)
        return original(tensors, *args, **kwargs)

    def _look_for_update_by_hand(self, loss: Any) -> None:
        for weight in _leaves(loss):
            self._trained_shapes.add(tuple(weight.shape))
            # An input that needs a gradient is a new tensor each time, and has none yet.
            if weight.grad is not None or isinstance(weight, self._torch.nn.Parameter):
                TRAINING.note_weights(id(weight), float(weight.detach().abs().sum()), self._take_loss())
                return

    def save(self, original: Callable[..., Any], obj: Any, f: Any, *args: Any, **kwargs: Any) -> Any:
        # From 1.6 on, the file is opened in C++.
        make_writable(f, keeps_content=False)
        result = original(obj, f, *args, **kwargs)
        if self._holds_weights(obj, _DEEPEST_CONTAINER):
            note_checkpoint(first_path(f, getattr(f, "name", None)))
        return result

    def _holds_weights(self, value: Any, depth: int) -> bool:
        """Tell a checkpoint from saved metrics or cached data, by a tensor with the shape of a trained one."""
        if self._torch.is_tensor(value):
            return tuple(value.shape) in self._trained_shapes
        if isinstance(value, self._torch.nn.Module):
            return True
        members = value if isinstance(value, (dict, list, tuple)) else getattr(value, "__dict__", ())
        members = members.values() if isinstance(members, dict) else members
        return (
            depth > 0
            and isinstance(members, (list, tuple, type({}.values())))
            and any(self._holds_weights(member, depth - 1) for member in members)
        )


def _leaves(loss: Any) -> Iterator[Any]:
    """Yield the tensors that will get a gradient, nearest to the loss first."""
    nodes = [loss.grad_fn]
    for node in filter(None, nodes):
        if hasattr(node, "variable"):
            yield node.variable
        if len(nodes) < _MOST_NODES:
            nodes.extend(earlier for earlier, _ in node.next_functions)


@after_import("torch")
def _watch(torch: Any) -> None:
    watcher = _Watcher(torch)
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
        return saver(first_path)(original, tensors, filename, *args, **kwargs)

    wrap(module, "save_file", save)
