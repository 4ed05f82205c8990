"""Chooses between the GPU and the CPU for the checks that run in an image."""

from envbuild.core.findings import Finding
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.host import Host
from envbuild.host.local import usable_machine
from envbuild.plan.compat import needs_forward_compatibility
from envbuild.plan.judge import judge


def engine_host(tools: Tools) -> Host:
    """Return the machine on which containers run, or an unknown host if the container engine is remote."""
    return usable_machine() if tools.engine.is_local else Host()


def device_for(environment: Environment, host: Host) -> tuple[str, list[Finding]]:
    """Return "gpu" if the image supports the host's GPU, or else "cpu". The findings say why a GPU is not used."""
    plan = environment.plan
    if plan.cuda is None or not host.gpus:
        return "cpu", []
    stack = plan.stack(keeps_compat=needs_forward_compatibility(plan, environment.target))
    obstacle = next((finding for finding in judge(stack, host) if finding.blocks), None)
    if obstacle is None:
        return "gpu", []
    message = f"The image's versions were not chosen for this machine ({host}). {obstacle.message}"
    return "cpu", [Finding("gpu-not-exercised", "info", message)]
