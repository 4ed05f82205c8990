"""Lists the stacks (combinations of CUDA, cuDNN, Python and base image) for one release of a framework."""

import datetime
from collections.abc import Iterator
from dataclasses import replace

from envbuild import catalog
from envbuild.catalog.schema import Build, Release
from envbuild.core.platforms import Platform
from envbuild.core.versions import at_least, minor, starts_with, v
from envbuild.host import Host
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.frameworks.base import is_within
from envbuild.plan.releases import Offer
from envbuild.plan.request import Request
from envbuild.plan.stack import Stack
from envbuild.profile.schema import CudaOrigin

PLAIN_BASE = "ubuntu:22.04"
# Other packages take about this long to publish wheels for a new Python.
PYTHON_ADOPTION_TIME = datetime.timedelta(days=365)


def candidates(request: Request, offer: Offer, exact: bool = True) -> Iterator[Stack]:
    """Yield the stacks. If `exact` is false, their CUDA may differ from the request or not suit the build."""
    framework = FRAMEWORKS[request.framework]
    for_cpu = Stack(
        framework=framework.name,
        version=offer.version,
        binary=offer.binary,
        python=request.python or default_python(offer.binary),
        origin="none",
        base_image=request.base_image or PLAIN_BASE,
        is_known=offer.is_known,
        platform=request.platform,
    )
    if request.origin == "none" or request.build == "cpu":
        yield for_cpu
        return
    if not framework.builds(offer.binary, request.platform):
        # Arm has no CUDA build of this release. Use the x86-64 builds, so that the rules can report what is missing.
        request = replace(request, stated_platform=Platform.AMD64)
    builds = framework.builds(offer.binary, request.platform)
    if not offer.is_known and request.cuda:
        builds = [framework.presumed_build(offer.version, minor(request.cuda))]
    for build in builds:
        if request.build not in (None, build.name):
            continue
        for origin, cuda in _cuda_options(request, build, offer, exact):
            cudnn = _cudnn(request, build, offer, origin, cuda)
            if request.cudnn and not (cudnn and starts_with(cudnn, request.cudnn)):
                continue
            base = request.base_image or _base_image(request, origin, cuda)
            ptxas = None if framework.brings_cuda else _ptxas(request.host, origin, cuda)
            yield replace(
                for_cpu, origin=origin, base_image=base, build=build, cuda=cuda, cudnn=cudnn, ptxas=ptxas
            )


def default_python(binary: Release) -> str:
    lowest, highest = binary.python
    released = catalog.cuda().pythons
    fitting = [python for python in released if v(lowest) <= v(python) <= v(highest)]
    adopted = [python for python in fitting if released[python] + PYTHON_ADOPTION_TIME <= binary.date]
    return adopted[-1] if adopted else fitting[0]


def cudnn_ceiling(host: Host) -> str | None:
    """Return the first cuDNN that drops support for one of the host's GPUs."""
    lowest_sm = min((card.sm for card in host.cards), default=999)
    return next((row.since for row in catalog.cuda().cudnn if row.sm[0] > lowest_sm), None)


def origins(build: Build) -> tuple[CudaOrigin, ...]:
    """Return the places that a build's CUDA can come from, best first."""
    return ("pip", "image", "conda") if build.prefers_wheels else ("image", "pip", "conda")


def _cuda_options(
    request: Request, build: Build, offer: Offer, exact: bool
) -> Iterator[tuple[CudaOrigin, str]]:
    """Yield each possible pair of a CUDA origin (pip, image or conda) and a CUDA version."""
    asked = request.cuda and (minor(request.cuda) if "." in request.cuda else request.cuda)
    brings_cuda = FRAMEWORKS[request.framework].brings_cuda
    if brings_cuda or not offer.is_known:
        if not exact or not asked or starts_with(build.cuda, asked):
            yield "pip" if brings_cuda else request.origin or "pip", build.cuda
        return
    lowest, highest = build.accepts or (build.cuda, build.cuda)
    if not (asked and "." in asked):
        # A CUDA below the documented minimum is used only on request.
        lowest = build.cuda
    # Replace the requested CUDA only if wheels can supply another. Otherwise keep it, for the rules to reject.
    substituting = not exact and (build.prefers_wheels or request.origin == "pip")
    for toolkit in catalog.cuda().toolkits:
        cuda = toolkit.version
        suits = v(lowest) <= v(cuda) <= v(highest)
        is_asked = not asked or starts_with(cuda, asked)
        if not (suits if substituting else is_asked and (suits or not exact)):
            continue
        for origin in origins(build):
            if request.origin in (None, origin) and _is_available(request, build, origin, cuda):
                yield origin, cuda


