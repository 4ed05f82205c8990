"""Checks that an image starts on a driver, and that it then uses the driver's libcuda."""

import operator
import re
from collections.abc import Callable
from typing import Any

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.checks.audit.evidence import Survey, Trials
from envbuild.core.findings import Finding
from envbuild.core.remedies import SetKey
from envbuild.core.versions import v
from envbuild.plan.base_image import OTHER_BASE, forward_compatibility
from envbuild.plan.candidates import PLAIN_BASE

# The second remedy is needed if the profile sets `base_image`, because `cuda.from` does not override that key.
_PLAIN_BASE = (SetKey("conda", key="cuda.from"), SetKey(PLAIN_BASE, key="base_image"))
_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    **{">=": operator.ge, "<=": operator.le, "!=": operator.ne},
    **{"=": operator.eq, ">": operator.gt, "<": operator.lt},
}
_TERM = re.compile(rf"(\w+)({'|'.join(_OPERATORS)})(.+)")
# The brands that the driver may report for each kind of card. Recent cards of any kind can be plain `nvidia`.
_BRANDS = {
    "datacenter": ("tesla", "nvidia"),
    "workstation": ("quadro", "quadrortx", "nvidiartx"),
    "geforce": ("geforce", "geforcertx", "titan", "titanrtx"),
}


def container_findings(env: dict[str, str], survey: Survey, card: Card | None, driver: str) -> list[Finding]:
    if env.get("NVIDIA_DISABLE_REQUIRE", "").lower() not in ("1", "true"):
        for name, text in env.items():
            if name.startswith("NVIDIA_REQUIRE_") and not admits(text, card, driver):
                condition = f"{name} ({text.split()[0]} …)"
                message = f"The image's {condition} may stop it from starting on driver {driver}."
                return [Finding("driver-too-old", "error", message, OTHER_BASE, remedies=_PLAIN_BASE)]
    compat = [file.version for file in survey.libraries if "/compat/libcuda.so" in file.path and file.version]
    if compat and v(compat[0]).major > catalog.driver_branch(driver):
        subject = f"The image brings the libcuda of driver {compat[0]}, which is newer than driver {driver}"
        return [forward_compatibility(subject, v(compat[0]).major, card)]
    return []


def admits(requirement: str, card: Card | None, driver: str) -> bool:
    """Evaluate an NVIDIA_REQUIRE_* value, where a space means "or" and a comma "and". Unknown terms pass."""
    kinds = [card.kind] if card and card.kind else list(_BRANDS)
    facts = {"cuda": catalog.driver_cuda(driver), "driver": driver, "arch": card.capability if card else None}
    return not requirement.split() or any(
        all(_holds(term, facts | {"brand": brand}) for term in option.lower().split(","))
        for option in requirement.split()
        for kind in kinds
        for brand in _BRANDS[kind]
    )


def _holds(term: str, facts: dict[str, str | None]) -> bool:
    match = _TERM.fullmatch(term)
    fact = match and facts.get(match[1])
    if not match or not fact:
        return True
    if match[1] == "brand":
        return _OPERATORS[match[2]](fact, match[3])
    return not re.fullmatch(r"\d+(\.\d+)*", match[3]) or _OPERATORS[match[2]](v(fact), v(match[3]))


def shadowed_driver(trials: Trials) -> list[Finding]:
    path = next((load.path for load in trials.loads if load.name == "libcuda.so.1"), None) or ""
    if "/stubs/" not in path:
        return []
    message = f"libcuda.so.1 resolves to the link-time stub at {path}, which can hide the driver's library."
    return [Finding("driver-mismatch", "warning", message, "Remove the stubs folder from LD_LIBRARY_PATH.")]
