"""Assigns the locked packages to image layers, so that a change reinstalls as few packages as possible."""

import re

from envbuild.lock.model import MAX_ADDITIONS, Layer, Wheel

# nvidia-ml-py is not part of CUDA. It is a small monitoring library that many logging packages depend on.
_CUDA = re.compile(r"nvidia-(?!ml-py)|cuda-toolkit")


def layer_of(name: str, framework_packages: set[str], dependencies: set[str]) -> Layer:
    if _CUDA.match(name):
        return "cuda"
    if name in framework_packages:
        return "framework"
    # Triton goes in an early layer, because the link-cuda script patches it before later layers are installed.
    return "dependencies" if name in dependencies or name == "triton" else "packages"


def with_additions(wheels: list[Wheel], previous: list[Wheel]) -> list[Wheel]:
    """Set each wheel's `addition`. Layers below the first changed one are kept, and the rest form one top layer."""
    before = {wheel.name: wheel for wheel in previous if wheel.layer == "packages"}
    now = {wheel.name: wheel for wheel in wheels}
    unchanged = {name: old.addition for name, old in before.items() if _in_addition(old, 0) == now.get(name)}
    changed = [old.addition for name, old in before.items() if name not in unchanged]
    top = min([*changed, MAX_ADDITIONS, max((old.addition + 1 for old in before.values()), default=0)])
    return [_in_addition(wheel, min(unchanged.get(wheel.name, top), top)) for wheel in wheels]


def _in_addition(wheel: Wheel, addition: int) -> Wheel:
    return wheel.model_copy(update={"addition": addition}) if wheel.layer == "packages" else wheel
