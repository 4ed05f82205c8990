"""Implements the advice of `check` and `suggest`, including an alternative for a stack that cannot run."""

import shlex
from dataclasses import replace

from envbuild import catalog
from envbuild.core.findings import Finding, ranked, unknown
from envbuild.core.versions import v
from envbuild.host import Host
from envbuild.plan import rules
from envbuild.plan.candidates import candidates
from envbuild.plan.choose import Choice, best_form, choose, fitting, substitution
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.judge import judge, unknown_gpu
from envbuild.plan.nearest import leading_to, nearest_without
from envbuild.plan.nearest import nearest_stack as nearest_stack
from envbuild.plan.platform_rules import is_published, unpublished
from envbuild.plan.releases import offers
from envbuild.plan.request import Request
from envbuild.plan.stack import Stack
from envbuild.plan.ways_out import vendor_advice, ways_out

# The causes of errors that another stack could avoid.
MACHINE_CAUSES = ("driver-too-old", "gpu-too-old", "gpu-too-new", "compiler-too-new", "driver-mismatch")
# The warnings that a newer stack could avoid.
_CAUSES_OF_NEW_GPUS = ("gpu-too-new", "wrong-result")


def check_stack(stack: Stack, host: Host) -> list[Finding]:
    if not is_published(stack):
        return [*host.problems, refusal_for_platform(stack, host)]
    findings = judge(stack, host)
    if v(stack.version).is_prerelease:
        findings = list(map(_for_prerelease, findings))
    blocking = [finding for finding in findings if finding.blocks]
    # On the wrong platform, no other stack would run either.
    if not any(finding.cause == "wrong-platform" for finding in blocking):
        obstacle = next((finding for finding in blocking if finding.cause in MACHINE_CAUSES), None)
        risk = next((finding for finding in findings if finding.cause in _CAUSES_OF_NEW_GPUS), None)
        if obstacle:
            findings[findings.index(obstacle)] = _with_alternatives(obstacle, stack, host)
        elif risk and (better := nearest_without(risk.cause, stack, host)):
            findings[findings.index(risk)] = leading_to(better, stack, risk)
    return ranked([*host.problems, *findings, *(what_is_missing(host) if stack.cuda else [])])


def _for_prerelease(finding: Finding) -> Finding:
    message = f"{finding.message} (This applies to the final release. The pre-release may differ.)"
    is_error = finding.severity == "error"
    return replace(finding, severity="warning", message=message, doubtful=True) if is_error else finding


def refusal_for_platform(stack: Stack, host: Host) -> Finding:
    """Return the error for a stack that has no wheels for its platform, naming the nearest stack that has."""
    refusal = unpublished(stack)
    if nearest := nearest_stack(stack, host):
        return leading_to(nearest, stack, refusal)
    if FRAMEWORKS[stack.framework].has_cuda_builds(stack.platform):
        return replace(refusal, fix=f"No release with a build for {stack.platform} runs on {host}.")
    # There is no remedy, since only a person can decide to do without the GPU.
    for_cpu = nearest_stack(replace(stack, origin="none"), Host())
    fix = f"The nearest is {for_cpu} for the CPU alone: pass --cpu, or set `cuda: none`."
    return replace(refusal, fix=f"{fix} For the GPU, use JAX or PyTorch, or an x86-64 machine.")


def check_request(request: Request) -> Choice:
    """Check the best stack for a request made without a profile, and warn if plain `pip install` would fail."""
    choice = choose(request)
    # If the user named the platform, it is checked as strictly as a profile's.
    stack = replace(choice.stack, is_planned=request.stated_platform is not None)
    findings = check_stack(stack, request.host)
    findings += substitution(request, stack) if is_published(stack) else []
    if choice.fits and not request.cuda and not request.build:
        findings += _plain_pip_warnings(request, choice.stack)
    return Choice(choice.stack, ranked(findings))


def suggest(request: Request, wanted: Stack | None = None) -> tuple[Stack | None, list[Finding]]:
    """Return the newest stack that runs on the host and its findings, or None and the reason why none does.

    `wanted` is the stack that the user has in mind, if any. Advice on other GPUs and builds refers to it.
    """
    choice = choose(request)
    if choice.fits:
        return choice.stack, choice.findings
    if not is_published(choice.stack):
        return None, [refusal_for_platform(choice.stack, request.host)]
    choices_oldest_first = (best_form(request, offer) for offer in reversed(offers(request)))
    oldest = next(
        (
            candidate
            for candidate in choices_oldest_first
            if candidate is None or is_published(candidate.stack)
        ),
        None,
    )
    attempts = [choice, oldest] if oldest else [choice]
    closest = min(attempts, key=lambda attempt: sum(finding.blocks for finding in attempt.findings))
    obstacle = next(finding for finding in closest.findings if finding.blocks)
    if obstacle.inconclusive:
        return None, [obstacle]
    driver_hints = (
        f"With driver {host.driver}, {choice.stack} would fit."
        for host in _later_drivers(request.host)
        for choice in fitting(replace(request, host=host), offers(request))
    )
    fix = " ".join(filter(None, [obstacle.fix, next(driver_hints, "")]))
    if obstacle.cause == "gpu-too-new" and len(request.host.candidates) == 1:
        any_release = Request(request.framework, host=request.host, stated_platform=request.stated_platform)
        if not any(fitting(any_release, offers(any_release))):
            fix = ways_out(wanted or closest.stack, request.host)
    return None, [replace(obstacle, message=f"No release of {request} fits. {obstacle.message}", fix=fix)]


