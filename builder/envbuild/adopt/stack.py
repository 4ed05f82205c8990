"""Fits the repository's framework release to the target GPU, changing it as little as possible."""

import contextlib
import datetime
import re
from dataclasses import dataclass, replace

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from envbuild import catalog
from envbuild.adopt.bounds import Limit
from envbuild.adopt.options import InitOptions
from envbuild.adopt.release import IntendedRelease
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
from envbuild.plan.ways_out import ways_out
from envbuild.usercode.lines import Hint

# Research code lags behind Python, and so do the wheels of its smaller dependencies.
_PYTHON_IS_USUAL_AFTER = datetime.timedelta(days=730)


@dataclass(frozen=True)
class FittedStack:
    request: Request
    choice: Choice
    # The reasons for `framework`, `python` and `cuda` that come from the repository rather than the planner.
    reasons: dict[str, str]
    has_moved: bool

    @property
    def stack(self) -> Stack:
        return self.choice.stack


def fit_stack(
    intended: IntendedRelease, options: InitOptions, pythons: list[Hint], cudas: list[Hint], compilers: bool
) -> FittedStack | list[Finding]:
    """Return the stack nearest to the repository's that runs on the host, or the findings that rule all out."""
    request = _request_for(intended, options, compilers)
    original = choose(request)
    reasons = {"framework": intended.why}
    if obstacle := _obstacle(original, options):
        nearest = _nearest_release(request, original.stack, options)
        if nearest is None:
            return _why_nothing_fits(original.stack, request, options)
        if nearest not in intended.usable:
            nearest = _newest_usable(request, intended.usable, options) or nearest
        has_error = any(finding.severity == "error" for finding in original.findings)
        limit = None if options.will_port else intended.hard_limit
        if has_error and limit and nearest not in limit.versions:
            return [_cannot_be_moved(original, limit, nearest, request.host)]
        # A stack with a warning is still better than one that lacks an API which the code calls, unless the GPU may
        # not run it at all and the code is going to be ported.
        is_in_doubt = any(
            finding.doubtful and finding.cause == "gpu-too-new" for finding in original.findings
        )
        must_move = has_error or (is_in_doubt and options.will_port)
        if nearest in intended.usable or must_move or _needs_forbidden_index(original.stack, options):
            request = replace(request, versions=SpecifierSet(f"=={nearest}"), binary=None)
            reasons["framework"] = (
                f"the nearest usable release to {intended.version} ({intended.why}). {obstacle}"
            )
    asked = [Hint(options.python, "--python")] if options.python else []
    written_for = _choice_of(intended.replaced, request) if intended.replaced else original
    python, reasons["python"] = _python(request, asked or pythons, written_for.stack.binary.date)
    request = replace(request, python=python)
    choice = choose(request)
    if not options.cpu and (cuda := _wanted_cuda(intended.request, options, cudas)):
        with contextlib.suppress(InputError):
            other = choose(replace(request, cuda=cuda.value))
            if not _obstacle(other, options) and _count_warnings(other) <= _count_warnings(choice):
                request = replace(request, cuda=cuda.value)
                choice = other
                reasons["cuda"] = f"from {cuda.origin}"
    has_moved = choice.stack.version != intended.version or not intended.is_as_asked
    return FittedStack(request, choice, reasons, has_moved)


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
        # The repository's jaxlib is incompatible with its jax.
        return replace(request, binary=None)
    return request


def _obstacle(choice: Choice, options: InitOptions) -> str | None:
    """Return the reason why a stack cannot be used, as a sentence without its full stop."""
    for finding in choice.findings:
        # The CUDA in such a wheel is older than the GPU, so nothing could be compiled for it either.
        is_too_old = FRAMEWORKS[choice.stack.framework].brings_cuda and finding.cause == "gpu-too-new"
        if finding.blocks or is_too_old:
            return f"The problem: {finding.message.rstrip('.')}"
    if _needs_forbidden_index(choice.stack, options):
        return f"PyPI has no build of {choice.stack.version} for the target GPU"
    return None


def _needs_forbidden_index(stack: Stack, options: InitOptions) -> bool:
    return options.pypi_only and bool(FRAMEWORKS[stack.framework].own_index(stack))


