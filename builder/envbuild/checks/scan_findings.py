"""Converts the faults from the code scan into findings, with causes and remedies from `explain`."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from envbuild.catalog import distributions
from envbuild.checks.tracebacks import explained
from envbuild.core.findings import Finding
from envbuild.explain.situation import KnownFacts

# Finding a remedy may take a search of the package index, so only the first faults get one.
_MOST_EXPLAINED = 25
_NEEDS_A_GPU = ("no-container-runtime", "gpu-not-visible", "cpu-only-build", "driver-not-loaded")


def scan_findings(faults: list[dict[str, Any]], facts: KnownFacts) -> list[Finding]:
    """Return one finding for each failing name or missing module. Prefer to report a line that is certain to run."""
    by_name = defaultdict(list)
    for fault in sorted(faults, key=lambda fault: not fault["is_certain"]):
        # Every name from a missing module fails with the same error, and has the same fix.
        is_missing_module = fault["error"].startswith("ModuleNotFoundError")
        by_name[fault["error" if is_missing_module else "name"]].append(fault)
    findings = []
    for number, (fault, *others) in enumerate(by_name.values()):
        finding = _finding(fault, len(others))
        if number < _MOST_EXPLAINED:
            diagnosed = explained(finding, _traceback(fault), facts, accepts_guess=True)
            # The scan proved that the name is missing, so keep the finding even if `explain` blames the user's code.
            finding = finding if diagnosed.cause == "not-environment" else diagnosed
        module = fault["name"].partition(".")[0]
        installed = (name for name in facts.installed if module in distributions.modules_of(name))
        if finding.cause not in _NEEDS_A_GPU:
            findings.append(
                replace(finding, name=fault["name"], package=next(installed, finding.package or module))
            )
    return findings


def _finding(fault: dict[str, Any], other_places: int) -> Finding:
    consequence = "will fail" if fault["is_certain"] else "would fail if it runs"
    more = (
        f" The same goes for {other_places} more {'places' if other_places > 1 else 'place'}."
        if other_places
        else ""
    )
    return Finding(
        "package-missing" if fault["error"].startswith("ModuleNotFoundError") else "api-removed",
        "error" if fault["is_certain"] else "warning",
        f"{fault['file']}:{fault['line']} {consequence}: {fault['error'].rstrip('.')}.{more}",
        "Change that line, or choose a release of the package that supports it.",
        check="scan",
        file=fault["file"],
        line=fault["line"],
    )


def _traceback(fault: dict[str, Any]) -> str:
    """Return what a run would print on reaching the fault."""
    frame = (
        f'  File "/src/{fault["file"]}", line {fault["line"]}, in {fault["function"]}\n    {fault["code"]}\n'
    )
    return f"Traceback (most recent call last):\n{frame}{fault['log']}{fault['error']}\n"
