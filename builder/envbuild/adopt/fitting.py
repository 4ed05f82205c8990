"""Fits the repository's release to the target, and moves it no further than it must."""

import contextlib
import re
from dataclasses import dataclass, replace

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from envbuild import catalog
from envbuild.adopt.declared import Line
from envbuild.adopt.framework import Meant
from envbuild.errors import InputError
from envbuild.findings import Finding
from envbuild.host import Host
from envbuild.plan import advice
from envbuild.plan.candidates import default_python
from envbuild.plan.choose import Choice, choose
from envbuild.plan.releases import offers
from envbuild.plan.request import Request
from envbuild.plan.stack import Stack
from envbuild.versions import minor, v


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


def fit(meant: Meant, host: Host, pythons: list[Line], cudas: list[Line]) -> Fitted | list[Finding]:
    """Or else why nothing runs there."""
    own = Request(
        meant.request.framework, SpecifierSet(f"=={meant.version}"), host, binary=meant.request.binary
    )
    try:
        choice = choose(own)
    except InputError:
        # Its jaxlib does not go with its jax.
        choice = choose(own := replace(own, binary=None))
    request, reasons, original = own, {"framework": meant.why}, choice.stack
    if not choice.fits:
        nearest = advice.nearest_stack(choice.stack, host)
        if nearest is None:
            return advice.suggest(Request(own.framework, host=host))[1]
        obstacle = next(finding for finding in choice.findings if finding.blocks)
        request = Request(own.framework, SpecifierSet(f"=={nearest.version}"), host)
        reasons["framework"] = (
            f"the nearest to {meant.version} ({meant.why}) that runs on the target: {obstacle.message}"
        )
    python, reasons["python"] = _python(request, pythons, original.python)
    request = replace(request, python=python)
    choice = choose(request)
    stated = _stated_cuda(meant.request, cudas)
    with contextlib.suppress(InputError):
        wished = replace(request, cuda=stated.text) if stated else None
        other = choose(wished) if wished else None
        if stated and wished and other and other.fits and _warnings(other) <= _warnings(choice):
            request, choice, reasons["cuda"] = wished, other, f"from {stated.place}"
    return Fitted(request, choice, reasons, choice.stack.version != meant.version or not meant.is_as_asked)


def _warnings(choice: Choice) -> int:
    """Not the doubt whether a build exists, since the repository has used it."""
    return sum(each.severity == "warning" and each.cause != "wheel-unavailable" for each in choice.findings)


def _stated_cuda(request: Request, hints: list[Line]) -> Line | None:
    build = re.match(r"cu(?:da)?(1\d)(\d)?", request.build or "")
    version = ".".join(filter(None, build.groups())) if build else request.cuda
    own = [Line(version, "the framework's requirement")] if version else []
    return next(iter([line for line in hints if line.place.startswith("--")] + own + hints), None)


def _python(request: Request, hints: list[Line], of_its_day: str) -> tuple[str, str]:
    """As near as the wheels allow to what the code ran on, since its other pins have wheels for that."""
    binary = offers(request)[0].binary
    lowest, highest = binary.python
    possible = [each for each in catalog.cuda().pythons if v(lowest) <= v(each) <= v(highest)]
    wanted, why = of_its_day, "well established at the release"
    exact = next((line for line in hints if re.fullmatch(r"\d\.\d+(\.\d+)?", line.text)), None)
    if exact:
        wanted, why = minor(exact.text), f"from {exact.place}"
    for line in hints:
        with contextlib.suppress(InvalidSpecifier):
            allowed = [each for each in possible if SpecifierSet(line.text).contains(f"{each}.9")]
            if allowed and wanted not in allowed:
                why = f"what {line.place} allows"
            possible = allowed or possible
    chosen = min(
        possible, key=lambda each: abs(v(each).minor - v(wanted).minor), default=default_python(binary)
    )
    return chosen, why if chosen == wanted or why.startswith(
        "what"
    ) else f"the nearest to {wanted} ({why}) that can be had"