def _nearest_release(request: Request, stack: Stack, options: InitOptions) -> str | None:
    if not options.pypi_only:
        nearest = advice.nearest_stack(stack, request.host)
        return nearest.version if nearest else None
    versions = [offer.version for offer in offers(Request(request.framework))]
    newer = sum(v(version) > v(stack.version) for version in versions)
    through_ptx = []
    for _, version in sorted(enumerate(versions), key=lambda entry: abs(entry[0] - newer)):
        choice = _choice_of(version, request)
        if _obstacle(choice, options):
            continue
        if all(finding.cause != "gpu-too-new" for finding in choice.findings):
            return version
        through_ptx.append(version)
    return max(through_ptx, key=v, default=None)


def _choice_of(version: str, request: Request) -> Choice:
    return choose(replace(request, versions=SpecifierSet(f"=={version}"), binary=None))


def _newest_usable(request: Request, usable: SpecifierSet, options: InitOptions) -> str | None:
    """Return the last release that has all the APIs which the code uses, if it runs at least through PTX."""
    versions = (offer.version for offer in offers(Request(request.framework)))
    newest = next(iter(usable.filter(versions)), None)
    return newest if newest and not _obstacle(_choice_of(newest, request), options) else None


def _cannot_be_moved(original: Choice, limit: Limit, nearest: str, host: Host) -> Finding:
    error = next(finding for finding in original.findings if finding.severity == "error")
    name = original.stack.framework
    message = f"{error.message} {name} {nearest} would run there, but {limit.why}, which it no longer has."
    porting = (
        f"`envbuild revive` tries to port the code. To port it by hand, pass --framework {name}=={nearest}."
    )
    return replace(error, message=message, fix=f"{ways_out(original.stack, host)} {porting}", remedies=())


def _why_nothing_fits(wanted: Stack, request: Request, options: InitOptions) -> list[Finding]:
    any_release = Request(request.framework, host=request.host, stated_platform=options.platform)
    stack, findings = advice.suggest(any_release, wanted)
    if stack is None or not options.pypi_only:
        return findings
    message = f"PyPI has no build of {request.framework} that runs on the target GPU."
    fix = "Allow the framework's own index, or set `torch_index` or `jax_index` to a mirror of it."
    return [Finding("wheel-unavailable", "error", message, fix)]


def _count_warnings(choice: Choice) -> int:
    """Count the warnings, except for doubts that a build exists, since the repository has used that build."""
    causes = [finding.cause for finding in choice.findings if finding.severity == "warning"]
    return len(causes) - causes.count("wheel-unavailable")


def _wanted_cuda(request: Request, options: InitOptions, hints: list[Hint]) -> Hint | None:
    if options.cuda:
        return Hint(options.cuda, "--cuda")
    build = re.match(r"cu(?:da)?(1\d)(\d)?", request.build or "")
    version = ".".join(filter(None, build.groups())) if build else request.cuda
    return Hint(version, "the framework's requirement") if version else next(iter(hints), None)


def _python(request: Request, hints: list[Hint], released: datetime.date) -> tuple[str, str]:
    """Return the Python nearest to the repository's that the framework has wheels for, and the reason."""
    lowest, highest = offers(request)[0].binary.python
    dates = catalog.cuda().pythons
    possible = [python for python in dates if v(lowest) <= v(python) <= v(highest)]
    usual = [python for python in dates if dates[python] + _PYTHON_IS_USUAL_AFTER <= released] or possible[:1]
    exact = next((hint for hint in hints if re.fullmatch(r"\d\.\d+(\.\d+)?", hint.value)), None)
    wanted = minor(exact.value) if exact else usual[-1]
    why = f"from {exact.origin}" if exact else "the Python in common use when the framework was released"
    limiting = None
    for hint in hints:
        with contextlib.suppress(InvalidSpecifier):
            allowed = [python for python in possible if SpecifierSet(hint.value).contains(f"{python}.9")]
            if allowed and allowed != possible and wanted not in allowed:
                limiting = hint
            possible = allowed or possible
    chosen = min(possible, key=lambda python: abs(v(python).minor - v(wanted).minor))
    if limiting:
        return chosen, f"Python must be {limiting.value} ({limiting.origin})"
    return chosen, why if chosen == wanted else f"the nearest to {wanted} ({why}) that the packages support"
