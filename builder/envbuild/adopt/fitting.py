"""Fits the repository's release to the target, and moves it no further than it must."""

import contextlib
import datetime
import re
from dataclasses import dataclass, replace

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from envbuild import catalog
from envbuild.adopt.framework import IntendedRelease
from envbuild.adopt.options import InitOptions
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.core.platforms import Platform
from envbuild.core.versions import minor, v
from envbuild.host import Host
from envbuild.plan import advice
from envbuild.plan.choose import Choice, choose
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.releases import offers
from envbuild.plan.request import Request
from envbuild.plan.stack import Stack
from envbuild.usercode.lines import Hint

# Research code lags behind Python, and so do the wheels of its smaller dependencies.
_PYTHON_IS_USUAL_AFTER = datetime.timedelta(days=730)


@dataclass(frozen=True)
class Fitted:
    request: Request
    choice: Choice
    # For `framework`, `python` and `cuda`, where the repository and not the planner is the reason.
    reasons: dict[str, str]
    has_moved: bool

    @property
    def stack(self) -> Stack:
        return self.choice.stack


def fit(
    intended: IntendedRelease, options: InitOptions, pythons: list[Hint], cudas: list[Hint], compilers: bool
) -> Fitted | list[Finding]:
    """The stack nearest to the repository's that runs on the host, or the findings that rule all out."""
    request = _request_for(intended, options, compilers)
    original = choose(request)
    reasons = {"framework": intended.why}
    if obstacle := _obstacle(original, options):
        nearest = _nearest_release(request, original.stack, options)
        if nearest is None:
            return _why_nothing_fits(request, options)
        # A stack that is warned against is still better than one that lacks what the code calls.
        if nearest in intended.usable or not _is_only_warned_against(original, options):
            request = replace(request, versions=SpecifierSet(f"=={nearest}"), binary=None)
            reasons["framework"] = f"the nearest to {intended.version} ({intended.why}) that {obstacle}"
    asked = [Hint(options.python, "--python")] if options.python else []
    python, reasons["python"] = _python(request, asked or pythons, original.stack.binary.date)
    request = replace(request, python=python)
    choice = choose(request)
    if not options.cpu and (stated := _stated_cuda(intended.request, options, cudas)):
        with contextlib.suppress(InputError):
            other = choose(wished := replace(request, cuda=stated.value))
            if not _obstacle(other, options) and _warnings(other) <= _warnings(choice):
                request, choice, reasons["cuda"] = wished, other, f"from {stated.origin}"
    return Fitted(
        request, choice, reasons, choice.stack.version != intended.version or not intended.is_as_asked
    )


def _request_for(intended: IntendedRelease, options: InitOptions, compilers: bool) -> Request:
    framework = FRAMEWORKS[intended.request.framework]
    # For x86-64, PyPI has no PyTorch without CUDA, but its usual build runs on a CPU too.
    takes_usual = options.pypi_only and framework.brings_cuda and options.platform is not Platform.ARM64
    is_without_cuda = options.cpu and not takes_usual
    request = Request(
        framework.name,
        SpecifierSet(f"=={intended.version}"),
        Host() if options.cpu else options.host,
        binary=intended.request.binary,
        origin="none" if is_without_cuda else None,
        compilers=compilers,
        stated_platform=options.platform,
    )
    try:
        offers(request)
    except InputError:
        # The repository's jaxlib does not go with its jax.
        return replace(request, binary=None)
    return request


def _obstacle(choice: Choice, options: InitOptions) -> str | None:
    """What another release must do better, as the end of a sentence."""
    framework = FRAMEWORKS[choice.stack.framework]
    for finding in choice.findings:
        # The CUDA in such a wheel is older than the GPU, so nothing could be compiled for it either.
        is_too_old = framework.brings_cuda and finding.cause == "gpu-too-new"
        if finding.blocks or is_too_old:
            return f"runs on the target: {finding.message}"
    if options.pypi_only and framework.own_index(choice.stack):
        return "PyPI has in a build for the target"
    return None


def _is_only_warned_against(choice: Choice, options: InitOptions) -> bool:
    is_out_of_reach = options.pypi_only and FRAMEWORKS[choice.stack.framework].own_index(choice.stack)
    return not is_out_of_reach and all(finding.severity != "error" for finding in choice.findings)


def _nearest_release(request: Request, stack: Stack, options: InitOptions) -> str | None:
    if not options.pypi_only:
        nearest = advice.nearest_stack(stack, request.host)
        return nearest.version if nearest else None
    versions = [offer.version for offer in offers(Request(request.framework))]
    newer = sum(v(version) > v(stack.version) for version in versions)
    for _, version in sorted(enumerate(versions), key=lambda entry: abs(entry[0] - newer)):
        choice = choose(replace(request, versions=SpecifierSet(f"=={version}"), binary=None))
        if not _obstacle(choice, options) and all(each.cause != "gpu-too-new" for each in choice.findings):
            return version
    return None


def _why_nothing_fits(request: Request, options: InitOptions) -> list[Finding]:
    stack, findings = advice.suggest(
        Request(request.framework, host=request.host, stated_platform=options.platform)
    )
    if stack is None or not options.pypi_only:
        return findings
    message = f"PyPI has no build of {request.framework} that runs on the target."
    return [Finding("wheel-unavailable", "error", message, "Set a mirror of the framework's own index.")]


def _warnings(choice: Choice) -> int:
    """Counts all but the doubt whether a build exists, since the repository has used it."""
    return sum(each.severity == "warning" and each.cause != "wheel-unavailable" for each in choice.findings)


def _stated_cuda(request: Request, options: InitOptions, hints: list[Hint]) -> Hint | None:
    if options.cuda:
        return Hint(options.cuda, "--cuda")
    build = re.match(r"cu(?:da)?(1\d)(\d)?", request.build or "")
    version = ".".join(filter(None, build.groups())) if build else request.cuda
    return Hint(version, "the framework's requirement") if version else next(iter(hints), None)


def _python(request: Request, hints: list[Hint], released: datetime.date) -> tuple[str, str]:
    """The Python nearest to the code's own that the wheels allow, and the reason for it."""
    lowest, highest = offers(request)[0].binary.python
    dates = catalog.cuda().pythons
    possible = [each for each in dates if v(lowest) <= v(each) <= v(highest)]
    usual = [each for each in dates if dates[each] + _PYTHON_IS_USUAL_AFTER <= released] or possible[:1]
    wanted, why = usual[-1], "well established at the release"
    exact = next((hint for hint in hints if re.fullmatch(r"\d\.\d+(\.\d+)?", hint.value)), None)
    if exact:
        wanted, why = minor(exact.value), f"from {exact.origin}"
    limiting = None
    for hint in hints:
        with contextlib.suppress(InvalidSpecifier):
            allowed = [each for each in possible if SpecifierSet(hint.value).contains(f"{each}.9")]
            if allowed and allowed != possible and wanted not in allowed:
                limiting = hint
            possible = allowed or possible
    chosen = min(possible, key=lambda each: abs(v(each).minor - v(wanted).minor))
    if limiting:
        return chosen, f"it must be {limiting.value} ({limiting.origin})"
    return chosen, why if chosen == wanted else f"the nearest to {wanted} ({why}) that can be had"
