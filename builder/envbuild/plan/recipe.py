"""Lists the wheels and the conda packages that supply a plan's CUDA."""

from envbuild import catalog
from envbuild.core.errors import InputError
from envbuild.core.versions import v
from envbuild.host import Host
from envbuild.plan.candidates import cudnn_ceiling
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.frameworks.base import is_within
from envbuild.plan.request import Request
from envbuild.plan.stack import Stack


def cuda_wheels(stack: Stack, host: Host) -> list[str]:
    if not stack.cuda or not stack.build:
        return []
    if FRAMEWORKS[stack.framework].brings_cuda:
        ptxas = ptxas_for_triton(stack, host)
        return [ptxas] if ptxas else []
    major = v(stack.cuda).major
    # Older builds, from before NVIDIA published CUDA as wheels, have NCCL linked in and need no NCCL wheel.
    nccl = [f"nvidia-nccl-cu{major}{_nccl_bound(stack, host)}"] if stack.build.prefers_wheels else []
    if stack.origin == "conda" and major < 12:
        return nccl + ([f"nvidia-cuda-nvcc-cu11=={stack.ptxas}"] if stack.ptxas else [])
    if stack.origin != "pip":
        return []
    by_major = catalog.cuda().packages.toolkit_extras
    extras = ",".join(name for since, names in by_major.items() if since <= major for name in names)
    ceiling = cudnn_ceiling(host)
    cudnn = f"=={stack.cudnn}" if stack.cudnn else f"<{ceiling}" if ceiling else ""
    toolkit = catalog.toolkit(stack.cuda)
    version = (toolkit and toolkit.wheels) or f"{stack.cuda}.*"
    return [f"cuda-toolkit[{extras}]=={version}", f"nvidia-cudnn-cu{major}{cudnn}", *nccl]


def ptxas_for_triton(stack: Stack, host: Host) -> str | None:
    """Return a wheel with an older ptxas, if the driver cannot load code from the ptxas that Triton bundles."""
    row = FRAMEWORKS[stack.framework].table.triton_ptxas
    if not (row and stack.cuda and host.driver and is_within(stack.version, row.releases)):
        return None
    is_old_driver = v(catalog.driver_cuda(host.driver)).major == v(stack.cuda).major == row.driver_cuda
    can_compile = not host.cards or any(row.sm[0] <= card.sm <= row.sm[1] for card in host.cards)
    return row.needs if is_old_driver and can_compile else None


def _nccl_bound(stack: Stack, host: Host) -> str:
    """Return an upper bound that keeps NCCL's support for the GPUs. A framework newer than that NCCL gets none."""
    for row in catalog.cuda().nccl:
        if stack.binary.date < row.date and any(card.sm < row.lowest_sm for card in host.cards):
            return f"<{row.since}"
    return ""


def cuda_conda_specs(stack: Stack, request: Request) -> list[str]:
    if not stack.cuda or not stack.build:
        return []
    cuda = v(stack.cuda)
    packages = catalog.cuda().packages
    lacks_nvcc = request.compilers and not catalog.is_devel_image(stack.base_image)
    compiler = packages.conda_compiler if lacks_nvcc else ()
    if stack.origin != "conda" and not compiler:
        return []
    if compiler and cuda.major < 12:
        raise InputError(
            f"`compilers` needs the nvcc of CUDA {stack.cuda}, which {stack.base_image} and conda-forge lack",
            "Use NVIDIA's `devel` base, which is the default, or a release of the framework with CUDA 12.",
        )
    lowest = stack.build.accepts[0] if stack.build.accepts else f"{cuda.major}.0"
    span = f">={lowest},<{cuda.major}.{cuda.minor + 1}"
    if stack.origin != "conda":
        return [f"cuda-version{span}", *compiler]
    needed = stack.build.cudnn
    ceiling = min(f"{v(needed).major + 1}", cudnn_ceiling(request.host) or "99", key=v)
    cudnn_spec = f"cudnn={request.cudnn}" if request.cudnn else f"cudnn>={needed},<{ceiling}"
    if cuda.major < 12:
        return [f"cudatoolkit{span}", cudnn_spec, *compiler]
    nccl = [f"nccl{bound}"] if (bound := _nccl_bound(stack, request.host)) else []
    return [f"cuda-version{span}", cudnn_spec, *packages.conda_libraries, *nccl, *compiler]


def undated_cuda_wheels(stack: Stack) -> set[str]:
    """Return the CUDA wheels that the plan pins, directly or through cuda-toolkit. They are exempt from `as_of`."""
    if not stack.cuda:
        return set()
    major = v(stack.cuda).major
    suffix = "" if major >= 13 else f"-cu{major}"
    names = {f"nvidia-{name}{suffix}" for name in catalog.cuda().packages.toolkit_wheels}
    return {"cuda-toolkit", f"nvidia-cudnn-cu{major}", *names}
