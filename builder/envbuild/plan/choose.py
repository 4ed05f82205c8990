"""The planner chooses the newest release that can run on the host, and the best stack for that release."""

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
from envbuild.plan.faults import known_faults
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.judge import judge
from envbuild.plan.releases import Offer, offers
from envbuild.plan.request import Request
from envbuild.plan.rules import coverage
from envbuild.plan.stack import Stack

# CUDA 12 runs on everything from Maxwell to Blackwell, so it is the choice while the driver is unknown.
WIDEST_CUDA_MAJOR = 12


@dataclass(frozen=True)
class Choice:
    stack: Stack
    findings: list[Finding]

    @property
    def fits(self) -> bool:
        return not any(finding.blocks for finding in self.findings)


def choose(request: Request) -> Choice:
    """Return the best stack that runs on the host. If none does, return the newest release's best with its errors."""
    releases = offers(request)
    for exact in (True, False):
        best = next(fitting(request, releases, exact), None)
        best = best or next(filter(None, (best_form(request, offer, exact) for offer in releases)), None)
        if best:
            return best
    framework = FRAMEWORKS[request.framework]
    builds = framework.builds(releases[0].binary, request.platform) or framework.builds(releases[0].binary)
    build_list = "; ".join(f"{build.name} (CUDA {build.cuda}, cuDNN {build.cudnn})" for build in builds)
    for_platform = "" if request.platform is DEFAULT_PLATFORM else f" for {request.platform}"
    raise InputError(
        f"{request} is not available{for_platform} with {_requested_settings(request)}",
        f"Remove these settings, so that envbuild can choose them. "
        f"The builds of {releases[0].version} are: {build_list}.",
    )


def fitting(request: Request, admitted: Iterable[Offer], exact: bool = True) -> Iterator[Choice]:
    """Yield the best stack of each release that can run on the host. `exact` is explained in `candidates`."""
    framework = FRAMEWORKS[request.framework]
    failed = set()
    for offer in admitted:
        if not framework.has_wheels(offer.binary, request.platform):
            continue
        builds = framework.builds(offer.binary, request.platform)
        possible_builds = [build for build in builds if not _is_hopeless(build, request.host)]
        # Releases with the same builds and Pythons fail for the same reason.
        failure_key = (*map(id, possible_builds), request.python and offer.binary.python)
        if failure_key in failed or (builds and not possible_builds and request.origin != "none"):
            continue
        choice = best_form(request, offer, exact)
        if choice and choice.fits:
            yield choice
        else:
            failed.add(failure_key)


def _is_hopeless(build: Build, host: Host) -> bool:
    if host.driver and v(build.cuda).major > v(catalog.driver_cuda(host.driver)).major:
        return True
    return any(coverage(card.sm, build.sm, build.ptx) == "none" for card in host.cards)


def best_form(request: Request, offer: Offer, exact: bool = True) -> Choice | None:
    judged = [Choice(stack, judge(stack, request.host)) for stack in candidates(request, offer, exact)]
    best = min(judged, key=lambda choice: _rank(choice, request), default=None)
    return best and replace(best, findings=ranked([*best.findings, *substitution(request, best.stack)]))


def substitution(request: Request, stack: Stack) -> list[Finding]:
    if not (request.cuda and stack.cuda) or stack.origin == "conda":
        return []
    if starts_with(stack.cuda, ".".join(request.cuda.split(".")[:2])):
        return []
    message = (
        f"{stack.release} is not available with CUDA {request.cuda}. "
        f"The plan has CUDA {stack.cuda}, which does not need a CUDA toolkit installed on the machine."
    )
    planned = SetKey(stack.cuda, key="cuda")
    fix = f"Set {planned.in_words}, or leave the CUDA version out."
    return [Finding("cuda-mismatch", "warning", message, fix, remedies=(planned,))]


def _rank(choice: Choice, request: Request) -> tuple[float, ...]:
    """Return the sort key of a stack, in which lower is better. docs/checking.md lists the same order in words."""
    stack = choice.stack
    driver = request.host.driver
    if not stack.build or not stack.cuda:
        return ()
    cuda = v(stack.cuda)
    image = catalog.image(stack.cuda)
    toolkit = catalog.toolkit(stack.cuda)
    number = cuda.major * 100 + cuda.minor
    beyond_driver = driver is not None and cuda > v(catalog.driver_cuda(driver))
    is_newer_than_framework = toolkit and toolkit.date and toolkit.date > stack.binary.date
    return (
        cuda.major != v(request.cuda or stack.cuda).major,
        not choice.fits,
        _has_only_unverified_blockers(choice, request.host),
        sum(finding.severity == "error" for finding in choice.findings),
        sum(finding.severity == "warning" for finding in choice.findings),
        stack.build.own_index,
        -cuda.major if driver else abs(cuda.major - WIDEST_CUDA_MAJOR),
        origins(stack.build).index(stack.origin),
        beyond_driver,
        stack.origin == "image" and bool(image and image.end_of_life),
        -v(stack.build.cuda).minor,
        -number if stack.origin == "pip" and not is_newer_than_framework and not beyond_driver else number,
    )


def _has_only_unverified_blockers(choice: Choice, host: Host) -> bool:
    """Return whether a stack is ruled out only by unverified catalog data, which yields warnings and no errors.

    Such a stack must not rank above one with errors just because its problems are reported as warnings.
    """
    # An unverified known bug affects every stack of the release equally, so it must not change their order.
    if any(fault.doubtful for card in host.cards for fault in known_faults(choice.stack, card)):
        return False
    return all(finding.doubtful and not finding.inconclusive for finding in choice.findings if finding.blocks)


def _requested_settings(request: Request) -> str:
    demands = {
        "the build": request.build,
        "CUDA": request.cuda,
        "cuDNN": request.cudnn,
        "CUDA from": request.origin,
        "the base": request.base_image,
    }
    return ", ".join(f"{name} {value}" for name, value in demands.items() if value)
