"""Turns the checks' outcomes into findings and a verdict."""

from __future__ import annotations

import re
from typing import Any

_MISSING_LIBRARY = re.compile(
    r"(?:Could not load (?:dynamic )?library|Error:)\W{1,3}(lib[\w+.-]{1,60}\.so[\d.]*)"
    r"|(lib[\w+.-]{1,60}\.so[\d.]*): cannot open shared object"
)
# TensorFlow names these and runs without them.
_OPTIONAL = ("libnvinfer", "libnvidia-ml", "libcupti")
_SIGNS = (
    ("gpu-too-old", r"minimum required Cuda capability"),
    ("driver-too-old", r"driver on your system is too old|driver version is insufficient"),
    ("driver-mismatch", r"forward compatibility was attempted|does not match DSO version|[Ee]rror 80[34]\b"),
    ("cudnn-mismatch", r"Loaded runtime CuDNN library"),
    (
        "compiler-missing",
        r"libdevice not found|Can't find libdevice|Failed to launch ptxas|No PTX compilation",
    ),
    ("compiler-too-new", r"unsupported toolchain|UNSUPPORTED_PTX_VERSION"),
    ("no-kernel-image", r"no kernel image is available|NO_BINARY_FOR_GPU"),
    ("out-of-memory", r"RESOURCE_EXHAUSTED|CUDA out of memory|CUDA_ERROR_OUT_OF_MEMORY"),
)
_DRIFT = ("ImportError", "AttributeError", "TypeError")
_CHECK = "`envbuild check` on this machine names a stack that fits."
_FIXES = {
    "library-missing": "Rebuild the image, with a base that has this library or with `--cuda-from conda`.",
    "system-library-missing": "Add the package that holds this library to `apt` in the profile.",
    "no-container-runtime": "Start the container with `--gpus all`, which needs the NVIDIA Container Toolkit.",
    "cpu-only-build": "Install the CUDA build, or ask for the CPU with `--device cpu`.",
    "gpu-not-visible": "Check `--gpus all`, CUDA_VISIBLE_DEVICES and nvidia-smi; the log has the framework's reason.",
    "compiler-missing": "Use a base with ptxas and libdevice, or `--cuda-from conda`.",
    "dependency-drift": "Packages of different years are mixed. Set `as_of` to the framework's day, or pin them.",
    "package-missing": "Add the package to `packages` in the profile.",
    "out-of-memory": "Free some memory, or raise the container's limit.",
    "timeout": "The log shows where it stood. On a slow machine, raise `--time-limit`.",
    "wrong-device": "Look for code or a library release that moves arrays to the CPU.",
    **dict.fromkeys(("gpu-too-old", "driver-too-old", "driver-mismatch", "no-kernel-image"), _CHECK),
    **dict.fromkeys(("compiler-too-new", "cudnn-mismatch"), _CHECK),
}


def report(checks: list[dict[str, Any]], device: str, has_cuda: bool, emulated: bool) -> dict[str, Any]:
    failed = [check for check in checks if check["status"] == "failed"]
    crashed = [
        c for c in failed if emulated and (c.get("cause") in ("crash", "timeout") or "AVX" in c["summary"])
    ]
    findings = [_failure(check, device) for check in failed if check not in crashed]
    verdict = "fail" if findings else "unknown" if crashed else None
    if crashed:
        message = (
            f"{crashed[0]['name']}: {crashed[0]['summary']}. Under emulation that says nothing of the image."
        )
        findings.append(_finding("emulation", "warning", message, "Run the smoke test on an x86-64 machine."))
    if any(check["compiled_ptx"] for check in checks):
        message = "The driver had to compile PTX, which it does again in each new container."
        findings.append(
            _finding("gpu-too-new", "warning", message, "Keep CUDA_CACHE_PATH on a mounted folder.")
        )
    saw_gpu = any(check.get("details", {}).get("gpus") for check in checks)
    if device == "cpu":
        fix = (
            "On the GPU machine, run `envbuild smoke`, or `envbuild-smoke` in the container."
            if has_cuda
            else ""
        )
        message = "The checks ran on the CPU: the GPU was not exercised."
        findings.append(_finding("gpu-not-exercised", "warning" if has_cuda else "info", message, fix))
    warned = any(finding["severity"] == "warning" for finding in findings)
    return {
        "verdict": verdict or ("warning" if warned else "ok"),
        "findings": findings,
        "device": "gpu" if device == "gpu" and saw_gpu else "cpu",
        "checks": checks,
    }


def _failure(check: dict[str, Any], device: str) -> dict[str, str]:
    cause, message = check.get("cause", "check-failed"), f"{check['name']}: {check['summary']}"
    # What CUDA says in a run on the CPU is noise.
    evidence = check["summary"] + (check["log"] if device == "gpu" else "")
    named = [first or second for first, second in _MISSING_LIBRARY.findall(evidence)]
    missing = [name for name in dict.fromkeys(named) if not name.startswith(_OPTIONAL)]
    sign = next((cause for cause, pattern in _SIGNS if re.search(pattern, evidence)), None)
    if cause in ("cpu-only-build", "wrong-device", "wrong-result"):
        pass
    elif any(name.startswith("libcuda.so") for name in missing) or "Found no NVIDIA driver" in evidence:
        cause, message = "no-container-runtime", f"{message}. The driver's libcuda.so.1 is not there"
    elif missing:
        cause = (
            "library-missing"
            if missing[0].startswith(("libcu", "libnv", "libnccl"))
            else "system-library-missing"
        )
        message += f". Not found: {', '.join(missing)}"
    elif sign:
        cause = sign
    elif check["summary"].startswith("ModuleNotFoundError"):
        cause = "package-missing"
    elif check["summary"].startswith(_DRIFT):
        cause = "dependency-drift"
    return _finding(cause, "error", message, _FIXES.get(cause, "Read this check's log."))


def _finding(cause: str, severity: str, message: str, fix: str) -> dict[str, str]:
    return {"cause": cause, "severity": severity, "message": message, "fix": fix}
