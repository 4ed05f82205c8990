"""Which releases of a framework a request admits."""

from dataclasses import dataclass

from envbuild.catalog.schema import Frontend, Release
from envbuild.core.errors import InputError
from envbuild.core.versions import minor, v
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import Request


@dataclass(frozen=True)
class Offer:
    version: str
    binary: Release
    is_known: bool = True


class UnknownReleaseError(InputError):
    """The request lies outside the catalog, and says too little to be built all the same."""


def offers(request: Request) -> list[Offer]:
    """Newest first, and never empty."""
    framework = FRAMEWORKS[request.framework]
    releases, pin = framework.releases(), request.pin
    if pin is None:
        admitted = [row for row in releases if row.version in request.versions and not row.withdrawn]
        dated = [row for row in admitted if not request.as_of or row.date <= request.as_of]
        if admitted and not dated:
            raise InputError(
                f"the catalog's first release of {request} is of {admitted[0].date}, after `as_of`",
                "Use a later `as_of`, or pin the release with ==.",
            )
        rows = [row for row in dated if _takes_binary(row, request)] or dated
    else:
        # A nightly or a release candidate is judged as the release that it led to.
        rows = [row for row in releases if v(row.version) == v(v(pin).base_version)]
        rows = [row for row in releases if v(row.version) == v(pin)] or rows
        if not rows and v(pin).is_prerelease:
            rows = [row for row in releases if minor(row.version) == minor(pin)][:1]
        if not request.versions.contains(pin, prereleases=True):
            raise InputError(f"no version meets {request}", "Keep one pin of the framework.")
    if rows:
        prerelease = pin if pin and v(pin).is_prerelease else None
        return [Offer(prerelease or row.version, _binary(row, request)) for row in reversed(rows)]
    return [_beyond_catalog(request)]


def _takes_binary(row: Frontend | Release, request: Request) -> bool:
    if request.binary is None or not isinstance(row, Frontend):
        return True
    return v(row.oldest_binary) <= v(request.binary) <= v(row.binary)


def _binary(row: Frontend | Release, request: Request) -> Release:
    framework = FRAMEWORKS[request.framework]
    if request.binary is None or not isinstance(row, Frontend):
        return framework.as_published(framework.binary_of(row), request.platform)
    if request.binary not in framework.binaries or not v(row.oldest_binary) <= v(request.binary) <= v(
        row.version
    ):
        raise InputError(
            f"{framework.name} {row.version} does not go with {framework.binary_package} {request.binary}",
            f"Pin {framework.binary_package}=={row.binary}, or leave it out.",
        )
    return framework.as_published(framework.binaries[request.binary], request.platform)


def _beyond_catalog(request: Request) -> Offer:
    framework, pin = FRAMEWORKS[request.framework], request.pin
    versions = [row.version for row in framework.releases()]
    span = (
        f"the catalog has {framework.name} {versions[0]} to {versions[-1]}, and nothing that meets {request}"
    )
    if pin and (v(pin) > v(versions[-1]) or _is_later_patch(pin, versions)):
        if request.cuda or request.origin == "none":
            return Offer(pin, framework.presumed_release(pin), is_known=False)
        raise UnknownReleaseError(
            span, "To build it all the same, state its CUDA version, such as `cuda: 12.8`."
        )
    if pin and v(pin) > v(versions[0]):
        below = [version for version in versions if v(version) < v(pin)]
        nearest = " or ".join(versions[len(below) - 1 : len(below) + 1])
        raise UnknownReleaseError(span, f"The nearest releases are {nearest}.")
    raise UnknownReleaseError(
        span, "Choose a release in that span, or pin a newer one with == and state `cuda`."
    )


def _is_later_patch(pin: str, versions: list[str]) -> bool:
    """A new patch release of the two newest series."""
    series = list(dict.fromkeys(map(minor, versions)))[-2:]
    return minor(pin) in series and all(v(each) < v(pin) for each in versions if minor(each) == minor(pin))
