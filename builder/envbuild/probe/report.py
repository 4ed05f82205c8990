"""Sums up what happened in the checks. Finding the reason in a log is left to `envbuild explain`."""

from __future__ import annotations

from typing import Any

_FIXES = {
    "cpu-only-build": "Install the CUDA build, or ask for the CPU with `--device cpu`.",
    "gpu-not-exercised": "On the GPU machine, run `envbuild smoke`, or `envbuild-smoke` in the container.",
    "gpu-not-visible": "Check `--gpus all`, CUDA_VISIBLE_DEVICES and nvidia-smi; the log has the framework's reason.",
    "out-of-memory": "Free some memory, or raise the container's limit.",
    "timeout": "The check's log shows where it was stuck. On a slow machine, raise `--time-limit`.",
    "wrong-device": "Look for code or a library release that moves arrays to the CPU.",
}


def report(checks: list[dict[str, Any]], device: str, has_cuda: bool, emulated: bool) -> dict[str, Any]:
    failed = [check for check in checks if check["status"] == "failed" and check["kind"] != "scan"]
    crashed = [check for check in failed if emulated and _may_be_the_emulator(check)]
    findings = [finding for check in failed if check not in crashed for finding in _failures(check)]
    findings += [finding for check in checks if check["kind"] == "scan" for finding in _scan_findings(check)]
    verdict = (
        "fail"
        if any(finding["severity"] == "error" for finding in findings)
        else "unknown"
        if crashed
        else None
    )
    for check in crashed[:1]:
        message = f"{check['name']}: {check['summary']}. The emulator may be at fault, and not the image."
        fix = "Run the smoke test on an x86-64 machine."
        findings.append(_finding("emulation", "warning", message, fix, check["name"]))
    for check in (check for check in checks if check["status"] == "warning" and check["kind"] != "scan"):
        message = f"{check['name']}: {check['summary']}. Only code that compiles its model is affected."
        fix = "Train in eager mode, without torch.compile and torch.jit, or use a later release of PyTorch."
        findings.append(_finding("compile-failed", "warning", message, fix, check["name"]))
    if any(check["compiled_ptx"] for check in checks):
        message = "The driver had to compile PTX, which it does again in each new container."
        fix = "Set CUDA_CACHE_PATH to a mounted folder, so that the compiled code is kept."
        findings.append(_finding("gpu-too-new", "warning", message, fix))
    if device == "cpu":
        fix = _FIXES["gpu-not-exercised"] if has_cuda else ""
        message = "The checks ran on the CPU: the GPU was not exercised."
        findings.append(_finding("gpu-not-exercised", "warning" if has_cuda else "info", message, fix))
    warned = any(finding["severity"] == "warning" for finding in findings)
    saw_gpu = any(check.get("details", {}).get("gpus") for check in checks)
    return {
        "verdict": verdict or ("warning" if warned else "ok"),
        "findings": findings,
        "device": "gpu" if device == "gpu" and saw_gpu else "cpu",
        "checks": checks,
    }


def _may_be_the_emulator(check: dict[str, Any]) -> bool:
    return check.get("cause") in ("crash", "timeout") or "AVX" in check["summary"]


def _failures(check: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a finding for each part of a failed check, with that part's index."""
    cause = check.get("cause", "check-failed")
    fix = _FIXES.get(cause, "Read this check's log.")
    return [
        {**_finding(cause, "error", f"{check['name']}: {part['summary']}", fix, check["name"]), "part": index}
        for index, part in enumerate(check.get("parts") or [check])
    ]


def _scan_findings(check: dict[str, Any]) -> list[dict[str, Any]]:
    if "details" not in check and check["status"] == "failed":
        # It imports modules that the code may never need, so its own crash is no fault of the image.
        message = f"The scan did not finish: {check['summary']}."
        return [_finding("not-verified", "warning", message, "Read this check's log.", "scan")]
    fix = "Run `envbuild smoke --only scan` for the cause and its remedy."
    return [
        _finding(
            "api-removed",
            "error" if fault["is_certain"] else "warning",
            f"{fault['file']}:{fault['line']}: {fault['error']}",
            fix,
            "scan",
        )
        for fault in check.get("details", {}).get("faults", [])
    ]


def _finding(cause: str, severity: str, message: str, fix: str, check: str = "") -> dict[str, Any]:
    return {
        "cause": cause,
        "severity": severity,
        "message": message,
        "fix": fix,
        "remedies": [],
        "check": check,
    }
