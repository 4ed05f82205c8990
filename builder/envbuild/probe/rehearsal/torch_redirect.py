"""Sends PyTorch's use of CUDA to the CPU. The tensors are real, and so are the computations."""

from __future__ import annotations

import functools
import os
import re
import sys
from typing import Any, Callable

from .events import emit
from .fake_cuda import pretend_one_gpu
from .patching import after_import, wrap

_TAKES_DEVICE = re.compile(r"\b(device|pin_memory)=")
# These take a device too, and their documentation does not show it.
_OTHER_FACTORIES = ("normal", "scalar_tensor")
_NEW_TENSOR_METHODS = ("new", "new_tensor", "new_zeros", "new_ones", "new_empty", "new_full")
# More processes show nothing new, and each needs the memory of a model.
_MOST_PROCESSES = 2


def _is_cuda(device: object) -> bool:
    """A bare number also names a GPU."""
    return type(device) is int or (
        type(device).__name__ in ("str", "device") and str(device).startswith("cuda")
    )


def _with_cpu_keywords(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    if _is_cuda(kwargs.get("device")):
        kwargs["device"] = "cpu"
    if kwargs.get("pin_memory"):
        kwargs["pin_memory"] = False
    return original(*args, **kwargs)


def _with_cpu_first(original: Callable[..., Any], owner: Any, *args: Any, **kwargs: Any) -> Any:
    """For a method whose first argument may be a device."""
    if args and _is_cuda(args[0]):
        args = ("cpu", *args[1:])
    return _with_cpu_keywords(original, owner, *args, **kwargs)


def _with_cpu_type(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """For a function that takes a name such as "torch.cuda.FloatTensor"."""

    def on_cpu(value: object) -> object:
        return value.replace(".cuda.", ".") if isinstance(value, str) else value

    return original(*map(on_cpu, args), **{name: on_cpu(value) for name, value in kwargs.items()})


def _unchanged(_original: object, owner: Any, *_args: Any, **_kwargs: Any) -> Any:
    return owner


def _replacing(**replacements: Any) -> Callable[..., Any]:
    """Return a wrapper that replaces the keywords which the caller gave. One that a release lacks still fails."""

    def call(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return original(*args, **{name: replacements.get(name, value) for name, value in kwargs.items()})

    return call


@after_import("torch")
def _redirect_tensors(torch: Any) -> None:
    # TorchScript knows these functions by their identity, and must know the wrappers too.
    script_builtins = getattr(torch.jit, "_builtins", torch.jit)
    for name, function in list(vars(torch).items()):
        is_builtin = type(function) is type(len) and not name.startswith("_")
        signature = (function.__doc__ or "").partition("->")[0] if is_builtin else ""
        if name in _OTHER_FACTORIES or _TAKES_DEVICE.search(signature):
            wrap(torch, name, _with_cpu_keywords)
            operator = script_builtins._find_builtin(function)
            if operator:
                script_builtins._register_builtin(getattr(torch, name), operator)
    for name in _NEW_TENSOR_METHODS:
        wrap(torch.Tensor, name, _with_cpu_keywords)
    wrap(torch.Tensor, "to", _with_cpu_first)
    wrap(torch.nn.Module, "to", _with_cpu_first)
    wrap(torch.Tensor, "type", _with_cpu_type)
    wrap(torch, "set_default_tensor_type", _with_cpu_type)
    for name in ("cuda", "pin_memory", "record_stream"):
        wrap(torch.Tensor, name, _unchanged)
    for name in ("_StorageBase", "TypedStorage", "_TypedStorage"):
        wrap(getattr(torch.storage, name, None), "cuda", _unchanged)
    # Checkpoints that were saved on a GPU.
    torch.serialization.register_package(
        0, lambda storage: None, lambda storage, location: storage if location.startswith("cuda") else None
    )


@after_import(r"torch\.utils\._device")
def _redirect_default_device(module: Any) -> None:
    wrap(module.DeviceContext, "__init__", _with_cpu_first)

    # `with torch.device("meta")` is shown the real functions, and would look for them among the wrappers.
    @functools.lru_cache(maxsize=None)
    def constructors(original: Callable[[], set[Any]]) -> set[Any]:
        return {*original(), *(getattr(function, "__wrapped__", function) for function in original())}

    wrap(module, "_device_constructors", constructors)


@after_import("torch")
def _redirect_generators(torch: Any) -> None:
    real = torch.Generator

    class Kind(type):
        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, real)

        def __call__(cls, *_args: Any, **_kwargs: Any) -> Any:
            return real()

    torch.Generator = Kind("Generator", (), {"__module__": "torch"})


@after_import("torch")
def _redirect_features(torch: Any) -> None:
    """PyTorch itself still sees no GPU, and so switches off AMP, pinned memory and DataParallel by itself."""
    pretend_one_gpu(torch)
    # autocast asks this even when it is switched off.
    wrap(torch.cuda, "is_bf16_supported", lambda *_args, **_kwargs: True)
    for name in ("Adam", "AdamW", "SGD", "Adagrad"):
        wrap(getattr(torch.optim, name), "__init__", _replacing(fused=None, capturable=False))


@after_import(r"torch\.fft")
def _redirect_frequencies(fft: Any) -> None:
    for name in ("fftfreq", "rfftfreq"):
        wrap(fft, name, _with_cpu_keywords)


class _UnusedDevices(list):  # type: ignore[type-arg]
    """DataParallel and its subclasses call the model directly if their list of devices is false."""

    def __bool__(self) -> bool:
        return False


@after_import("torch")
def _redirect_data_parallel(torch: Any) -> None:
    def construct(original: Callable[..., None], parallel: Any, *args: Any, **kwargs: Any) -> None:
        original(parallel, *args, **kwargs)
        # Without a GPU it has no devices, and code sends its batches to the first of them.
        parallel.device_ids = _UnusedDevices([0])
        parallel.output_device = 0
        parallel.src_device_obj = torch.device("cpu")

    def apply(
        _original: object,
        module: Any,
        inputs: Any,
        device_ids: object = None,
        output_device: object = None,
        dim: int = 0,
        module_kwargs: dict[str, Any] | None = None,
    ) -> Any:
        return module(*(inputs if isinstance(inputs, tuple) else (inputs,)), **(module_kwargs or {}))

    wrap(torch.nn.DataParallel, "__init__", construct)
    wrap(torch.nn.parallel, "data_parallel", apply)


@after_import("torch")
def _redirect_distributed(torch: Any) -> None:
    def with_gloo(original: Callable[..., Any], backend: object = None, *args: Any, **kwargs: Any) -> Any:
        return _replacing(device_id=None, pg_options=None)(original, "gloo", *args, **kwargs)

    def without_devices(
        original: Callable[..., Any], parallel: Any, module: Any, *args: Any, **kwargs: Any
    ) -> Any:
        # The next two arguments are `device_ids` and `output_device`.
        args = (None,) * len(args[:2]) + args[2:]
        return _replacing(device_ids=None, output_device=None)(original, parallel, module, *args, **kwargs)

    wrap(torch.distributed, "init_process_group", with_gloo)
    wrap(torch.distributed, "new_group", _replacing(backend="gloo", device_id=None))
    wrap(torch.distributed, "barrier", _replacing(device_ids=None))
    wrap(torch.nn.parallel.DistributedDataParallel, "__init__", without_devices)
    wrap(torch.nn.parallel.DistributedDataParallel, "_passing_sync_batchnorm_handle", _unchanged)
    torch.nn.SyncBatchNorm.forward = torch.nn.modules.batchnorm._BatchNorm.forward


@after_import("torch")
def _shrink_launch(_torch: Any) -> None:
    """Keep torchrun and torch.distributed.launch to this machine, and to a few processes."""
    if sys.argv[:1] != ["-m"] and os.path.basename(sys.argv[0]) != "torchrun":
        return
    for index, word in enumerate(sys.argv):
        flag, equals, value = word.partition("=")
        name = flag.replace("_", "-")
        if word.endswith(".py"):
            return
        if name in ("--nproc-per-node", "--nnodes"):
            value = value if equals else sys.argv[index + 1]
            most = 1 if name == "--nnodes" else _MOST_PROCESSES
            count = str(min(int(value), most) if value.isdecimal() else 1)
            sys.argv[index + (not equals)] = f"{flag}={count}" if equals else count
            if count != value:
                emit("cut", what="processes")
