"""Chooses the nvcc and gcc that compile a plan's extensions, and the GPUs to compile for."""

from dataclasses import dataclass

from envbuild import catalog
from envbuild.catalog.schema import Toolkit
from envbuild.core.errors import InputError
from envbuild.core.versions import minor, v
from envbuild.host import Host
from envbuild.plan.model import Plan
from envbuild.plan.stack import Stack

# Maps the first CUDA of each range to a gcc that its nvcc accepts, and that compiles code of the same age.
_GCC = {"10.0": 7, "11.0": 9, "11.4": 10, "12.0": 11, "13.0": 12}
_NVCC = ("cuda-nvcc-impl", "cuda-cudart-dev", "cuda-driver-dev", "cuda-profiler-api")
_LIBRARY_HEADERS = ("libcublas-dev", "libcurand-dev", "libcusolver-dev", "libcusparse-dev")


@dataclass(frozen=True)
class Toolchain:
    conda_specs: list[str]
    # The `devel` image to copy nvcc from. It is None if the base image or conda-forge supplies nvcc.
    image: str | None


def architectures(stack: Stack, host: Host) -> list[int]:
    """Return the sm numbers to compile for: those of the host's GPUs, or else those of the framework's build.

    An architecture that nvcc does not support is replaced by the nearest lower one.
    """
    toolkit = catalog.toolkit(stack.cuda) if stack.cuda else None
    wanted = {card.sm for card in host.cards} or set(stack.build.sm if stack.build else ())
    if toolkit is None:
        return sorted(wanted)
    return sorted({_nearest_known(sm, toolkit) for sm in wanted if sm >= toolkit.sm[0]})


def _nearest_known(sm: int, toolkit: Toolkit) -> int:
    """Return the sm number to compile for. Jetson-only numbers are skipped, since no other GPU runs their code."""
    branch = catalog.driver_branch(toolkit.driver)
    is_known = {
        int(row.capability.replace(".", "")): (row.first_driver or 0) <= branch
        for row in catalog.gpus().architectures
    }
    below = [target for target in sorted(is_known) if target <= sm]
    return sm if is_known[below[-1]] and sm <= toolkit.sm[1] else max(filter(is_known.get, below))


def toolchain_for(plan: Plan, cuda: str, has_headers: bool) -> Toolchain:
    """Return the compilers. `has_headers` is true if NVIDIA's wheels already supply the CUDA libraries' headers."""
    gcc = max((version for since, version in _GCC.items() if v(since) <= v(cuda)), default=7)
    subdir = plan.platform.conda_subdir
    compilers = [f"gxx_{subdir}={gcc}", f"sysroot_{subdir}<=2.28", "ninja"]
    base = catalog.image_tag(plan.base_image)
    if base and base["flavour"] == "devel" and v(base["cuda"]).major == v(cuda).major:
        return Toolchain(compilers, None)
    if v(cuda).major >= 12:
        headers = () if has_headers else _LIBRARY_HEADERS
        return Toolchain([*compilers, f"cuda-version={minor(cuda)}", *_NVCC, *headers], None)
    if image := catalog.image(cuda):
        return Toolchain(compilers, image.reference("devel"))
    raise InputError(
        f"an extension needs the nvcc of CUDA {cuda}, which is in no image or package that envbuild knows",
        "Use a release of the framework with CUDA 11 or later, or set `base_image` to an nvidia/cuda `devel` image.",
    )
