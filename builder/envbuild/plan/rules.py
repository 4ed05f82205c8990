"""The compatibility rules. Each takes a stack with one GPU or driver, and gives a finding or None."""

from collections.abc import Iterable
from typing import Literal

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.core.causes import Cause
from envbuild.core.findings import Finding
from envbuild.core.remedies import Remedy, SetKey
from envbuild.core.versions import at_least, minor, v
from envbuild.plan.stack import Stack


def coverage(sm: int, machine_code: Iterable[int], ptx: Iterable[int]) -> Literal["native", "ptx", "none"]:
    """Return whether a GPU can run a binary natively, by compiling its PTX, or not at all.

    Machine code runs on the same or a later GPU of one major compute capability. PTX runs on any later GPU.
    """
    if any(target // 10 == sm // 10 and target <= sm for target in machine_code):
        return "native"
    return "ptx" if any(target <= sm for target in ptx) else "none"


def refusal(
    cause: Cause, message: str, fix: str = "", verified: bool = True, remedies: tuple[Remedy, ...] = ()
) -> Finding:
    """Return an error. If the catalog data is unverified, return a warning that still rules the stack out."""
    if verified:
        return Finding(cause, "error", message, fix, remedies=remedies)
    message += " (This is based on catalog data that is not verified.)"
    return Finding(cause, "warning", message, fix, doubtful=True, remedies=remedies)


def python_range(stack: Stack) -> Finding | None:
    lowest, highest = stack.binary.python
    if not stack.is_known or v(lowest) <= v(minor(stack.python)) <= v(highest):
        return None
    nearest = SetKey(lowest if v(stack.python) < v(lowest) else highest, key="python")
    message = f"{stack.release} has wheels for Python {lowest} to {highest}, not {stack.python}."
    fix = f"Set {nearest.in_words}, or leave `python` out."
    return refusal("wheel-unavailable", message, fix, remedies=(nearest,))


def cuda_suits_build(stack: Stack) -> Finding | None:
    build = stack.build
    if not build or not build.accepts or not stack.cuda:
        return None
    lowest, highest = build.accepts
    remedy = SetKey(build.cuda, key="cuda")
    if not v(lowest) <= v(stack.cuda) <= v(highest):
        span = lowest if lowest == highest else f"{lowest} to {highest}"
        message = f"{stack.release} loads the libraries of CUDA {span}, not {stack.cuda}."
        fix = f"Set {remedy.in_words}, or leave `cuda` out."
        return refusal("cuda-mismatch", message, fix, remedies=(remedy,))
    if v(stack.cuda) < v(build.cuda):
        message = f"{stack.release} is built for CUDA {build.cuda}. {stack.cuda} loads, but is not supported."
        fix = f"Set {remedy.in_words}, if the driver allows."
        return Finding("cuda-mismatch", "warning", message, fix, remedies=(remedy,))
    return None


def cudnn_suits_build(stack: Stack) -> Finding | None:
    if not stack.build or not stack.cudnn or not stack.is_known:
        return None
    needed = stack.build.cudnn
    if v(stack.cudnn).major == v(needed).major and at_least(stack.cudnn, needed):
        return None
    # Setting `cuda` to a plain version also drops its `cudnn` and `from`.
    remedy = SetKey(stack.build.cuda, key="cuda")
    message = f"{stack.release} needs cuDNN {needed} or a later {v(needed).major}.x, not {stack.cudnn}."
    fix = f"Set {remedy.in_words}, with no `cudnn` or `from`, so that envbuild can choose."
    return refusal("cudnn-mismatch", message, fix, remedies=(remedy,))


def driver_floor(stack: Stack, driver: str) -> Finding | None:
    """Check that the driver is new enough. From CUDA 11 on, every minor version has the same minimum driver."""
    if not stack.cuda:
        return None
    same_major = (row for row in catalog.cuda().toolkits if v(row.version).major == v(stack.cuda).major)
    toolkit = catalog.toolkit(stack.cuda) or next(same_major, None)
    if toolkit is None or at_least(driver, toolkit.oldest_driver):
        return None
    return refusal(
        "driver-too-old",
        f"{stack} needs driver {toolkit.oldest_driver} or later. "
        f"Driver {driver} supports up to CUDA {catalog.driver_cuda(driver)}.",
    )


def ptxas_suits_driver(stack: Stack, driver: str | None) -> Finding | None:
    if not stack.cuda or not stack.ptxas:
        return None
    supported_cuda = catalog.driver_cuda(driver) if driver else stack.cuda
    if v(minor(stack.ptxas)) <= v(supported_cuda):
        return None
    message = (
        f"ptxas {minor(stack.ptxas)} is newer than {f'driver {driver}' if driver else 'the toolkit'} "
        f"(CUDA {supported_cuda}), so XLA must compile without its parallel mode, which is slower."
    )
    # From CUDA 12 on, XLA notices this and turns parallel compilation off by itself.
    if v(stack.ptxas).major >= 12:
        return Finding("compiler-too-new", "info", message)
    fix = f"CUDA {supported_cuda} from the nvidia/cuda image avoids this, if the framework accepts it."
    return Finding("compiler-too-new", "warning", message, fix)


def driver_drives_gpu(card: Card, driver: str) -> Finding | None:
    row = catalog.architecture(card.capability)
    branch = catalog.driver_branch(driver)
    if row and row.last_driver and branch > row.last_driver:
        message = f"Driver {driver} no longer supports {card}: the last for {row.name} is {row.last_driver}."
        verified = card.verified and "last_driver" not in row.unverified
        return refusal("gpu-too-old", message, f"Install driver {row.last_driver}.", verified)
    if row and row.first_driver and branch < row.first_driver:
        message = f"{card} needs driver {row.first_driver} or later, not {driver}."
        verified = card.verified and "first_driver" not in row.unverified
        return refusal("driver-too-old", message, f"Install driver {row.first_driver} or later.", verified)
    return None


def toolkit_covers_gpu(stack: Stack, card: Card) -> Finding | None:
    toolkit = catalog.toolkit(stack.cuda) if stack.cuda else None
    if toolkit is None or card.sm >= toolkit.sm[0]:
        return None
    message = f"CUDA {stack.cuda} has no code for {card}: it starts at sm_{toolkit.sm[0]}."
    return refusal("gpu-too-old", message, verified=card.verified)


def framework_covers_gpu(stack: Stack, card: Card, driver: str | None) -> Finding | None:
    build = stack.build
    if not build or not stack.is_known or (route := coverage(card.sm, build.sm, build.ptx)) == "native":
        return None
    subject = f"{stack.release} ({build.name})"
    verified = card.verified and "sm" not in build.unverified
    if route == "none":
        targets = ", ".join(f"sm_{target}" for target in build.sm)
        cause: Cause = "gpu-too-old" if card.sm < min(build.sm) else "gpu-too-new"
        return refusal(cause, f"{subject} has no code for {card}, only for {targets}.", verified=verified)
    if driver and v(catalog.driver_cuda(driver)) < v(build.cuda):
        message = f"{subject} runs on {card} only as PTX from CUDA {build.cuda}, which driver {driver} cannot compile."
        return refusal("compiler-too-new", message, verified=verified)
    return _through_ptx(subject, card)


def cudnn_covers_gpu(stack: Stack, card: Card) -> Finding | None:
    if not stack.cudnn or not stack.build:
        return None
    lowest, highest = catalog.cudnn_range(stack.cudnn).sm
    if card.sm < lowest:
        message = (
            f"cuDNN {stack.cudnn} has no code for {card}: it starts at sm_{lowest}. Convolutions would fail."
        )
        verified = card.verified and "cudnn" not in stack.build.unverified
        return refusal("gpu-too-old", message, verified=verified)
    return _through_ptx(f"cuDNN {stack.cudnn}", card) if card.sm // 10 > highest // 10 else None


def _through_ptx(subject: str, card: Card) -> Finding:
    return Finding(
        "gpu-too-new",
        "warning",
        f"{subject} has no machine code for {card}. The driver must compile its PTX on first use, "
        "which can take half an hour and sometimes fails.",
        "Prefer a newer release, if there is one, and run `envbuild smoke` on that GPU before a long job.",
    )


def ptxas_knows_gpu(stack: Stack, card: Card) -> Finding | None:
    toolkit = catalog.toolkit(stack.ptxas) if stack.ptxas else None
    if toolkit is None or card.sm <= toolkit.sm[1]:
        return None
    message = f"ptxas {toolkit.version} does not support {card}, so XLA must leave compiling to the driver."
    return Finding("gpu-too-new", "warning", message, "Use a newer CUDA, if the framework accepts it.")
