"""Answers for `torch.cuda` as if the machine had one GPU.

The answers depend on who asks. The user's code is told of a GPU, so that it takes the branches which it will take
in a real run. A library is told of none, so that it takes its own path for the CPU, but its calls for a GPU that the
user's code named still succeed. PyTorch itself gets the real module.
"""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections import defaultdict
from types import ModuleType
from typing import Any, Callable

from .patching import is_users, package_of, wrap

_MEMORY = 80 * 2**30
_ONLY_FOR_THE_USER = ("is_available", "device_count")
_DO_NOTHING = """set_device synchronize empty_cache init ipc_collect set_per_process_memory_fraction set_stream
    reset_peak_memory_stats reset_max_memory_allocated reset_max_memory_cached reset_accumulated_memory_stats
    set_rng_state set_rng_state_all seed seed_all set_sync_debug_mode"""
_ANSWER_ZERO = """current_device memory_allocated max_memory_allocated memory_reserved max_memory_reserved
    memory_cached max_memory_cached utilization memory_usage temperature power_draw"""
_TENSOR_TYPES = "Float Double Half BFloat16 Long Int Short Char Byte Bool"


class _StandIn:
    def __getattr__(self, name: str) -> Any:
        # Raised here, the error counts as the rehearsal's own and not as a change in PyTorch.
        raise AttributeError(f"the stand-in for a GPU has no attribute '{name}'")


class _Properties(_StandIn):
    name = "CPU"
    major = 8
    minor = 0
    total_memory = _MEMORY
    multi_processor_count = 1


class _Event(_StandIn):
    def __init__(self, *_args: Any, **_kwargs: Any) -> None:
        self._time = time.perf_counter()

    def record(self, *_args: Any, **_kwargs: Any) -> None:
        self._time = time.perf_counter()

    def elapsed_time(self, end: _Event) -> float:
        return 1000 * (end._time - self._time)

    def query(self) -> bool:
        return True

    def synchronize(self, *_args: Any) -> None:
        """The CPU computes at once, so there is nothing to wait for."""

    wait = synchronize


class _Stream(_Event):
    wait_stream = wait_event = _Event.synchronize
    cuda_stream = 0

    @property
    def device(self) -> Any:
        return sys.modules["torch"].device("cuda", 0)

    def __enter__(self) -> _Stream:
        return self

    def __exit__(self, *_args: Any) -> None:
        """All work is on one stream, so there is none to go back to."""

    def record_event(self, event: _Event | None = None) -> _Event:
        return event or _Event()


def _answering(value: object) -> Callable[..., Any]:
    return lambda *_args, **_kwargs: value


def _stand_ins(torch: Any) -> dict[str, Any]:
    properties = _Properties()
    return {
        **dict.fromkeys(_DO_NOTHING.split(), _answering(None)),
        **dict.fromkeys(_ANSWER_ZERO.split(), _answering(0)),
        **dict.fromkeys(("device", "device_of", "stream"), _answering(contextlib.nullcontext())),
        **dict.fromkeys(("current_stream", "default_stream"), _answering(_Stream())),
        **{f"{kind}Tensor": getattr(torch, f"{kind}Tensor", None) for kind in _TENSOR_TYPES.split()},
        "is_available": _answering(True),
        "device_count": lambda: int(os.environ.get("LOCAL_WORLD_SIZE", 1)),
        "get_device_name": _answering(properties.name),
        "get_device_capability": _answering((properties.major, properties.minor)),
        "get_device_properties": _answering(properties),
        "mem_get_info": _answering((_MEMORY, _MEMORY)),
        "memory_stats": _answering(defaultdict(int)),
        "memory_summary": _answering(""),
        "get_rng_state": lambda *_args, **_kwargs: torch.get_rng_state(),
        "get_rng_state_all": lambda: [torch.get_rng_state()],
        "initial_seed": torch.initial_seed,
        "Event": _Event,
        "Stream": _Stream,
    }


class _ByCaller:
    """An attribute of `torch.cuda` whose value depends on the code that reads it."""

    def __init__(self, name: str, stand_in: object) -> None:
        self._name = name
        self._stand_in = stand_in

    def __get__(self, module: ModuleType, _kind: object = None) -> Any:
        caller = sys._getframe(1)
        is_fooled = is_users(caller) if self._name in _ONLY_FOR_THE_USER else package_of(caller) != "torch"
        return self._stand_in if is_fooled else vars(module)[self._name]

    def __set__(self, module: ModuleType, value: object) -> None:
        # Code that replaces the attribute gets what it asked for.
        delattr(type(module), self._name)
        setattr(module, self._name, value)


def pretend_one_gpu(torch: Any) -> None:
    present = {name: value for name, value in _stand_ins(torch).items() if name in vars(torch.cuda)}
    attributes = {name: _ByCaller(name, value) for name, value in present.items()}
    torch.cuda.__class__ = type("module", (ModuleType,), attributes)
    # These reach the driver from inside PyTorch, where the stand-ins do not apply.
    for name in ("range_push", "range_pop", "mark"):
        wrap(torch.cuda.nvtx, name, _answering(0))
    for name in ("set_device_index", "set_device_idx", "synchronize"):
        wrap(getattr(torch, "accelerator", None), name, _answering(None))
    wrap(
        torch.random,
        "fork_rng",
        lambda original, devices=None, *args, **kwargs: original([], *args, **kwargs),
    )

    def get_device(original: Callable[[Any], int], tensor: Any) -> int:
        # The CPU's number, -1, is refused wherever a GPU's number is expected.
        return 0 if is_users(sys._getframe(2)) else original(tensor)

    wrap(torch.Tensor, "get_device", get_device)
