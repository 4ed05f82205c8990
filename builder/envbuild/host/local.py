"""Detects this machine's GPUs and driver with nvidia-smi."""

import platform
import re
import subprocess
from dataclasses import replace

from envbuild.core.findings import Finding
from envbuild.core.platforms import platform_of
from envbuild.host import Host
from envbuild.host.smi import read_smi
from envbuild.host.visible import visible_gpus
from envbuild.machine.places import nvidia_smi

ORIGIN = "this machine"
TIME_LIMIT_S = 20


def this_machine() -> Host:
    """Return the machine to choose versions for. If CUDA_VISIBLE_DEVICES hides every GPU, ignore that variable."""
    machine = whole_machine()
    visible = _visible_part(machine)
    return visible if visible.gpus else machine


def usable_machine() -> Host:
    """Return this machine with only the GPUs that CUDA_VISIBLE_DEVICES allows."""
    return _visible_part(whole_machine())


def _visible_part(machine: Host) -> Host:
    visible = visible_gpus()
    return machine if visible is None else only_gpus(machine, visible)


def whole_machine() -> Host:
    program = nvidia_smi()
    if program is None:
        return Host(origin=ORIGIN)
    try:
        output = _run(program, "--query-gpu=name,driver_version,compute_cap", "--format=csv,noheader")
        if "not a valid field" in output:
            # Drivers up to 470, and so every Kepler machine, refuse the whole query.
            output = _run(program, "--query-gpu=name,driver_version", "--format=csv,noheader")
    except subprocess.TimeoutExpired:
        return _broken(f"nvidia-smi timed out after {TIME_LIMIT_S} seconds.")
    except OSError as error:
        return _broken(f"{program} cannot be run: {error.strerror}.")
    host = read_smi(output, ORIGIN)
    if host.is_known or host.problems:
        return replace(host, machine=platform_of(platform.machine()))
    return _broken(f"nvidia-smi listed no GPU. It printed: {output.strip()[:200] or 'nothing'}")


def only_gpus(host: Host, chosen: list[str]) -> Host:
    """Return this machine with only the GPUs of these indices and UUIDs."""
    indices = {int(name) for name in chosen if name.isdecimal()}
    uuids = [name for name in chosen if not name.isdecimal()]
    if uuids and host.gpus and (program := nvidia_smi()):
        # The list has the MIG devices under their GPU. CUDA also accepts a prefix of a UUID.
        parts = re.split(r"(?m)^GPU \d+:", _run(program, "--list-gpus"))[1:]
        matches = {index for index, part in enumerate(parts) if any(uuid in part for uuid in uuids)}
        # Old drivers name MIG devices in another form. Any GPU may then be meant.
        indices |= matches or set(range(len(host.gpus)))
    return replace(host, gpus=tuple(gpu for index, gpu in enumerate(host.gpus) if index in indices))


def _run(program: str, *arguments: str) -> str:
    return subprocess.run(
        [program, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=TIME_LIMIT_S,
        check=False,
    ).stdout


def _broken(message: str) -> Host:
    fix = "Run nvidia-smi yourself, and look for driver errors in `dmesg`. Until it works, pass --gpu and --driver."
    return Host(origin=ORIGIN, problems=(Finding("driver-not-loaded", "error", message, fix),))