def _is_available(request: Request, build: Build, origin: CudaOrigin, cuda: str) -> bool:
    if origin == "pip":
        toolkit = catalog.toolkit(cuda)
        if request.platform is Platform.ARM64 and not is_within(cuda, catalog.arm().cuda.toolkit_wheels):
            return False
        return bool(toolkit and toolkit.wheels) and v(cuda) >= v(build.oldest_wheels or build.cuda)
    if origin == "conda":
        return v(cuda) >= v("10")
    if request.base_image is None:
        return catalog.image(cuda) is not None
    tag = catalog.image_tag(request.base_image)
    if tag:
        return minor(tag["cuda"]) == cuda and bool(tag["cudnn"])
    # Any other base image is assumed to contain CUDA only if the profile or the image's name says so.
    return request.origin == "image" or "cuda" in request.base_image.lower()


def _cudnn(request: Request, build: Build, offer: Offer, origin: CudaOrigin, cuda: str) -> str | None:
    if not offer.is_known:
        return request.cudnn
    if FRAMEWORKS[request.framework].brings_cuda:
        return build.cudnn
    if origin == "conda":
        return request.cudnn or build.cudnn
    if origin == "image":
        image = catalog.image(cuda)
        tag = catalog.image_tag(request.base_image) if request.base_image else None
        is_listed = image and (request.base_image is None or (tag and tag["cuda"] == image.cuda))
        return image.cudnn if image and is_listed else request.cudnn
    wheels = [row for row in catalog.cuda().cudnn_wheels if v(cuda).major in row.cuda]
    if request.platform is Platform.ARM64:
        wheels = [row for row in wheels if is_within(row.version, catalog.arm().cuda.cudnn_wheels)]
    if request.cudnn:
        if len(v(request.cudnn).release) == 4:
            return request.cudnn
        wheels = [row for row in wheels if starts_with(row.version, request.cudnn)]
    ceiling = cudnn_ceiling(request.host)
    # Each filter applies only if it leaves a wheel. The rules report any problem that remains.
    same_major = [row for row in wheels if v(row.version).major == v(build.cudnn).major]
    wheels = [row for row in same_major if at_least(row.version, build.cudnn)] or wheels
    wheels = [row for row in wheels if not ceiling or v(row.version) < v(ceiling)] or wheels[:1]
    newest_sm = max((card.sm for card in request.host.cards), default=0)
    wheels = [
        row for row in wheels if catalog.cudnn_range(row.version).sm[1] // 10 >= newest_sm // 10
    ] or wheels
    wheels = [row for row in wheels if row.date <= offer.binary.date] or wheels[:1]
    return wheels[-1].version if wheels else None


def _ptxas(host: Host, origin: CudaOrigin, cuda: str) -> str | None:
    """Return the version of ptxas to install. conda-forge has none before CUDA 12, so a wheel supplies it."""
    if origin != "conda" or v(cuda).major >= 12:
        return cuda
    if v(catalog.driver_cuda(host.driver) if host.driver else cuda).major < 11:
        return None
    oldest, newest = catalog.cuda().ptxas_wheels
    toolkit = catalog.toolkit(oldest)
    suffices = toolkit and all(card.sm <= toolkit.sm[1] for card in host.cards)
    return oldest if suffices and v(cuda) <= v(oldest) else newest


def _base_image(request: Request, origin: CudaOrigin, cuda: str) -> str:
    if request.origin == "conda":
        # Use the plain base even for a framework that bundles CUDA, and so installs no CUDA from conda-forge.
        return PLAIN_BASE
    image = catalog.image(cuda)
    if origin == "image" and image:
        return image.reference("devel" if request.compilers else "runtime", cudnn=True)
    driver = request.host.driver
    limit = min(v(cuda), v(catalog.driver_cuda(driver))) if driver else v(cuda)
    if origin == "pip" and request.compilers and image and v(cuda) <= limit:
        return image.reference("devel")
    usable = [
        row
        for row in catalog.images().images
        if v(row.cuda).major == v(cuda).major and v(minor(row.cuda)) <= limit
    ]
    if origin == "conda" or not usable:
        return PLAIN_BASE
    # If the driver is unknown, take the oldest image, because it starts on the most drivers.
    supported = [row for row in usable if not row.end_of_life] or usable
    return supported[-1 if driver else 0].reference("base")
