"""Assigns the locked packages to image layers, so that a change installs as little as possible again."""

import re

from envbuild.lock.model import MAX_ADDITIONS, Layer, Wheel

# nvidia-ml-py is a small monitor, which many loggers bring.
_CUDA = re.compile(r"nvidia-(?!ml-py)|cuda-toolkit")


def layer_of(name: str, framework_packages: set[str], dependencies: set[str]) -> Layer:
    if _CUDA.match(name):
        return "cuda"
    if name in framework_packages:
        return "framework"
    # link-cuda patches old releases of Triton, and runs before the profile's packages are installed.
    return "dependencies" if name in dependencies or name == "triton" else "packages"


def with_additions(wheels: list[Wheel], previous: list[Wheel]) -> list[Wheel]:
    """Keep the previous layers up to the first that has changed, and put all other packages on top of them."""
    before = {wheel.name: wheel for wheel in previous if wheel.layer == "packages"}
    now = {wheel.name: wheel for wheel in wheels}
    unchanged = {name: old.addition for name, old in before.items() if _in_addition(old, 0) == now.get(name)}
    changed = [old.addition for name, old in before.items() if name not in unchanged]
    top = min([*changed, MAX_ADDITIONS, max((old.addition + 1 for old in before.values()), default=0)])
    return [_in_addition(wheel, min(unchanged.get(wheel.name, top), top)) for wheel in wheels]


def _in_addition(wheel: Wheel, addition: int) -> Wheel:
    return wheel.model_copy(update={"addition": addition}) if wheel.layer == "packages" else wheel
