"""The lock's Python packages as requirements files: one for each layer and place that they come from."""

from pathlib import PurePosixPath
from typing import get_args
from urllib.parse import quote

from envbuild.lock.model import Layer, Lock, Wheel
from envbuild.render.context import Context
from envbuild.settings import Settings

IN_IMAGE = "/opt/envbuild"


def add_wheel_lists(context: Context, lock: Lock, settings: Settings) -> dict[Layer, list[Wheel]]:
    """Returns the layers that have anything in them."""
    layers = {layer: [wheel for wheel in lock.wheels if wheel.layer == layer] for layer in get_args(Layer)}
    for layer, wheels in layers.items():
        lists: dict[str, list[str]] = {}
        for wheel in wheels:
            folder = f"wheels/{layer}/git/{wheel.name}"
            lists.setdefault(_options(wheel, settings), []).append(_line(wheel, folder, settings))
            if wheel.git:
                context.checkouts.append((folder, wheel.git))
        for number, (options, lines) in enumerate(sorted(lists.items())):
            context.add_text(
                f"wheels/{layer}/{number}.txt", "\n".join([*filter(None, [options]), *lines, ""])
            )
    return {layer: wheels for layer, wheels in layers.items() if wheels}


def _options(wheel: Wheel, settings: Settings) -> str:
    if wheel.git or wheel.no_hash:
        return "# These have no hash to check."
    place = f"\n--extra-index-url {settings.mirrored(wheel.index)}" if wheel.index else ""
    place += f"\n--find-links {settings.mirrored(wheel.find_links)}" if wheel.find_links else ""
    return f"--require-hashes{place}"


def _line(wheel: Wheel, folder: str, settings: Settings) -> str:
    if wheel.git:
        return f"{wheel.name} @ file://{quote(str(PurePosixPath(IN_IMAGE, folder, wheel.git.subdirectory or '')))}"
    pin = f"{wheel.name} @ {settings.mirrored(wheel.url)}" if wheel.url else f"{wheel.name}=={wheel.version}"
    return pin + "".join(f" --hash=sha256:{digest}" for digest in wheel.sha256)
