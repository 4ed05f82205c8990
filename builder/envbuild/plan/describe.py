"""Turns a chosen stack into a plan, by adding system packages, variables and the reason for each choice."""

import datetime

from packaging.specifiers import SpecifierSet

from envbuild import catalog
from envbuild.catalog.schema import Bound
from envbuild.core.platforms import DEFAULT_PLATFORM
from envbuild.core.versions import minor, v
from envbuild.host import Host
from envbuild.plan import rules
from envbuild.plan.candidates import PLAIN_BASE, cudnn_ceiling
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan, PlannedFramework
from envbuild.plan.recipe import ptxas_for_triton
from envbuild.plan.request import Request
from envbuild.plan.stack import Stack
from envbuild.plan.toolchain import architectures

AS_ASKED = "as asked"
# XLA from before this date compiles on one thread, and aborts on SERIAL_XLA because it does not know that flag.
PARALLEL_XLA_SINCE = datetime.date(2021, 5, 1)
SERIAL_XLA = "--xla_gpu_force_compilation_parallelism=1"
# In the image, this path is a symlink to the ptxas from NVIDIA's wheel.
LINKED_PTXAS = "/usr/local/cuda/bin/ptxas"


def plan_for(request: Request, stack: Stack) -> Plan:
    framework = FRAMEWORKS[stack.framework]
    tag = catalog.image_tag(stack.base_image)
    toolkit_image = None
    if stack.origin == "image" and tag and tag["flavour"] != "devel":
        devel = tag[0].replace(f"{tag['cudnn'] or ''}{tag['flavour']}", "devel")
        toolkit_image = stack.base_image[: tag.start()] + devel
    bounds = [
        row for row in framework.table.bounds if SpecifierSet(row.releases).contains(stack.version, True)
    ]
    apt = ["build-essential"] if request.compilers else framework.system_packages(stack)
    return Plan(
        framework=PlannedFramework(
            name=stack.framework,
            version=stack.version,
            binary=stack.binary.version,
            build=stack.build.name if stack.build else None,
        ),
        python=stack.python,
        cuda=stack.cuda,
        cudnn=stack.cudnn,
        cuda_from=stack.origin,
        ptxas=stack.ptxas,
        base_image=stack.base_image,
        toolkit_image=toolkit_image,
        glibc=catalog.glibc(stack.base_image),
        apt=[] if catalog.is_devel_image(stack.base_image) else apt,
        env=_variables(request, stack),
        bounds=[row.needs for row in bounds],
        reasons=_reasons(request, stack, bounds),
        platform=stack.platform,
    )


def can_compile_serially(stack: Stack) -> bool:
    """Return whether the stack's XLA has the flag that turns parallel compilation off."""
    # A patch release still has the XLA of its series, so use the date of the first release with this build.
    first = FRAMEWORKS[stack.framework].binaries.get(stack.build.first if stack.build else "")
    return first is not None and first.date >= PARALLEL_XLA_SINCE


def _variables(request: Request, stack: Stack) -> dict[str, str]:
    env = {}
    too_new = rules.ptxas_suits_driver(stack, request.host.driver)
    if too_new and too_new.severity == "warning" and can_compile_serially(stack):
        env["XLA_FLAGS"] = SERIAL_XLA
    if ptxas_for_triton(stack, request.host):
        env["TRITON_PTXAS_PATH"] = LINKED_PTXAS
    if request.compilers and stack.cuda:
        targets = architectures(stack, request.host)
        env["CUDA_HOME"] = "/usr/local/cuda"
        env["CUDAARCHS"] = ";".join(map(str, targets))
        env["TORCH_CUDA_ARCH_LIST"] = ";".join(f"{sm // 10}.{sm % 10}" for sm in targets) + "+PTX"
    return env


def _reasons(request: Request, stack: Stack, bounds: list[Bound]) -> dict[str, str]:
    framework = FRAMEWORKS[stack.framework]
    lowest, highest = stack.binary.python
    limits = [
        f"meets {request}" if request.versions else "",
        f"existed on {request.as_of}" if request.as_of else "",
        f"runs on {request.host}" if request.host.is_known else "",
    ]
    narrowed = f" that {' and '.join(filter(None, limits))}" if any(limits) else ""
    python = f"the newest that was well established at the release; {lowest} to {highest} have wheels"
    reasons = {
        "framework": AS_ASKED if request.pin else f"the newest release in the catalog{narrowed}",
        "python": AS_ASKED if request.python else python,
        "base_image": AS_ASKED if request.base_image else _base_reason(request, stack),
    }
    if stack.platform is not DEFAULT_PLATFORM:
        reasons["platform"] = AS_ASKED if request.stated_platform else _platform_reason(request.host)
    if framework.binary_package != framework.name:
        reasons["binary"] = AS_ASKED if request.binary else f"released with {stack.release}"
    if stack.build and stack.cuda:
        place = f"{stack.framework}'s own index" if stack.build.own_index else "PyPI"
        targets = f", with machine code for sm {', '.join(map(str, stack.build.sm))}"
        reasons["build"] = f"from {place}{targets if stack.is_known else ''}"
        reasons["cuda"] = _cuda_reason(request, stack, stack.cuda, stack.build.cuda)
        reasons["cudnn"] = _cudnn_reason(request, stack, stack.build.cudnn)
    if bounds:
        reasons["bounds"] = "; ".join(f"{row.needs}: {row.why}" for row in bounds)
    return reasons


def _platform_reason(host: Host) -> str:
    if host.machine:
        return f"{host.origin or 'the machine'} has an {host.machine.processor} processor"
    return f"the {host.cards[0].name} comes only with Arm processors"


def _cuda_reason(request: Request, stack: Stack, cuda: str, made_for: str) -> str:
    if FRAMEWORKS[stack.framework].brings_cuda:
        return "the build brings it as wheels"
    if stack.origin == "conda":
        return f"from conda-forge: its newest toolkit up to {cuda} that the framework accepts"
    place = "NVIDIA's wheels" if stack.origin == "pip" else "the base image"
    if request.cuda and minor(request.cuda) == cuda:
        return f"{AS_ASKED}; from {place}"
    driver = request.host.driver
    driver_limit = f" and driver {driver} supports up to {catalog.driver_cuda(driver)}" if driver else ""
    return f"from {place}; the build is made for {made_for} or later{driver_limit}"


def _cudnn_reason(request: Request, stack: Stack, needed: str) -> str:
    if request.cudnn:
        return AS_ASKED
    if FRAMEWORKS[stack.framework].brings_cuda or not stack.is_known:
        return "the build brings it"
    ceiling = cudnn_ceiling(request.host)
    ceiling_note = (
        f"; {ceiling} drops the target's GPU" if ceiling and v(ceiling).major == v(needed).major else ""
    )
    places = {"image": "the base image's", "pip": "the wheel that was current at the release"}
    place = places.get(stack.origin, "conda-forge's")
    return f"{place}; the build needs {needed} or a later {v(needed).major}.x{ceiling_note}"


def _base_reason(request: Request, stack: Stack) -> str:
    if stack.base_image == PLAIN_BASE:
        return "a plain base, since no CUDA is taken from it"
    if "-devel-" in stack.base_image:
        return "`devel`, for the compilers"
    if stack.origin == "image":
        return "`runtime` has the libraries; ptxas and libdevice are copied from `devel`"
    drivers = "the target's driver" if request.host.driver else "the most drivers"
    return f"`base`, since wheels bring CUDA, in a version that starts on {drivers}"
