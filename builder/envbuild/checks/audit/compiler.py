"""Findings about ptxas and libdevice, with which XLA compiles at run time."""

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.checks.audit.evidence import Ptxas, Trials
from envbuild.checks.audit.installed import Installed
from envbuild.core.findings import Finding, Severity
from envbuild.core.remedies import SetKey

_COMPILERS = SetKey("true", key="compilers")
_INSTALL_NVCC = f"Install the nvcc wheel for this CUDA version, or set {_COMPILERS.in_words} in a profile."


def absent_tools(framework: Installed, trials: Trials, is_complete: bool) -> list[Finding]:
    """Report a missing ptxas or libdevice.

    `is_complete` is true for an image. It is false for a virtualenv, which may use the host's copies of these tools.
    """
    if not framework.layout.compiles:
        return []
    always_compiles = framework.is_since(framework.layout.compiles_on_request_before or "0")
    max_severity: Severity = "error" if is_complete and always_compiles else "warning"
    absent = f"was not found where {framework.name} looks for it"
    if not is_complete:
        absent = "is not in this environment, so the machine must provide it"
    findings = []
    if trials.libdevice is None:
        findings.append(_missing(max_severity, f"libdevice {absent}."))
    if trials.ptxas is None:
        # TensorFlow falls back on the driver's compiler.
        severity = max_severity if framework.layout.compiles_on_request_before is None else "warning"
        findings.append(_missing(severity, f"ptxas {absent}."))
    elif trials.ptxas.error:
        findings.append(_missing(max_severity, f"{trials.ptxas.path} does not run: {trials.ptxas.error}"))
    return findings


def _missing(severity: Severity, message: str) -> Finding:
    return Finding("compiler-missing", severity, message, _INSTALL_NVCC, remedies=(_COMPILERS,))


def ptxas_for(ptxas: Ptxas | None, card: Card) -> list[Finding]:
    if ptxas is None or card.sm not in ptxas.refusals:
        return []
    toolkit = catalog.toolkit(ptxas.version or "0")
    refusal = ptxas.refusals[card.sm]
    message = f"XLA uses ptxas {ptxas.version} at {ptxas.path}, which cannot compile for {card}: {refusal}"
    if toolkit and card.sm > toolkit.sm[1]:
        fix = "Install a newer ptxas. Otherwise XLA falls back on the driver's compiler."
        return [Finding("gpu-too-new", "warning", message, fix)]
    fix = "Put the ptxas of the framework's own CUDA version first on PATH."
    return [Finding("gpu-too-old", "error", message, fix)]
