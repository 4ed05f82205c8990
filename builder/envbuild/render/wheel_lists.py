"""The lock's Python packages as requirements files: one for each layer and place that they come from."""

from pathlib import PurePosixPath
from urllib.parse import quote

from envbuild.lock.model import Lock, Wheel
from envbuild.render.context import Context
from envbuild.render.layers import WheelLayer
from envbuild.settings import Settings

IN_IMAGE = "/opt/envbuild"


def add_wheel_list(files: Context, lock: Lock, layer: WheelLayer, settings: Settings, folder: str) -> None:
    groups: dict[tuple[bool, str, str], list[Wheel]] = {}
    for wheel in layer.wheels:
        alone = wheel.name if layer.installs_side_by_side else ""
        groups.setdefault((wheel.is_built, alone, _options(wheel, settings)), []).append(wheel)
        if wheel.git:
            files.checkouts.append((f"{folder}/git/{wheel.name}", wheel.git))
    for number, ((is_built, _, options), group) in enumerate(sorted(groups.items())):
        lines = [options, *(_line(wheel, folder, settings) for wheel in group), ""]
        files.add_text(f"{folder}/{number}.txt", "\n".join(lines))
        if is_built and lock.as_of:
            # Old setup scripts need the build tools of their day, as they had when they were locked.
            flags = [f"--exclude-newer-package={wheel.name}=false" for wheel in group]
            flags += [f"--exclude-newer={lock.as_of}T23:59:59Z", ""]
            files.add_text(f"{folder}/{number}.flags", "\n".join(flags))


def _options(wheel: Wheel, settings: Settings) -> str:
    if wheel.git or wheel.no_hash:
        return "# These have no hash to check."
    place = f"\n--extra-index-url {settings.mirrored(wheel.index)}" if wheel.index else ""
    place += f"\n--find-links {settings.mirrored(wheel.find_links)}" if wheel.find_links else ""
    return f"--require-hashes{place}"


def _line(wheel: Wheel, folder: str, settings: Settings) -> str:
    if wheel.git:
        path = PurePosixPath(IN_IMAGE, folder, "git", wheel.name, wheel.git.subdirectory or "")
        return f"{wheel.name} @ file://{quote(str(path))}"
    url = wheel.url and (settings.from_makers if wheel.prebuilt else settings.mirrored)(wheel.url)
    pin = f"{wheel.name} @ {url}" if url else f"{wheel.name}=={wheel.version}"
    return pin + "".join(f" --hash=sha256:{digest}" for digest in wheel.sha256)
