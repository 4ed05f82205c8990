"""How an image is cut into layers, so that a change to the profile rebuilds little."""

from dataclasses import dataclass

from envbuild.lock.model import Lock, Wheel
from envbuild.plan.package_needs import infiniband_packages
from envbuild.plan.request import request_for
from envbuild.profile.schema import Profile

# Released apart from the toolkit, and nearly as large. Engines hash, push and pull two layers side by side.
_CUDA_LIBRARIES = ("nvidia-cudnn", "nvidia-nccl", "nvidia-nvshmem")
# Every profile on the same framework has these.
_SHARED = {
    "cuda": "The CUDA toolkit's wheels",
    "cudnn": "cuDNN, and the libraries that join GPUs",
    "framework": "The framework",
    "dependencies": "What the framework needs",
}
_HEADERS = {"tensorflow": "tensorflow/include"}


@dataclass(frozen=True)
class WheelLayer:
    name: str
    wheels: list[Wheel]
    # A folder in site-packages, which goes unless the base has a compiler.
    unused_headers: str | None = None

    @property
    def is_shared(self) -> bool:
        return self.name in _SHARED

    @property
    def can_install_apart(self) -> bool:
        """Much bytecode to compile, little to copy afterwards, and nothing that needs apt's packages."""
        return self.name in ("dependencies", "packages") and not any(each.is_built for each in self.wheels)

    @property
    def installs_side_by_side(self) -> bool:
        """A few large wheels, each of which keeps a processor busy."""
        is_large = self.name in ("cuda", "cudnn", "framework")
        return is_large and len(self.wheels) > 1 and not any(each.is_built for each in self.wheels)

    @property
    def title(self) -> str:
        own = "The profile's other packages" if self.name == "packages" else "Packages that were added later"
        return _SHARED.get(self.name, own)


def wheel_layers(profile: Profile, lock: Lock) -> list[WheelLayer]:
    """From least to most often changed."""
    groups: dict[str, list[Wheel]] = {name: [] for name in (*_SHARED, "packages")}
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
    """The system packages below the shared layers, and those above. What is built from source needs them first."""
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
