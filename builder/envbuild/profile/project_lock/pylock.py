"""Reads pylock.toml (PEP 751), with `packaging`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from packaging.pylock import Package, Pylock
from packaging.tags import Tag, compatible_tags, cpython_tags
from packaging.utils import canonicalize_name, parse_wheel_filename

from envbuild.core.versions import v
from envbuild.machine.files import parse_toml
from envbuild.profile.project_lock.files import located
from envbuild.profile.project_lock.model import (
    LockedPackage,
    ProjectLock,
    Selection,
    git_url,
    pythons_allowed_by,
    require_known,
)


def read(path: Path, text: str, selection: Selection) -> ProjectLock:
    lock = Pylock.from_dict(parse_toml(text))
    defaults = lock.default_groups or []
    require_known(path, "group", selection.groups, [*(lock.dependency_groups or ()), *defaults])
    require_known(path, "extra", selection.extras, lock.extras or ())
    # The default groups of this format hold the project's own dependencies, so they are never left out.
    chosen = {
        "dependency_groups": frozenset(map(canonicalize_name, [*selection.groups, *defaults])),
        "extras": frozenset(map(canonicalize_name, selection.extras)),
    }
    allowed = pythons_allowed_by(lock.requires_python)
    pythons_of: dict[LockedPackage, list[str]] = {}
    without_wheels = set()
    for package in lock.packages:
        wheels = _linux_wheels(package, selection)
        for python in allowed:
            if package.marker and not package.marker.evaluate(
                selection.environment(python) | chosen, "lock_file"
            ):
                continue
            wheel = next((wheels[key] for key in _interpreters(python) if key in wheels), None)
            if wheels and not wheel and not package.sdist:
                without_wheels.add(python)
            pythons_of.setdefault(_package(package, wheel), []).append(python)
    packages = [replace(package, pythons=tuple(pythons)) for package, pythons in pythons_of.items()]
    # pip locks for one Python, and only the wheels show which.
    return ProjectLock(
        packages, tuple(python for python in allowed if python not in without_wheels) or allowed
    )


def _linux_wheels(package: Package, selection: Selection) -> dict[tuple[str, str], str]:
    """Return the location of a wheel for each interpreter and ABI."""

    def runs(tag: Tag) -> bool:
        is_linux = tag.platform.startswith(("manylinux", "linux"))
        return tag.platform == "any" or (is_linux and tag.platform.endswith(selection.platform.machine))

    return {
        (tag.interpreter, tag.abi): wheel.url or wheel.path or ""
        for wheel in package.wheels or ()
        for tag in parse_wheel_filename(wheel.filename)[3]
        if runs(tag)
    }


def _interpreters(python: str) -> Iterator[tuple[str, str]]:
    version = v(python).release
    abi = f"cp3{version[1]}" + ("m" if python == "3.7" else "")
    for tags in (cpython_tags(version, [abi], ["any"]), compatible_tags(version, None, ["any"])):
        yield from ((tag.interpreter, tag.abi) for tag in tags)


def _package(package: Package, wheel: str | None) -> LockedPackage:
    locked = LockedPackage(package.name, str(package.version) if package.version else None)
    if vcs := package.vcs:
        if vcs.type != "git" or not vcs.url:
            raise ValueError(f"{package.name} is not from the URL of a git repository")
        return replace(locked, url=git_url(vcs.url, vcs.commit_id, vcs.subdirectory))
    if package.directory:
        return replace(locked, folder=package.directory.path)
    if archive := package.archive:
        return replace(locked, url=archive.url) if archive.url else replace(locked, folder=archive.path)
    if package.index:
        return replace(locked, index=package.index, is_flat=package.index.endswith(".html"))
    file = package.sdist or (package.wheels or [])[0]
    location = wheel or file.url or file.path or ""
    return located(locked, location) if "://" in location else replace(locked, folder=location)
