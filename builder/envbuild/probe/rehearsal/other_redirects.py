"""Sends JAX's and TensorFlow's requests for a GPU to the CPU. Both take the CPU by themselves unless asked."""

from __future__ import annotations

import sys
from typing import Any, Callable

from .patching import after_import, is_users, wrap

_GPU = ("gpu", "cuda")
# A wrapper's own frames lie between it and its caller.
_CALLER = 2


@after_import(r"jax\.(_src\.)?(lib\.)?xla_bridge")
def _redirect_jax(bridge: Any) -> None:
    def get_backend(original: Callable[..., Any], platform: object = None) -> Any:
        return original("cpu" if platform is None or platform in _GPU else platform)

    def backends(original: Callable[[], Any]) -> Any:
        # The code may have replaced the rehearsal's JAX_PLATFORMS, in its environment or in JAX's options.
        config = sys.modules["jax"].config
        if config.values.get("jax_platforms") not in (None, "cpu"):
            config.update("jax_platforms", "cpu")
        return original()

    if "get_backend" in vars(bridge):
        wrap(bridge, "backends", backends)
        real = bridge.get_backend
        wrap(bridge, "get_backend", get_backend)
        for name in ("cache_clear", "cache_info"):
            if hasattr(real, name):
                setattr(bridge.get_backend, name, getattr(real, name))


@after_import(r"tensorflow(_core)?\.python\.client\.session")
def _redirect_sessions(module: Any) -> None:
    def construct(
        original: Callable[..., None], session: Any, target: str = "", graph: Any = None, config: Any = None
    ) -> None:
        lenient = module.config_pb2.ConfigProto()
        if config is not None:
            lenient.CopyFrom(config)
        lenient.allow_soft_placement = True
        # On the CPU, this pass fuses operations for oneDNN, and crashes on some graphs that a GPU runs.
        rewrites = lenient.graph_options.rewrite_options
        rewrites.remapping = rewrites.OFF
        original(session, target, graph, lenient)

    wrap(module.BaseSession, "__init__", construct)


@after_import(r"tensorflow(_core)?\.python\.framework\.config")
def _pretend_one_tensorflow_gpu(config: Any) -> None:
    """Much code takes the first of the listed GPUs without a test, to set its memory growth."""
    gpu = config.context.PhysicalDevice("/physical_device:GPU:0", "GPU")

    def list_devices(original: Callable[..., Any], device_type: str | None = None) -> Any:
        return [gpu] if device_type == "GPU" and is_users(sys._getframe(_CALLER)) else original(device_type)

    def unless_pretended(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        is_pretended = any(value is gpu or value == [gpu] for value in (*args, *kwargs.values()))
        return None if is_pretended else original(*args, **kwargs)

    def answering(answer: object) -> Callable[..., Any]:
        def ask(original: Callable[[Any], Any], device: Any) -> Any:
            return answer if device is gpu or "GPU" in str(device).upper() else original(device)

        return ask

    wrap(config, "list_physical_devices", list_devices)
    wrap(config, "get_memory_growth", answering(True))
    wrap(config, "get_device_details", answering({"device_name": "CPU", "compute_capability": (8, 0)}))
    wrap(config, "get_memory_info", answering({"current": 0, "peak": 0}))
    wrap(config, "reset_memory_stats", answering(None))
    for name in (
        "memory_growth",
        "visible_devices",
        "logical_device_configuration",
        "virtual_device_configuration",
    ):
        wrap(config, f"set_{name}", unless_pretended)
