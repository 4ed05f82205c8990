"""Suggests a framework and CUDA version (a stack) that support the GPU and the driver, as `envbuild check` does."""

import shlex
from dataclasses import replace

from envbuild import catalog
from envbuild.core.remedies import SetKey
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
    stack = _nearest(diagnosis, situation)
    limit = _cuda_limit(diagnosis, situation)
    if stack is None:
        return replace(diagnosis, fix=f"{diagnosis.fix} {limit}".strip())
    lead = f"The nearest stack that fits is {stack}:"
    if situation.stack is None:
        lead = f"Pass --framework NAME==VERSION for the nearest stack that fits. One that does is {stack}:"
    change = first_change(situation.stack, stack) if situation.stack else None
    change = change or SetKey(f"{stack.framework}=={stack.version}", key="framework")
    return replace(diagnosis, lead=lead, remedies=(replace(change, shell=install_command(stack)),), fix=limit)


def with_cuda_build(diagnosis: Diagnosis, situation: Situation) -> Diagnosis:
    """Offer the CUDA build of a framework that was installed without CUDA, if one fits."""
    if situation.request is None or of_host(situation.host):
        return diagnosis
    request = Request(situation.request.framework, host=situation.host)
    stack = nearest_stack(situation.stack, situation.host) if situation.stack else suggest(request)[0]
    if stack is None:
        return diagnosis
    remedy = SetKey(stack.origin, key="cuda.from", shell=install_command(stack))
    return replace(diagnosis, lead=f"Install {stack}:", remedies=(remedy,))


def with_oldest_cuda(diagnosis: Diagnosis, situation: Situation) -> Diagnosis:
    """Add the oldest CUDA that supports the GPU, for the user to compare with a build that envbuild does not know."""
    sm = max((card.sm for card in situation.host.cards), default=0)
    if situation.stack or not (cuda := first_cuda_for(sm)):
        return diagnosis
    return replace(diagnosis, fix=f"{diagnosis.fix} This GPU needs a build for CUDA {cuda} or later.")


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
    host = situation.host
    installed = situation.stack
    if situation.framework is None or not host.is_known or of_host(host):
        return None
    if installed and any(fault.cause in MACHINE_CAUSES and fault.blocks for fault in situation.obstacles):
        return nearest_stack(installed, host)
    request = Request(situation.framework, host=host)
    if diagnosis.cause == "gpu-too-new":
        return _first_that_supports_the_gpu(request, installed)
    if installed is None:
        return suggest(request)[0]
    # The catalog has nothing against the installed build, so only an older CUDA could do better.
    nearest = nearest_stack(installed, host)
    return nearest if nearest and v(nearest.cuda or "0") < v(installed.cuda or "0") else None


def _first_that_supports_the_gpu(request: Request, installed: Stack | None) -> Stack | None:
    """Return the first stack whose CUDA supports the GPU, as anything compiled at run time requires."""
    first = first_cuda_for(max((card.sm for card in request.host.cards), default=0))
    if first is None or not (installed or FRAMEWORKS[request.framework].brings_cuda):
        return None
    oldest = v(installed.version if installed else "0")
    later = [offer for offer in reversed(offers(request)) if v(offer.version) >= oldest]
    for choice in recommended(request, later):
        stack = choice.stack
        has_doubts = any(finding.cause == "gpu-too-new" for finding in choice.findings)
        if stack.cuda and v(stack.cuda) >= v(first) and not has_doubts:
            is_installed = installed and (stack.version, stack.cuda) == (installed.version, installed.cuda)
            return None if is_installed else stack
    return None


def _cuda_limit(diagnosis: Diagnosis, situation: Situation) -> str:
    """Return advice on the CUDA versions that this GPU or driver supports."""
    host = situation.host
    sms = sorted(card.sm for card in host.cards)
    if diagnosis.cause == "gpu-too-new":
        first = first_cuda_for(sms[-1]) if sms else None
        return f"Support for sm_{sms[-1]} needs CUDA {first} or later." if first else ""
    if diagnosis.cause == "gpu-too-old":
        return ""
    advice = "Upgrading the driver also fixes it."
    if host.driver:
        return f"Driver {host.driver} supports CUDA up to {catalog.driver_cuda(host.driver)}. {advice}"
    return advice
