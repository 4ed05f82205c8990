"""Sums up what happened in the checks. Finding the reason in a log is left to `envbuild explain`."""

from __future__ import annotations

from typing import Any

_FIXES = {
    "cpu-only-build": "Install the CUDA build, or ask for the CPU with `--device cpu`.",
    "gpu-not-visible": "Check `--gpus all`, CUDA_VISIBLE_DEVICES and nvidia-smi; the log has the framework's reason.",
    "out-of-memory": "Free some memory, or raise the container's limit.",
    "timeout": "The log shows where it stood. On a slow machine, raise `--time-limit`.",
    "wrong-device": "Look for code or a library release that moves arrays to the CPU.",
}


def report(checks: list[dict[str, Any]], device: str, has_cuda: bool, emulated: bool) -> dict[str, Any]:
    failed = [check for check in checks if check["status"] == "failed"]
    crashed = [check for check in failed if emulated and _may_be_the_emulator(check)]
    findings = [finding for check in failed if check not in crashed for finding in _failures(check)]
    verdict = "fail" if findings else "unknown" if crashed else None
    for check in crashed[:1]:
        message = f"{check['name']}: {check['summary']}. Under emulation that says nothing of the image."
        fix = "Run the smoke test on an x86-64 machine."
        findings.append(_finding("emulation", "warning", message, fix, check["name"]))
    findings += [_compiler_failure(check) for check in checks if check["status"] == "warning"]
    if any(check["compiled_ptx"] for check in checks):
        message = "The driver had to compile PTX, which it does again in each new container."
        findings.append(
            _finding("gpu-too-new", "warning", message, "Keep CUDA_CACHE_PATH on a mounted folder.")
        )
    if device == "cpu":
        fix = "On the GPU machine, run `envbuild smoke`, or `envbuild-smoke` in the container."
        message = "The checks ran on the CPU: the GPU was not exercised."
        findings.append(
            _finding("gpu-not-exercised", "warning" if has_cuda else "info", message, fix if has_cuda else "")
        )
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
    """One for each part, with that part's index."""
    cause, parts = check.get("cause", "check-failed"), check.get("parts")
    fix = _FIXES.get(cause, "Read this check's log.")
    return [
        {**_finding(cause, "error", f"{check['name']}: {part['summary']}", fix, check["name"]), "part": at}
        for at, part in enumerate(parts or [check])
    ]


def _compiler_failure(check: dict[str, Any]) -> dict[str, Any]:
    message = f"{check['name']}: {check['summary']}. Only code that compiles its model is affected."
    fix = "Train eagerly, without torch.compile and torch.jit, or take a later release."
    return _finding("compile-failed", "warning", message, fix, check["name"])


def _finding(cause: str, severity: str, message: str, fix: str, check: str = "") -> dict[str, Any]:
    return {
        "cause": cause,
        "severity": severity,
        "message": message,
        "fix": fix,
        "remedies": [],
        "check": check,
    }
