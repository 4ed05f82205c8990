"""Checks whether a library has code for a GPU. Each library file is checked separately."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.checks.audit.evidence import Library
from envbuild.core.findings import Finding, Severity
from envbuild.core.versions import v

# Training always needs a core library, needs a lazy one for some operations, and never needs an optional one.
Role = Literal["core", "lazy", "optional"]
# How a GPU can run a library, best first: as machine code, as PTX that the driver compiles, or not at all.
Route = Literal["native", "ptx", "ptx-too-new", "none"]

_BEST_FIRST: tuple[Route, ...] = get_args(Route)
_SEVERITY: dict[Role, Severity] = {"core": "error", "lazy": "warning", "optional": "info"}
_CONSEQUENCE: dict[Role, str] = {
    "core": "",
    "lazy": " Only the operations that use it would fail.",
    "optional": " Training does not need it.",
}
_OTHER_BUILD = "Install a release that has code for this GPU, or compile it for this GPU."
_MAX_LISTED_FILES = 5


@dataclass(frozen=True)
class Target:
    sm: int
    suffix: str
    # The PTX version, or None for machine code.
    ptx: str | None

    def reaches(self, sm: int) -> bool:
        if self.suffix == "a":
            return sm == self.sm
        crosses_generations = self.ptx and not self.suffix
        return self.sm <= sm and bool(crosses_generations or self.sm // 10 == sm // 10)


@cache
def target(text: str) -> Target:
    match = re.fullmatch(r"[a-z]+_(\d+)([af]?)(?:@(.*))?", text)
    assert match is not None
    return Target(int(match[1]), match[2], match[3])


@dataclass(frozen=True)
class Judged:
    library: Library
    label: str
    role: Role

    @property
    def targets(self) -> set[Target]:
        return {target(text) for code in self.library.code for text in code.targets}

    def route(self, sm: int, driver: str | None = None) -> Route:
        counts: Counter[Route] = Counter()
        for code in self.library.code:
            routes = {_route(target(text), sm, driver) for text in code.targets}
            counts[min(routes, key=_BEST_FIRST.index)] += code.count
        # NVIDIA's libraries need only the kernels written for this GPU, but a framework needs all of its kernels.
        if not self.library.is_nvidia and counts["ptx-too-new"] > counts["native"] + counts["ptx"]:
            return "ptx-too-new"
        return next(route for route in _BEST_FIRST if counts[route] or route == "none")


def _route(code: Target, sm: int, driver: str | None) -> Route:
    if not code.reaches(sm):
        return "none"
    if code.ptx is None:
        return "native"
    is_too_new = driver and v(catalog.ptx_cuda(code.ptx)) > v(catalog.driver_cuda(driver))
    return "ptx-too-new" if is_too_new else "ptx"


def coverage_findings(judged: list[Judged], card: Card, driver: str | None) -> list[Finding]:
    groups: dict[tuple[Route, Role, bool], list[Judged]] = {}
    for file in judged:
        route = file.route(card.sm, driver)
        is_too_old = route == "none" and card.sm < min(code.sm for code in file.targets)
        if route != "native" and not (file.role == "optional" and route == "ptx"):
            groups.setdefault((route, file.role, is_too_old), []).append(file)
    return [_finding(group, card, driver, route, too_old) for (route, _, too_old), group in groups.items()]


def _finding(group: list[Judged], card: Card, driver: str | None, route: Route, is_too_old: bool) -> Finding:
    role = group[0].role
    names = ", ".join(file.label for file in group[:_MAX_LISTED_FILES])
    if len(group) > _MAX_LISTED_FILES:
        names += f" and {len(group) - _MAX_LISTED_FILES} more"
    targets = {code for file in group for code in file.targets}
    severity = _SEVERITY[role] if card.verified or role != "core" else "warning"
    fix = "" if role == "optional" else _OTHER_BUILD
    if route == "ptx":
        message = f"{names} has only PTX for {card}. The driver must compile it, which is slow and can fail."
        if role == "core":
            return Finding("gpu-too-new", "warning", message, fix)
        return Finding("gpu-too-new", "info", message)
    if route == "ptx-too-new":
        newest = max((code.ptx for code in targets if code.ptx and code.reaches(card.sm)), key=v)
        message = (
            f"On {card}, {names} needs its PTX {newest} compiled, which needs a driver for CUDA "
            f"{catalog.ptx_cuda(newest)}. Driver {driver} goes up to {catalog.driver_cuda(driver or '0')}."
        )
        return Finding("compiler-too-new", severity, message + _CONSEQUENCE[role], fix)
    listed = ", ".join(f"sm_{sm}" for sm in sorted({code.sm for code in targets}))
    message = f"There is no code for {card} in {names}, only for {listed}.{_CONSEQUENCE[role]}"
    return Finding("gpu-too-old" if is_too_old else "gpu-too-new", severity, message, fix)
