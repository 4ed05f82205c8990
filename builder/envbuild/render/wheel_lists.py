"""Writes the lock's wheels as requirements files, one for each layer and index.

The files stay in the image, so they name no mirror. `install_wheels.py` adds the mirrors while it runs.
"""

from envbuild.lock.model import Wheel
from envbuild.render.context import Context
from envbuild.render.layers import WheelLayer


def add_wheel_list(files: Context, layer: WheelLayer, folder: str) -> None:
    groups: dict[tuple[str, str], list[Wheel]] = {}
    for wheel in layer.wheels:
        own_group = wheel.name if layer.installs_side_by_side else ""
        groups.setdefault((own_group, _options(wheel)), []).append(wheel)
    for number, ((_, options), group) in enumerate(sorted(groups.items())):
        files.add_text(f"{folder}/{number}.txt", "\n".join([options, *map(_line, group), ""]))


def _options(wheel: Wheel) -> str:
    if wheel.no_hash:
        return "# These have no hash to check."
    options = f"\n--extra-index-url {wheel.index}" if wheel.index else ""
    options += f"\n--find-links {wheel.find_links}" if wheel.find_links else ""
    return f"--require-hashes{options}"


def _line(wheel: Wheel) -> str:
    pin = f"{wheel.name} @ {wheel.url}" if wheel.url else f"{wheel.name}=={wheel.version}"
    hashes = "".join(f" --hash=sha256:{digest}" for digest in wheel.sha256)
    return pin + hashes + ("  # prebuilt" if wheel.prebuilt else "")
