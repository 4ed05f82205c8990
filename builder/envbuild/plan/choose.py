"""The planner: the newest release that can run on the host, in the best of its forms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from envbuild import catalog
from envbuild.catalog.schema import Build
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding, ranked
from envbuild.core.platforms import DEFAULT_PLATFORM
from envbuild.core.remedies import SetKey
from envbuild.core.versions import starts_with, v
from envbuild.host import Host
from envbuild.plan.candidates import candidates, origins
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.judge import judge
from envbuild.plan.releases import Offer, offers
from envbuild.plan.request import Request
from envbuild.plan.rules import coverage
from envbuild.plan.stack import Stack

# Runs on everything from Maxwell to Blackwell, so it is the choice while the driver is unknown.
WIDEST_CUDA_MAJOR = 12


@dataclass(frozen=True)
class Choice:
    stack: Stack
    findings: list[Finding]

    @property
    def fits(self) -> bool:
        return not any(finding.blocks for finding in self.findings)


def choose(request: Request) -> Choice:
    """When nothing fits, the newest release in its least bad form, with the findings against it."""
    admitted = offers(request)
    for exact in (True, False):
        best = next(fitting(request, admitted, exact), None)
        best = best or next(filter(None, (best_form(request, offer, exact) for offer in admitted)), None)
        if best:
            return best
    framework, newest = FRAMEWORKS[request.framework], admitted[0].binary
    builds = framework.builds(newest, request.platform) or framework.builds(newest)
    forms = "; ".join(f"{build.name} (CUDA {build.cuda}, cuDNN {build.cudnn})" for build in builds)
    where = "" if request.platform is DEFAULT_PLATFORM else f" for {request.platform}"
    raise InputError(
        f"{request} cannot be had{where} with {_demands(request)}",
        f"Leave these out, so that the plan can choose. The builds of {admitted[0].version} are: {forms}.",
    )


def fitting(request: Request, admitted: Iterable[Offer], exact: bool = True) -> Iterator[Choice]:
    """The best form of each release that fits, passing quickly over those that cannot."""
    framework, failed = FRAMEWORKS[request.framework], set()
    for offer in admitted:
        if not framework.has_wheels(offer.binary, request.platform):
            continue
        builds = framework.builds(offer.binary, request.platform)
        likely = [build for build in builds if not _is_hopeless(build, request.host)]
        # Releases with the same builds and Pythons fail for the same reason.
        alike = (*map(id, likely), request.python and offer.binary.python)
        if alike in failed or (builds and not likely and request.origin != "none"):
            continue
        choice = best_form(request, offer, exact)
        if choice and choice.fits:
            yield choice
        else:
            failed.add(alike)


def _is_hopeless(build: Build, host: Host) -> bool:
    if host.driver and v(build.cuda).major > v(catalog.driver_cuda(host.driver)).major:
        return True
    return any(coverage(card.sm, build.sm, build.ptx) == "none" for card in host.cards)


def best_form(request: Request, offer: Offer, exact: bool = True) -> Choice | None:
    judged = [Choice(stack, judge(stack, request.host)) for stack in candidates(request, offer, exact)]
    best = min(judged, key=lambda choice: _demerits(choice, request), default=None)
    return best and replace(best, findings=ranked([*best.findings, *substitution(request, best.stack)]))


def substitution(request: Request, stack: Stack) -> list[Finding]:
    if not (request.cuda and stack.cuda) or stack.origin == "conda" or _is_asked(request, stack):
        return []
    message = (
        f"{stack.framework} {stack.version} cannot be had with CUDA {request.cuda}. "
        f"The plan has CUDA {stack.cuda}, which needs no toolkit on the machine."
    )
    planned = SetKey(stack.cuda, key="cuda")
    fix = f"Set {planned.in_words}, or ask for no CUDA in particular."
    return [Finding("cuda-mismatch", "warning", message, fix, remedies=(planned,))]


def _is_asked(request: Request, stack: Stack) -> bool:
    return starts_with(stack.cuda or "0", ".".join((request.cuda or "0").split(".")[:2]))


def _demerits(choice: Choice, request: Request) -> tuple[float, ...]:
    """Compared in order; docs/planning.md lists the same order in words."""
    stack, driver = choice.stack, request.host.driver
    if not stack.build or not stack.cuda:
        return ()
    cuda, image = v(stack.cuda), catalog.image(stack.cuda)
    toolkit = catalog.toolkit(stack.cuda)
    number = cuda.major * 100 + cuda.minor
    beyond_driver = driver is not None and cuda > v(catalog.driver_cuda(driver))
    of_its_day = stack.origin == "pip" and not (toolkit and toolkit.date and toolkit.date > stack.binary.date)
    other_major = bool(request.cuda) and cuda.major != v(request.cuda or "0").major
    return (
        other_major,
        not choice.fits,
        _hides_a_refusal(choice),
        sum(finding.severity == "error" for finding in choice.findings),
        sum(finding.severity == "warning" for finding in choice.findings),
        stack.build.own_index,
        -cuda.major if driver else abs(cuda.major - WIDEST_CUDA_MAJOR),
        origins(stack.build).index(stack.origin),
        beyond_driver,
        stack.origin == "image" and bool(image and image.end_of_life),
        -v(stack.build.cuda).minor,
        -number if of_its_day and not beyond_driver else number,
    )


def _hides_a_refusal(choice: Choice) -> bool:
    """Whether a form is ruled out by doubtful facts alone. It only warns, so it must not beat one that fails."""
    return all(finding.doubtful and not finding.inconclusive for finding in choice.findings if finding.blocks)


def _demands(request: Request) -> str:
    stated = {
        "the build": request.build,
        "CUDA": request.cuda,
        "cuDNN": request.cudnn,
        "CUDA from": request.origin,
        "the base": request.base_image,
    }
    return ", ".join(f"{name} {value}" for name, value in stated.items() if value)
