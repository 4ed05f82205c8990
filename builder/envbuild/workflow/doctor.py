"""Whether this machine can build images and give them a GPU."""

import contextlib
import shutil

from envbuild.engine.client import Engine
from envbuild.engine.containers import TOOLKIT_FIX
from envbuild.errors import OutsideError
from envbuild.findings import Finding
from envbuild.host import Host

# The bases, one image and its scratch space.
ENOUGH_DISK_GB = 25


def examine_engine(host: Host) -> tuple[dict[str, object] | None, list[Finding]]:
    try:
        engine = Engine()
        info = engine.info
    except OutsideError as error:
        return None, [
            Finding("no-engine", "error", f"{error.message[0].upper()}{error.message[1:]}.", error.fix)
        ]
    findings, runtime, free_gb = [], _gpu_runtime(engine), None
    if not engine.is_local:
        message = f"The engine at {engine.address} is on another machine, whose GPUs are not those shown."
        findings.append(
            Finding("remote-engine", "warning", message, "Paste its nvidia-smi output with --smi.")
        )
    elif host.gpus and runtime is None:
        message = "No NVIDIA Container Toolkit was found, so containers cannot use the GPU."
        findings.append(Finding("no-container-runtime", "error", message, TOOLKIT_FIX))
    if engine.is_local:
        with contextlib.suppress(OSError, KeyError):
            free_gb = shutil.disk_usage(info["DockerRootDir"]).free // 10**9
    if free_gb is not None and free_gb < ENOUGH_DISK_GB:
        message = f"The engine has {free_gb} GB free, and a build can need {ENOUGH_DISK_GB}."
        findings.append(Finding("low-disk", "warning", message, "`docker system df` shows what fills it."))
    if engine.is_emulating:
        message = (
            f"The engine is {info.get('Architecture')}, so linux/amd64 images build under emulation, slowly."
        )
        findings.append(Finding("emulation", "warning", message, "Build on an x86-64 machine where you can."))
    name = "Podman" if engine.is_podman else "Docker"
    return {
        "name": name,
        "version": info.get("ServerVersion"),
        "gpu_runtime": runtime,
        "free_gb": free_gb,
    }, findings


def _gpu_runtime(engine: Engine) -> str | None:
    if engine.uses_cdi:
        return "CDI"
    # No runtime needs to be registered: the engine looks for the hook itself.
    hooks = ("nvidia-container-runtime-hook", "nvidia-cdi-hook")
    if "nvidia" in (engine.info.get("Runtimes") or {}) or any(map(shutil.which, hooks)):
        return "NVIDIA Container Toolkit"
    return "Docker Desktop" if "Docker Desktop" in engine.info.get("OperatingSystem", "") else None
