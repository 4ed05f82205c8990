"""Findings about ptxas and libdevice, with which XLA compiles at run time."""

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.checks.audit.evidence import Ptxas, Trials
from envbuild.checks.audit.installed import Installed
from envbuild.core.findings import Finding, Severity
from envbuild.core.remedies import SetKey

_COMPILERS = SetKey("true", key="compilers")
_SUPPLY = f"Install NVIDIA's nvcc wheel for this CUDA, or use a `devel` base, as {_COMPILERS.in_words} does."


def absent_tools(framework: Installed, trials: Trials, is_complete: bool) -> list[Finding]:
    """`is_complete` is false for a path, whose machine may have what the path lacks."""
    if not framework.layout.compiles:
        return []
    always_compiles = framework.is_since(framework.layout.compiles_on_request_before or "0")
    worst: Severity = "error" if is_complete and always_compiles else "warning"
    place = (
        f"where {framework.name} looks" if is_complete else "in this environment, so the machine must have it"
    )
    found = []
    if trials.libdevice is None:
        found.append(_missing(worst, f"libdevice is not {place}."))
    if trials.ptxas is None:
        # TensorFlow falls back on the driver's compiler.
        severity = worst if framework.layout.compiles_on_request_before is None else "warning"
        found.append(_missing(severity, f"ptxas is not {place}."))
    elif trials.ptxas.error:
        message = f"{trials.ptxas.path} does not run: {trials.ptxas.error}"
        found.append(_missing(worst, message))
    return found


def _missing(severity: Severity, message: str) -> Finding:
    return Finding("compiler-missing", severity, message, _SUPPLY, remedies=(_COMPILERS,))


def ptxas_for(ptxas: Ptxas | None, card: Card) -> list[Finding]:
    if ptxas is None or card.sm not in ptxas.refusals:
        return []
    toolkit = catalog.toolkit(ptxas.version or "0")
    message = f"ptxas {ptxas.version} at {ptxas.path} is the one that is found, and cannot compile for {card}"
    message += f": {ptxas.refusals[card.sm]}"
    if toolkit and card.sm > toolkit.sm[1]:
        return [
            Finding("gpu-too-new", "warning", message, "Use a newer ptxas, or XLA leaves it to the driver.")
        ]
    return [
        Finding("gpu-too-old", "error", message, "Put the ptxas of the framework's own CUDA first on PATH.")
    ]
