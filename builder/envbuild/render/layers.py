"""Divides an image into layers, so that a change to the profile rebuilds little."""

from dataclasses import dataclass

from envbuild.lock.model import Lock, Wheel
from envbuild.plan.package_needs import infiniband_packages
from envbuild.plan.request import request_for
from envbuild.profile.schema import Profile

# These are released separately from the toolkit, and are nearly as large. Engines handle layers in parallel.
_CUDA_LIBRARIES = ("nvidia-cudnn", "nvidia-nccl", "nvidia-nvshmem")
# Every profile on the same framework has these.
_SHARED = {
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
    # A folder in site-packages, which is deleted unless the base has a compiler.
    unused_headers: str | None = None

    @property
    def is_shared(self) -> bool:
        return self.name in _SHARED

    @property
    def can_install_apart(self) -> bool:
        """Check whether a parallel stage pays off: these layers have much bytecode and little to copy."""
        return self.name in ("dependencies", "packages")

    @property
    def installs_side_by_side(self) -> bool:
        """Check whether the layer has several large wheels, each of which keeps a processor busy."""
        return self.name in ("cuda", "cudnn", "framework") and len(self.wheels) > 1

    @property
    def title(self) -> str:
        return _TITLES.get(self.name, "Packages that were added later")


def wheel_layers(profile: Profile, lock: Lock) -> list[WheelLayer]:
    """Return the layers, from least to most often changed."""
    groups: dict[str, list[Wheel]] = {name: [] for name in _TITLES}
    for wheel in sorted(lock.wheels, key=lambda wheel: wheel.addition):
        groups.setdefault(_layer_of(wheel), []).append(wheel)
    # Thousands of C++ headers are of no use where nothing could have brought a compiler.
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
    # The resolver's small image has no wheels, and so no NCCL.
    infiniband = infiniband_packages(lock.plan, request_for(profile).host) if lock.wheels else []
    late = {*profile.apt, *infiniband}
    return sorted(early), sorted(late - early)


def _layer_of(wheel: Wheel) -> str:
    if wheel.layer == "cuda" and wheel.name.startswith(_CUDA_LIBRARIES):
        return "cudnn"
    return f"addition-{wheel.addition}" if wheel.addition else wheel.layer
