"""Applies every rule to a stack, for each GPU of a host."""

from envbuild import catalog
from envbuild.catalog.gpu_names import Card, is_other_vendor, known_names
from envbuild.core.errors import did_you_mean
from envbuild.core.findings import Finding, ranked, unknown
from envbuild.core.platforms import Platform
from envbuild.host import Gpu, Host
from envbuild.plan import rules
from envbuild.plan.base_image import image_starts
from envbuild.plan.faults import known_faults
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.platform_rules import is_published, platform_suits_gpu, platform_suits_machine, unpublished
from envbuild.plan.stack import Stack

CAPABILITY_HINT = "Give its compute capability in place of the name, such as 8.6 or sm_86."


def judge(stack: Stack, host: Host) -> list[Finding]:
    if not is_published(stack):
        return [unpublished(stack)]
    findings = [rules.python_range(stack), *_of_release(stack)]
    if stack.cuda is None:
        return ranked(filter(None, findings))
    findings += [rules.cuda_suits_build(stack), rules.cudnn_suits_build(stack)]
    if stack.is_planned and not any(card.is_on_arm for card in host.cards):
        findings.append(platform_suits_machine(stack.platform, host.machine))
    too_old = rules.driver_floor(stack, host.driver) if host.driver else None
    # If the driver is too old, any other finding about it would only repeat that.
    driver = None if too_old else host.driver
    findings.append(too_old or rules.ptxas_suits_driver(stack, driver))
    for gpu, cards in host.candidates.items():
        findings += of_gpu(gpu, {card: _of_card(stack, card, driver) for card in cards})
    if driver and not host.cards:
        findings.append(image_starts(stack, None, driver))
    return ranked(filter(None, findings))


def unknown_gpu(name: str) -> Finding:
    if is_other_vendor(name):
        fix = "CUDA needs an NVIDIA GPU. For the CPU alone, pass --cpu or set `cuda: none`."
        return unknown("unknown-gpu", f"'{name}' is not an NVIDIA GPU.", fix)
    fix = did_you_mean(name, known_names()) + CAPABILITY_HINT
    return unknown("unknown-gpu", f"The catalog has no GPU named '{name}'.", fix)


def unknown_release(framework: str, version: str) -> Finding:
    releases = FRAMEWORKS[framework].releases()
    return unknown(
        "unknown-release",
        f"The catalog has {framework} {releases[0].version} to {releases[-1].version}, but not {version}.",
        "A newer release can be built if the profile pins it and sets `cuda`; `envbuild smoke` then tests it.",
    )


def _of_release(stack: Stack) -> list[Finding]:
    findings = [] if stack.is_known else [unknown_release(stack.framework, stack.version)]
    if stack.build and "exists" in stack.build.unverified:
        message = f"The {stack.build.name} build of {stack.release} is not verified to exist."
        findings.append(Finding("wheel-unavailable", "warning", message, "`envbuild lock` looks for it."))
    from_toolkit = stack.origin == "conda" and not FRAMEWORKS[stack.framework].brings_cuda
    if from_toolkit and stack.platform is Platform.ARM64:
        message = f"conda-forge is not verified to have CUDA {stack.cuda} and cuDNN {stack.cudnn} for Arm."
        findings.append(Finding("wheel-unavailable", "warning", message, "`envbuild lock` looks for them."))
    if from_toolkit and stack.ptxas is None:
        message = "No ptxas package suits a driver this old. TensorFlow runs without it, but JAX may fail."
        fix = "Use a `base_image` that has the CUDA toolkit."
        findings.append(Finding("compiler-missing", "warning", message, fix))
    return findings


def _of_card(stack: Stack, card: Card, driver: str | None) -> list[Finding]:
    if catalog.architecture(card.capability) is None and card.sm > 20:
        return [unknown("unknown-gpu", f"The catalog has no architecture for {card}.", "Update envbuild.")]
    findings = [
        rules.driver_drives_gpu(card, driver) if driver else None,
        *missing_code(stack, card, driver),
        platform_suits_gpu(stack.platform, card, stack.is_planned),
        image_starts(stack, card, driver) if driver else None,
    ]
    # Keep only the most important finding of each cause.
    first_by_cause: dict[str, Finding] = {}
    for finding in ranked(filter(None, findings)):
        first_by_cause.setdefault(finding.cause, finding)
    return with_faults(list(first_by_cause.values()), known_faults(stack, card))


def missing_code(stack: Stack, card: Card, driver: str | None) -> list[Finding]:
    """Return a finding for each part of the stack that has no machine code for the card."""
    findings = [
        rules.framework_covers_gpu(stack, card, driver),
        rules.toolkit_covers_gpu(stack, card),
        rules.cudnn_covers_gpu(stack, card),
        rules.ptxas_knows_gpu(stack, card),
    ]
    return list(filter(None, findings))


def with_faults(findings: list[Finding], faults: list[Finding]) -> list[Finding]:
    """Add the findings of known bugs (`faults`), skipping any whose cause already rules the stack out.

    A blocking fault replaces the warning that the GPU must compile PTX. If there is no such warning, the fault is
    dropped, because the build then has machine code for the GPU, as a third-party build may.
    """
    merged = list(findings)
    for fault in sorted(faults, key=lambda fault: not fault.blocks):
        same_cause = [finding for finding in merged if finding.cause == fault.cause]
        if any(finding.blocks for finding in same_cause):
            continue
        if not fault.blocks:
            merged.append(fault)
        elif same_cause:
            merged = [*(finding for finding in merged if finding not in same_cause), fault]
    return merged


def of_gpu(gpu: Gpu, by_card: dict[Card, list[Finding]]) -> list[Finding]:
    """Return the findings of all cards that the name may mean. If only some are ruled out, ask which is meant."""
    if not by_card:
        return [unknown_gpu(gpu.name)]
    blocked = [card for card, findings in by_card.items() if any(finding.blocks for finding in findings)]
    if len(blocked) in (0, len(by_card)):
        return [finding for findings in by_card.values() for finding in findings]
    fitting = ", ".join(str(card) for card in by_card if card not in blocked)
    unfit = ", ".join(map(str, blocked))
    message = f"'{gpu.name}' matches several GPUs. The stack suits {fitting}, but not {unfit}."
    fix = "Give the full name (`nvidia-smi -L` prints it) or the compute capability."
    return [Finding("ambiguous-gpu", "warning", message, fix, inconclusive=True, doubtful=True)]