def of_host(host: Host) -> list[Finding]:
    """Return the problems of the machine itself, whatever stack runs on it."""
    findings = list(host.problems)
    findings += [unknown_gpu(gpu.name) for gpu, cards in host.candidates.items() if not cards]
    for cards in host.candidates.values():
        verdicts = [rules.driver_drives_gpu(card, host.driver) for card in cards if host.driver]
        if all(verdicts):
            findings += filter(None, verdicts[:1])
    return findings


def ambiguities(host: Host) -> list[Finding]:
    findings = []
    for gpu, cards in host.candidates.items():
        if len({card.capability for card in cards}) > 1:
            names = ", ".join(map(str, cards))
            message = f"'{gpu.name}' matches several GPUs, and the suggestion suits all of them: {names}."
            fix = "With the GPU's full name, a newer stack may fit."
            findings.append(Finding("ambiguous-gpu", "info", message, fix))
    return findings


def what_is_missing(host: Host) -> list[Finding]:
    if not host.is_known:
        fix = "Pass --gpu and --driver, or the output of nvidia-smi with --smi."
        return [unknown("unknown-host", "No GPU or driver is known, so neither was checked.", fix)]
    if not host.gpus:
        return [Finding("unknown-host", "info", "Only the driver was checked.", "Pass --gpu as well.")]
    if not host.driver:
        return [Finding("unknown-host", "info", "Only the GPU was checked.", "Pass --driver as well.")]
    return []


def _with_alternatives(obstacle: Finding, stack: Stack, host: Host) -> Finding:
    advice = []
    if nearest := nearest_stack(stack, host):
        obstacle = leading_to(nearest, stack, obstacle)
        advice += [*_command_to_move(nearest, stack, host), *vendor_advice(stack, host)]
    elif len(host.candidates) > 1:
        advice.append("No single stack suits all of these GPUs. Check them one at a time with --gpu.")
    elif obstacle.cause == "gpu-too-new":
        # Replace the finding's advice to use another release, since no release fits.
        obstacle = replace(obstacle, fix=f"No release of {stack.framework} in the catalog fits.")
        advice.append(ways_out(stack, host))
    else:
        advice.append(f"No release of {stack.framework} in the catalog fits.")
    working_hosts = (later for later in _later_drivers(host) if Choice(stack, judge(stack, later)).fits)
    if later := next(working_hosts, None):
        advice.append(f"{stack} would run on driver {later.driver}.")
    return replace(obstacle, fix=" ".join(filter(None, [obstacle.fix, *advice])))


def _command_to_move(nearest: Stack, stack: Stack, host: Host) -> list[str]:
    """Suggest `envbuild fix` to change the release, since the profile's pins and `as_of` suit only the old one."""
    if not (stack.is_planned and host.gpus) or nearest.version == stack.version:
        return []
    flags = [argument for gpu in host.candidates for argument in ("--gpu", gpu.name)]
    command = shlex.join(["envbuild", "fix", *flags, *(["--driver", host.driver] if host.driver else [])])
    return [f"`{command}` makes that change, and also updates the packages that conflict with it."]


def _later_drivers(host: Host) -> list[Host]:
    floors = {driver for row in catalog.cuda().toolkits for driver in (row.oldest_driver, row.driver)}
    later = [driver for driver in sorted(floors, key=v) if host.driver and v(driver) > v(host.driver)]
    return [upgraded for driver in later if not of_host(upgraded := replace(host, driver=driver))]


def _plain_pip_warnings(request: Request, chosen: Stack) -> list[Finding]:
    if not chosen.build or not chosen.build.own_index:
        return []
    pip = f"Plain `pip install {chosen.framework}=={chosen.version}`"
    fix = f"envbuild installs the {chosen.build.name} build."
    if FRAMEWORKS[chosen.framework].is_cpu_only_on_pypi(chosen):
        return [Finding("cpu-only-build", "warning", f"{pip} gives a build without CUDA on Arm.", fix)]
    offer = next(offer for offer in offers(request) if offer.version == chosen.version)
    on_pypi = [stack for stack in candidates(request, offer) if stack.build and not stack.build.own_index]
    for finding in judge(on_pypi[0], request.host) if on_pypi else []:
        if finding.blocks:
            return [Finding(finding.cause, "warning", f"{pip} would not work. {finding.message}", fix)]
    return []
