"""Reads nvidia-smi's output in any of its forms: the table, -L, -q and CSV."""

import re

from envbuild.core.causes import Cause
from envbuild.core.findings import Finding
from envbuild.host import Gpu, Host

_DRIVER = re.compile(r"(?:Driver|KMD) +Version *: *(\d{3}\.\d+(?:\.\d+)?)", re.IGNORECASE)
_BANNER = re.compile(r"NVIDIA-SMI +(\d{3}\.\d+(?:\.\d+)?)")
# A table row: index, name, persistence mode (on Windows the driver model), then the bus id.
_ROW = re.compile(
    r"(?:^|\|) *\d{1,3} +(\S[^|\n]{0,60}?) *(?:\b(?:On|Off|WDDM|TCC|MCDM)|N/A|ERR!) *\|\s*"
    r"(?:[0-9A-F]{4,8}:[0-9A-Fx]{2}:|N/A)",
    re.MULTILINE | re.IGNORECASE,
)
_LISTED = re.compile(r"GPU \d+: (.+?)(?: \(UUID|$)", re.MULTILINE)
_QUERIED = re.compile(r"^ *Product Name *: *(.+?) *$", re.MULTILINE)
_MODEL = re.compile(r"(NVIDIA|Tesla|GeForce|Quadro|TITAN|GRID|[AH]\d00)[ -][\w ()-]+")
_CSV_DRIVER = re.compile(r"\d{3}\.\d{2,3}(\.\d+)?")
_CAPABILITY = re.compile(r"\d{1,2}\.\d")

_FAULTS: tuple[tuple[str, Cause, str, str], ...] = (
    (
        r"couldn't communicate with the NVIDIA driver|Driver Not Loaded",
        "driver-not-loaded",
        "nvidia-smi cannot reach the driver: its kernel module is not loaded.",
        "Reboot. If that fails, reinstall the driver for the running kernel; Secure Boot can also block it.",
    ),
    (
        r"Driver/library version mismatch",
        "driver-mismatch",
        "The driver's libraries were updated, but the old kernel module is still loaded.",
        "Reboot, or unload and reload the nvidia kernel modules.",
    ),
    (
        r"couldn't find libnvidia-ml|NVML Shared Library Not Found",
        "driver-mismatch",
        "nvidia-smi cannot find the driver's libnvidia-ml library.",
        "Reinstall the driver. In a container, start it with `--gpus all`.",
    ),
    (
        r"Unable to determine the device handle|GPU is lost|fallen off the bus",
        "gpu-lost",
        "The driver has lost contact with a GPU.",
        "Power-cycle the machine, and look for Xid errors in `dmesg`.",
    ),
    (
        r"No devices (?:were )?found",
        "no-gpu",
        "The driver is loaded but sees no GPU.",
        "On a cluster, ask the scheduler for a GPU. Otherwise look for the driver's errors in `dmesg`.",
    ),
    (
        r"Failed to initialize NVML|NVIDIA-SMI has failed",
        "driver-not-loaded",
        "nvidia-smi cannot start the driver's management library.",
        "Check access to /dev/nvidia*. In a container that lost its GPUs, restart the container.",
    ),
    (
        r"nvidia-smi'?:? (?:command )?not found|not found: nvidia-smi|nvidia-smi' is not recognized",
        "driver-not-loaded",
        "nvidia-smi is not installed, so the machine seems to have no NVIDIA driver.",
        "Run it on the machine that has the GPU; on a cluster, that is a compute node.",
    ),
)


def read_smi(text: str, origin: str) -> Host:
    text = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text).replace("\u2019", "'")
    text = re.sub("[ \t]+", " ", text)
    names = _ROW.findall(text) or _LISTED.findall(text) or _QUERIED.findall(text)
    gpus, csv_driver = ([Gpu(name.strip()) for name in names], None) if names else _read_csv(text)
    driver = _DRIVER.search(text) or _BANNER.search(text)
    faults = [
        Finding(cause, "error", message, fix)
        for pattern, cause, message, fix in _FAULTS
        if re.search(pattern, text)
    ]
    return Host(tuple(gpus), driver[1] if driver else csv_driver, origin, tuple(faults[:1]))


def _read_csv(text: str) -> tuple[list[Gpu], str | None]:
    """Return the GPUs and the driver. Columns are recognised by their content, since the header is optional."""
    gpus = []
    driver = None
    for line in text.split("\n"):
        cells = [cell.strip(' "') for cell in re.split("[,;]", line)]
        driver = driver or next(filter(_CSV_DRIVER.fullmatch, cells), None)
        if name := next((cell for cell in cells if _MODEL.fullmatch(cell) and "SMI" not in cell), None):
            gpus.append(Gpu(name, next(filter(_CAPABILITY.fullmatch, cells), None)))
    return gpus, driver
