"""Divides an image into layers, so that a change to the profile rebuilds little."""

import re
from dataclasses import dataclass

from envbuild.core.versions import v
from envbuild.lock.model import Lock, Wheel
from envbuild.plan.package_needs import infiniband_packages
from envbuild.plan.request import request_for
from envbuild.profile.schema import Profile

# These libraries get their own layer: they are nearly as large as the toolkit, are released separately, and engines
# process layers in parallel.
_CUDA_LIBRARIES = ("nvidia-cudnn", "nvidia-nccl", "nvidia-nvshmem")
# The layers that all profiles with the same framework have in common, and their titles.
_SHARED = {
    # NVIDIA's wheels for CUDA 11 and 12 have files of the same name, so the framework's own must be installed last.
    "other-cuda": "Wheels for another CUDA version",
    "cuda": "The CUDA toolkit's wheels",
    "cudnn": "cuDNN and the multi-GPU libraries",
    "framework": "The framework",
    "dependencies": "The framework's dependencies",
}
_TITLES = _SHARED | {"packages": "The profile's other packages"}
_HEADERS = {"tensorflow": "tensorflow/include"}


@dataclass(frozen=True)
class WheelLayer:
    name: str
    wheels: list[Wheel]
    # A folder of headers in site-packages, which is deleted unless the base image has a compiler.
    unused_headers: str | None = None

    @property
    def is_shared(self) -> bool:
        return self.name in _SHARED

    @property
    def can_install_apart(self) -> bool:
        """Return whether to install the layer in a parallel stage. That helps if compiling bytecode dominates."""
        return self.name in ("dependencies", "packages")

    @property
    def installs_side_by_side(self) -> bool:
        """Return whether to install the layer's wheels in parallel. That helps if it has several large wheels."""
        return self.name in ("other-cuda", "cuda", "cudnn", "framework") and len(self.wheels) > 1

    @property
    def title(self) -> str:
        return _TITLES.get(self.name, "Packages that were added later")


def wheel_layers(profile: Profile, lock: Lock) -> list[WheelLayer]:
    """Return the layers, from least to most often changed."""
    groups: dict[str, list[Wheel]] = {name: [] for name in _TITLES}
    for wheel in sorted(lock.wheels, key=lambda wheel: wheel.addition):
        groups.setdefault(_layer_of(wheel, lock.plan.cuda), []).append(wheel)
    # Delete the framework's C++ headers, unless the profile has a key that could install a compiler.
    may_compile = profile.compilers or profile.apt or profile.conda or profile.setup or lock.extensions
    headers = None if may_compile else _HEADERS.get(lock.plan.framework.name)
    return [
        WheelLayer(name, wheels, headers if name == "framework" else None)
        for name, wheels in groups.items()
        if wheels
    ]


def apt_layers(profile: Profile, lock: Lock) -> tuple[list[str], list[str]]:
    """Return the system packages to install before the shared layers, and those to install after.

    The profile's packages come first only if a shared layer has something that is built from source.
    """
    is_needed = any(wheel.is_built and wheel.layer != "packages" for wheel in lock.wheels)
    early = {*lock.plan.apt, *(profile.apt if is_needed else ())}
    # The small image that only runs setup scripts has no wheels, so it needs no InfiniBand libraries for NCCL.
    infiniband = infiniband_packages(lock.plan, request_for(profile).host) if lock.wheels else []
    late = {*profile.apt, *infiniband}
    return sorted(early), sorted(late - early)


def _layer_of(wheel: Wheel, cuda: str | None) -> str:
    major = re.fullmatch(r"nvidia-.*-cu(\d+)", wheel.name)
    if wheel.layer == "cuda" and major and cuda and int(major[1]) != v(cuda).major:
        return "other-cuda"
    if wheel.layer == "cuda" and wheel.name.startswith(_CUDA_LIBRARIES):
        return "cudnn"
    return f"addition-{wheel.addition}" if wheel.addition else wheel.layer
