"""Whether a machine can build images and give them a GPU, and which shipped profiles fit it."""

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

# The bases, one image and its scratch space.
ENOUGH_DISK_GB = 25


@dataclass(frozen=True)
class Examination:
    host: Host
    findings: list[Finding]
    engine: EngineReport | None
    fitting: dict[str, Verdict]
    slurm: list[GpuNodes]


def examine(given: Host | None, tools: Tools) -> Examination:
    """The engine is examined only where the host is this machine."""
    host = given or whole_machine()
    findings, report = advice.of_host(host), None
    if given is None:
        try:
            report = tools.engine.report()
            findings += _of_engine(tools.engine, report, host)
        except OutsideError as error:
            message = f"{error.message[0].upper()}{error.message[1:]}."
            findings.append(Finding("no-engine", "error", message, error.fix))
    slurm = gpus_in_slurm() if given is None else []
    if slurm and not host.is_known:
        asking = shlex.join(["srun", f"--partition={slurm[0].partition}", "--gres=gpu:1", "nvidia-smi"])
        fix = f"Ask one of those nodes: `{asking} > node.txt`. Then pass `--smi node.txt` to any command."
        message = "This node has no GPU, and Slurm does not tell the driver of the nodes that have."
        findings.append(Finding("no-gpu", "warning", message, fix))
    elif not host.is_known and not host.problems:
        fix = (
            "Images can still be built here. To judge another machine, pass its nvidia-smi output with --smi."
        )
        findings.append(
            Finding("no-gpu", "warning", "This machine has no nvidia-smi, and so no usable GPU.", fix)
        )
    names = shipped_profiles() if host.is_known else ()
    projects = {name: Project(load_profile(name)) for name in names}
    verdicts = {name: verdict(_of_profile(project, host)) for name, project in projects.items()}
    fitting: dict[str, Verdict] = {name: each for name, each in verdicts.items() if each in ("ok", "warning")}
    return Examination(host, findings, report, fitting, slurm)


def _of_profile(project: Project, host: Host) -> list[Finding]:
    return judge(
        project.plan.stack(keeps_compat=needs_forward_compatibility(project.plan, project.target)), host
    )


def _of_engine(engine: Engine, report: EngineReport, host: Host) -> list[Finding]:
    findings = []
    if not engine.is_local:
        message = f"The engine at {engine.address} is on another machine, whose GPUs are not those shown."
        findings.append(
            Finding("remote-engine", "warning", message, "Paste its nvidia-smi output with --smi.")
        )
    elif host.gpus and report.gpu_runtime is None:
        message = "No NVIDIA Container Toolkit was found, so containers cannot use the GPU."
        findings.append(Finding("no-container-runtime", "error", message, TOOLKIT_FIX))
    if report.free_gb is not None and report.free_gb < ENOUGH_DISK_GB:
        message = f"The engine has {report.free_gb} GB free, and a build can need {ENOUGH_DISK_GB}."
        fix = (
            f"Free some room in {report.workplace}, or name another folder in ENVBUILD_SCRATCH_DIR."
            if report.workplace
            else "`docker system df` shows what fills it."
        )
        findings.append(Finding("low-disk", "warning", message, fix))
    if engine.emulates(DEFAULT_PLATFORM):
        message = f"The engine is {report.architecture}, so {DEFAULT_PLATFORM} images build under emulation, slowly."
        fix = f"For images that run here, pass --platform {Platform.ARM64}, and --cpu if there is no GPU."
        # Beside a GPU the processor is the one to build for, and `init` does so.
        findings.append(Finding("emulation", "info" if host.gpus else "warning", message, fix))
    return findings
