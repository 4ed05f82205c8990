"""The way out of a fault of the GPU or the driver: the nearest stack that fits, as `check` finds it."""

import shlex
from dataclasses import replace

from envbuild import catalog
from envbuild.core.remedies import Remedy, SetKey
from envbuild.core.versions import v
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.situation import Situation
from envbuild.plan.advice import MACHINE_CAUSES, of_host, suggest
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.nearest import first_change, nearest_stack, recommended
from envbuild.plan.releases import offers
from envbuild.plan.request import Request
from envbuild.plan.stack import Stack


def with_stack(diagnosis: Diagnosis, situation: Situation) -> Diagnosis:
    stack, limit = _nearest(diagnosis, situation), _limit(diagnosis, situation)
    if stack is None:
        return replace(diagnosis, fix=f"{diagnosis.fix} {limit}".strip())
    lead = f"The nearest stack that fits is {stack}:"
    if situation.stack is None:
        lead = f"Pass --framework NAME==VERSION for the nearest stack that fits. One that does is {stack}:"
    return replace(diagnosis, lead=lead, remedies=(_remedy(stack, situation.stack),), fix=limit)


def with_cuda_build(diagnosis: Diagnosis, situation: Situation) -> Diagnosis:
    """For a framework that was installed without CUDA: the same release with it, where that fits."""
    if situation.request is None or of_host(situation.host):
        return diagnosis
    request = Request(situation.request.framework, host=situation.host)
    stack = nearest_stack(situation.stack, situation.host) if situation.stack else suggest(request)[0]
    if stack is None:
        return diagnosis
    remedy = SetKey(stack.origin, key="cuda.from", shell=install_command(stack))
    return replace(diagnosis, lead=f"Take {stack}:", remedies=(remedy,))


def first_cuda_for(sm: int) -> str | None:
    return next((row.version for row in catalog.cuda().toolkits if row.sm[0] <= sm <= row.sm[1]), None)


def last_cuda_for(sm: int) -> str | None:
    return next((row.version for row in reversed(catalog.cuda().toolkits) if row.sm[0] <= sm), None)


def install_command(stack: Stack) -> str:
    framework = FRAMEWORKS[stack.framework]
    words = ["pip", "install", *framework.requirements(stack)]
    if index := framework.own_index(stack):
        words += ["--find-links" if index.is_flat else "--extra-index-url", index.url]
    return shlex.join(words)


def _nearest(diagnosis: Diagnosis, situation: Situation) -> Stack | None:
    host, installed = situation.host, situation.stack
    if situation.framework is None or not host.is_known or of_host(host):
        return None
    if installed and any(each.cause in MACHINE_CAUSES and each.blocks for each in situation.obstacles):
        return nearest_stack(installed, host)
    request = Request(situation.framework, host=host)
    if diagnosis.cause == "gpu-too-new":
        return _next_that_knows_the_gpu(request, installed)
    if installed is None:
        return suggest(request)[0]
    # The catalog has nothing against the installed build, so only an older CUDA could do better.
    nearest = nearest_stack(installed, host)
    return nearest if nearest and v(nearest.cuda or "0") < v(installed.cuda or "0") else None


def _next_that_knows_the_gpu(request: Request, installed: Stack | None) -> Stack | None:
    """Code for an earlier GPU may run on it, but whatever is compiled at run time needs its own CUDA."""
    first = first_cuda_for(max((card.sm for card in request.host.cards), default=0))
    if first is None or not (installed or FRAMEWORKS[request.framework].brings_cuda):
        return None
    later = [
        each for each in reversed(offers(request)) if not installed or v(each.version) >= v(installed.version)
    ]
    for choice in recommended(request, later):
        stack, has_doubts = choice.stack, any(each.cause == "gpu-too-new" for each in choice.findings)
        if stack.cuda and v(stack.cuda) >= v(first) and not has_doubts:
            is_installed = installed and (stack.version, stack.cuda) == (installed.version, installed.cuda)
            return None if is_installed else stack
    return None


def _remedy(stack: Stack, installed: Stack | None) -> Remedy:
    change = first_change(installed, stack) if installed else None
    change = change or SetKey(f"{stack.framework}=={stack.version}", key="framework")
    return replace(change, shell=install_command(stack))


def _limit(diagnosis: Diagnosis, situation: Situation) -> str:
    """Which CUDA anything else must be built with."""
    host = situation.host
    sms = sorted(card.sm for card in host.cards)
    if diagnosis.cause == "gpu-too-new":
        first = first_cuda_for(sms[-1]) if sms else None
        return f"CUDA knows sm_{sms[-1]} from {first} on." if first else ""
    if diagnosis.cause == "gpu-too-old":
        return ""
    known = (
        f"Driver {host.driver} knows CUDA up to {catalog.driver_cuda(host.driver)}. " if host.driver else ""
    )
    return f"{known}A newer driver mends it too."
