"""Makes torch answer that the target's GPU is there, for setup scripts that test for one.

Python imports this at its start, in the container that compiles and never in the image.
"""

from __future__ import annotations

import importlib.machinery
import os
import sys
import types
from typing import Any


def pretend(cuda: Any, capability: tuple[int, int]) -> None:
    device = types.SimpleNamespace(name="GPU", major=capability[0], minor=capability[1], total_memory=2**34)
    cuda.is_available = lambda: True
    cuda.device_count = lambda: 1
    cuda.current_device = lambda: 0
    cuda.get_device_capability = lambda *_, **__: capability
    cuda.get_device_name = lambda *_, **__: device.name
    cuda.get_device_properties = lambda *_, **__: device


class AfterTorch:
    """An import hook that patches torch only after it has loaded, since it would otherwise start the driver."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if name == "torch" else None
        if spec:
            load = spec.loader.exec_module

            def load_and_pretend(torch: Any) -> None:
                load(torch)
                pretend(torch.cuda, divmod(int(os.environ["ENVBUILD_PRETEND_SM"]), 10))

            spec.loader.exec_module = load_and_pretend
        return spec


if "ENVBUILD_PRETEND_SM" in os.environ:
    sys.meta_path.insert(0, AfterTorch())
