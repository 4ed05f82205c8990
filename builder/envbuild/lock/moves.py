"""Lists the packages whose version differs from the project's own lock (such as uv.lock), with the reasons."""

from envbuild.core.versions import v
from envbuild.lock.model import Lock, Move, Wheel
from envbuild.lock.project_pins import ProjectPins
from envbuild.profile.load import conda_name
from envbuild.profile.project_lock.model import LockedPackage

_NOT_INSTALLABLE = (
    "it is not a plain Python project in the profile's source. "
    "Add it to `source`, or to `extensions` if it is compiled"
)
_NOT_ON_PYPI = (
    "its conda build needs conda's framework, CUDA or another channel, and its name on PyPI is not known"
)
_OTHER_STACK = "its conda build is for the project's own Python and framework"


def moves_in(lock: Lock, project: ProjectPins) -> list[Move]:
    installed = {package.name: package for package in lock.packages}
    editable = {package.name for package in lock.editables}
    moves = []
    for name, package in project.packages.items():
        if name in editable or name in project.from_conda:
            continue
        wheel = installed.get(name)
        if wheel and _is_same(package, wheel):
            continue
        default_reason = (
            _NOT_INSTALLABLE if package.folder else "the build for the image's CUDA is installed instead"
        )
        reason = project.reasons.get(name, default_reason)
        moves.append(
            Move(name=name, locked=package.version, installed=wheel and wheel.version, reason=reason)
        )
    moves += [
        Move(name=name, locked=version, reason=_NOT_ON_PYPI)
        for name, version in project.lock.unavailable.items()
    ]
    if not project.keeps_stack:
        in_image = {package.name for package in lock.conda["python"].packages}
        names = [name for name in map(conda_name, project.lock.conda_python) if name not in in_image]
        moves += [Move(name=name, reason=_OTHER_STACK) for name in names]
    return moves


def _is_same(package: LockedPackage, wheel: Wheel) -> bool:
    if package.url and wheel.git:
        return f"@{wheel.git.rev}" in package.url
    if package.url and package.url == wheel.url:
        return True
    return package.version is None or (wheel.version is not None and v(package.version) == v(wheel.version))
