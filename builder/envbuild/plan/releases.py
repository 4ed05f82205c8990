"""Lists the releases of a framework that satisfy a request. Each such release is called an offer."""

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
    """The requested release is not in the catalog, and the request says too little to build it anyway."""


def offers(request: Request) -> list[Offer]:
    """Return the matching releases, newest first. Raise an InputError if there are none."""
    framework = FRAMEWORKS[request.framework]
    releases = framework.releases()
    pin = request.pin
    if pin is None:
        admitted = [row for row in releases if row.version in request.versions and not row.withdrawn]
        dated = [row for row in admitted if not request.as_of or row.date <= request.as_of]
        if admitted and not dated:
            raise InputError(
                f"the catalog's first release of {request} came out on {admitted[0].date}, which is after `as_of`",
                "Use a later `as_of`, or pin the release with ==.",
            )
        rows = [row for row in dated if _takes_binary(row, request)] or dated
    else:
        # A nightly or a release candidate is checked as if it were the final release of the same version.
        rows = [row for row in releases if v(row.version) == v(v(pin).base_version)]
        rows = [row for row in releases if v(row.version) == v(pin)] or rows
        if not rows and v(pin).is_prerelease:
            rows = [row for row in releases if minor(row.version) == minor(pin)][:1]
        if not request.versions.contains(pin, prereleases=True):
            raise InputError(f"no version satisfies {request}", "Remove one of the conflicting pins.")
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
    is_known = request.binary in framework.binaries
    if not (is_known and v(row.oldest_binary) <= v(request.binary) <= v(row.version)):
        raise InputError(
            f"{framework.name} {row.version} is incompatible with {framework.binary_package} {request.binary}",
            f"Pin {framework.binary_package}=={row.binary}, or leave it out.",
        )
    return framework.as_published(framework.binaries[request.binary], request.platform)


def _beyond_catalog(request: Request) -> Offer:
    framework = FRAMEWORKS[request.framework]
    pin = request.pin
    versions = [row.version for row in framework.releases()]
    fix = "Choose a release in that range, or pin a newer one with == and set `cuda`."
    if pin and (v(pin) > v(versions[-1]) or _is_later_patch(pin, versions)):
        if request.cuda or request.origin == "none":
            return Offer(pin, framework.presumed_release(pin), is_known=False)
        fix = "To build it anyway, set its CUDA version, such as `cuda: 12.8`."
    elif pin and v(pin) > v(versions[0]):
        older = sum(v(version) < v(pin) for version in versions)
        fix = f"The nearest releases are {' or '.join(versions[older - 1 : older + 1])}."
    known = f"{framework.name} {versions[0]} to {versions[-1]}"
    raise UnknownReleaseError(f"the catalog has {known}, but no release that matches {request}", fix)


def _is_later_patch(pin: str, versions: list[str]) -> bool:
    """Return whether the pin is a new patch release of one of the two newest series."""
    series = list(dict.fromkeys(map(minor, versions)))[-2:]
    return minor(pin) in series and all(v(known) < v(pin) for known in versions if minor(known) == minor(pin))
