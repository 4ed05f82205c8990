"""Suggests alternatives when no release of a framework can run on the host's GPUs."""

from packaging.specifiers import SpecifierSet

from envbuild import catalog
from envbuild.core.versions import v
from envbuild.host import Host
from envbuild.plan.choose import fitting
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.frameworks.base import is_within
from envbuild.plan.judge import missing_code
from envbuild.plan.releases import offers
from envbuild.plan.request import Request
from envbuild.plan.stack import Stack


def ways_out(stack: Stack, host: Host) -> str:
    """Return advice to use the CPU, another GPU, or a third-party build of the framework."""
    advice = ["To run on this machine's CPU instead, pass --cpu, or set `cuda: none`."]
    if gpus := suitable_gpus(stack):
        advice.append(
            f"{stack.release} runs on these GPUs, and on others of the same generations: {', '.join(gpus)}."
        )
    return " ".join(advice + vendor_advice(stack, host))


def vendor_advice(stack: Stack, host: Host) -> list[str]:
    return [
        row.advice
        for row in FRAMEWORKS[stack.framework].table.vendor_builds
        if is_within(stack.version, row.releases)
        and any(row.sm[0] <= card.sm <= row.sm[1] for card in host.cards)
    ]


def suitable_gpus(stack: Stack) -> list[str]:
    """Return a well-known GPU of each architecture that some build of the release has machine code for."""
    if not stack.is_known:
        return []
    versions = SpecifierSet(f"=={v(stack.version).public}")
    names = []
    for name in filter(None, (row.example for row in catalog.gpus().architectures)):
        host = Host.named([name], None)
        request = Request(stack.framework, versions, host, stated_platform=stack.platform)
        choice = next(fitting(request, offers(request)), None)
        if choice and not any(missing_code(choice.stack, card, None) for card in host.cards):
            names.append(name)
    return names
