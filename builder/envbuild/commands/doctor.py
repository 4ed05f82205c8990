"""Checks whether a machine can build images and give them a GPU, and which shipped profiles fit it."""

import shlex
from dataclasses import dataclass

from envbuild.core.errors import OutsideError
from envbuild.core.findings import Finding, Verdict, verdict
from envbuild.core.platforms import DEFAULT_PLATFORM, Platform
from envbuild.engine.protocols import TOOLKIT_FIX, Engine, EngineReport
from envbuild.engine.tools import Tools
from envbuild.environment.project import Project
from envbuild.host import Host
from envbuild.host.local import whole_machine
from envbuild.host.slurm import GpuNodes, gpus_in_slurm
from envbuild.plan import advice
from envbuild.plan.compat import needs_forward_compatibility
from envbuild.plan.judge import judge
from envbuild.profile.load import load_profile, shipped_profiles

# This is enough for the base images, one built image and its scratch space.
ENOUGH_DISK_GB = 25


@dataclass(frozen=True)
class Examination:
    host: Host
    findings: list[Finding]
    engine: EngineReport | None
    fitting: dict[str, Verdict]
    slurm: list[GpuNodes]


def examine(other_host: Host | None, tools: Tools) -> Examination:
    """Examine `other_host`, or else this machine with its engine and Slurm."""
    host = other_host or whole_machine()
    findings = advice.of_host(host)
    report = None
    if other_host is None:
        try:
            report = tools.engine.report()
            findings += _check_engine(tools.engine, report, host)
        except OutsideError as error:
            message = f"{error.message[0].upper()}{error.message[1:]}."
            findings.append(Finding("no-engine", "error", message, error.fix))
    slurm = gpus_in_slurm() if other_host is None else []
    if slurm and not host.is_known:
        srun = shlex.join(["srun", f"--partition={slurm[0].partition}", "--gres=gpu:1", "nvidia-smi"])
        message = "This node has no GPU, and Slurm does not report the driver version of the GPU nodes."
        fix = f"Run `{srun} > node.txt`. Then pass `--smi node.txt` to `doctor`, `revive` or `build`."
        findings.append(Finding("no-gpu", "warning", message, fix))
    elif not host.is_known and not host.problems:
        message = "nvidia-smi was not found, so this machine has no usable GPU."
        fix = "You can still build images here. To check another machine, pass its nvidia-smi output with --smi."
        findings.append(Finding("no-gpu", "warning", message, fix))
    return Examination(host, findings, report, _fitting_profiles(host) if host.is_known else {}, slurm)


def _fitting_profiles(host: Host) -> dict[str, Verdict]:
    fitting: dict[str, Verdict] = {}
    for name in shipped_profiles():
        project = Project(load_profile(name))
        stack = project.plan.stack(keeps_compat=needs_forward_compatibility(project.plan, project.target))
        if (outcome := verdict(judge(stack, host))) in ("ok", "warning"):
            fitting[name] = outcome
    return fitting


def _check_engine(engine: Engine, report: EngineReport, host: Host) -> list[Finding]:
    findings = []
    if not engine.is_local:
        message = (
            f"The container engine at {engine.address} is remote, so containers get that machine's GPUs."
        )
        fix = "To check those GPUs, pass that machine's nvidia-smi output with --smi."
        findings.append(Finding("remote-engine", "warning", message, fix))
    elif host.gpus and report.gpu_runtime is None:
        message = "No NVIDIA Container Toolkit was found, so containers cannot use the GPU."
        findings.append(Finding("no-container-runtime", "error", message, TOOLKIT_FIX))
    if report.free_gb is not None and report.free_gb < ENOUGH_DISK_GB:
        message = f"The engine has {report.free_gb} GB free, and a build can need {ENOUGH_DISK_GB} GB."
        fix = (
            f"Free some disk space in {report.workplace}, or set ENVBUILD_SCRATCH_DIR to another folder."
            if report.workplace
            else "Run `docker system df` to see what uses the disk space."
        )
        findings.append(Finding("low-disk", "warning", message, fix))
    if engine.emulates(DEFAULT_PLATFORM):
        message = f"The engine is {report.architecture}, so {DEFAULT_PLATFORM} images build under emulation, slowly."
        fix = f"For images that run here, pass --platform {Platform.ARM64}, and --cpu if there is no GPU."
        # On a machine with a GPU, `init` already chooses that machine's platform.
        findings.append(Finding("emulation", "info" if host.gpus else "warning", message, fix))
    return findings
