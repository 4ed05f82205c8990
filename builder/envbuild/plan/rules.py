"""The compatibility rules. Each takes a stack with one GPU or driver, and gives a finding or None."""

from collections.abc import Iterable
from typing import Literal

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.core.causes import Cause
from envbuild.core.findings import Finding, Severity
from envbuild.core.remedies import Remedy, SetKey
from envbuild.core.versions import at_least, minor, v
from envbuild.plan.stack import Stack


def coverage(sm: int, machine_code: Iterable[int], ptx: Iterable[int]) -> Literal["native", "ptx", "none"]:
    """Machine code runs within its major version; PTX compiles for anything later."""
    if any(target // 10 == sm // 10 and target <= sm for target in machine_code):
        return "native"
    return "ptx" if any(target <= sm for target in ptx) else "none"


def refusal(
    cause: Cause, message: str, fix: str = "", verified: bool = True, remedies: tuple[Remedy, ...] = ()
) -> Finding:
    """An error, or a warning that still blocks the planner where the fact behind it is unverified."""
    if verified:
        return Finding(cause, "error", message, fix, remedies=remedies)
    message += " (This rests on an unverified fact.)"
    return Finding(cause, "warning", message, fix, doubtful=True, remedies=remedies)


def python_range(stack: Stack) -> Finding | None:
    lowest, highest = stack.binary.python
    if not stack.is_known or v(lowest) <= v(minor(stack.python)) <= v(highest):
        return None
    nearest = SetKey(lowest if v(stack.python) < v(lowest) else highest, key="python")
    return refusal(
        "wheel-unavailable",
        f"{stack.framework} {stack.version} has wheels for Python {lowest} to {highest}, not {stack.python}.",
        f"Set {nearest.in_words}, or leave `python` out.",
        remedies=(nearest,),
    )


def cuda_suits_build(stack: Stack) -> Finding | None:
    build = stack.build
    if not build or not build.accepts or not stack.cuda:
        return None
    lowest, highest = build.accepts
    release, made_for = f"{stack.framework} {stack.version}", SetKey(build.cuda, key="cuda")
    if not v(lowest) <= v(stack.cuda) <= v(highest):
        span = lowest if lowest == highest else f"{lowest} to {highest}"
        message = f"{release} loads the libraries of CUDA {span}, not {stack.cuda}."
        fix = f"Set {made_for.in_words}, or leave `cuda` out."
        return refusal("cuda-mismatch", message, fix, remedies=(made_for,))
    if v(stack.cuda) < v(build.cuda):
        message = f"{release} is made for CUDA {build.cuda}. It loads {stack.cuda}, which its makers do not support."
        fix = f"Set {made_for.in_words}, if the driver allows."
        return Finding("cuda-mismatch", "warning", message, fix, remedies=(made_for,))
    return None


def cudnn_suits_build(stack: Stack) -> Finding | None:
    if not stack.build or not stack.cudnn or not stack.is_known:
        return None
    needed = stack.build.cudnn
    if v(stack.cudnn).major == v(needed).major and at_least(stack.cudnn, needed):
        return None
    # Setting `cuda` as a whole also drops its `cudnn` and `from`.
    plain = SetKey(stack.build.cuda, key="cuda")
    return refusal(
        "cudnn-mismatch",
        f"{stack.framework} {stack.version} needs cuDNN {needed} or a later {v(needed).major}.x, "
        f"not {stack.cudnn}.",
        f"Set {plain.in_words}, with no `cudnn` or `from`, so that the plan can choose.",
        remedies=(plain,),
    )


def driver_floor(stack: Stack, driver: str) -> Finding | None:
    """From CUDA 11 on, any toolkit runs on the first driver of its major version."""
    if not stack.cuda:
        return None
    same_major = (row for row in catalog.cuda().toolkits if v(row.version).major == v(stack.cuda).major)
    toolkit = catalog.toolkit(stack.cuda) or next(same_major, None)
    if toolkit is None or at_least(driver, toolkit.oldest_driver):
        return None
    return refusal(
        "driver-too-old",
        f"{stack} needs driver {toolkit.oldest_driver} or later. "
        f"Driver {driver} goes up to CUDA {catalog.driver_cuda(driver)}.",
    )


def ptxas_suits_driver(stack: Stack, driver: str | None) -> Finding | None:
    if not stack.cuda or not stack.ptxas:
        return None
    known = catalog.driver_cuda(driver) if driver else stack.cuda
    if v(minor(stack.ptxas)) <= v(known):
        return None
    # From CUDA 12 on, XLA notices this and turns parallel compilation off by itself.
    severity: Severity = "warning" if v(stack.ptxas).major < 12 else "info"
    return Finding(
        "compiler-too-new",
        severity,
        f"ptxas {minor(stack.ptxas)} is newer than {f'driver {driver}' if driver else 'the toolkit'} "
        f"(CUDA {known}), so XLA must compile without its parallel mode, which is slower.",
        f"CUDA {known} from the nvidia/cuda image avoids this, if the framework accepts it."
        if severity == "warning"
        else "",
    )


def driver_drives_gpu(card: Card, driver: str) -> Finding | None:
    row, branch = catalog.architecture(card.capability), catalog.driver_branch(driver)
    if row and row.last_driver and branch > row.last_driver:
        return refusal(
            "gpu-too-old",
            f"Driver {driver} no longer drives {card}: {row.name} ends with driver {row.last_driver}.",
            f"Install driver {row.last_driver}.",
            card.verified and "last_driver" not in row.unverified,
        )
    if row and row.first_driver and branch < row.first_driver:
        return refusal(
            "driver-too-old",
            f"{card} needs driver {row.first_driver} or later, not {driver}.",
            f"Install driver {row.first_driver} or later.",
            card.verified and "first_driver" not in row.unverified,
        )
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
    subject = f"{stack.framework} {stack.version} ({build.name})"
    verified = card.verified and "sm" not in build.unverified
    if route == "none":
        targets = ", ".join(f"sm_{target}" for target in build.sm)
        cause: Cause = "gpu-too-old" if card.sm < min(build.sm) else "gpu-too-new"
        return refusal(cause, f"{subject} has no code for {card}, only for {targets}.", verified=verified)
    if driver and v(catalog.driver_cuda(driver)) < v(build.cuda):
        return refusal(
            "compiler-too-new",
            f"{subject} reaches {card} only through PTX from CUDA {build.cuda}, "
            f"which driver {driver} cannot compile.",
            verified=verified,
        )
    return _through_ptx(subject, card)


def cudnn_covers_gpu(stack: Stack, card: Card) -> Finding | None:
    if not stack.cudnn or not stack.build:
        return None
    lowest, highest = catalog.cudnn_range(stack.cudnn).sm
    if card.sm < lowest:
        return refusal(
            "gpu-too-old",
            f"cuDNN {stack.cudnn} has no code for {card}: it starts at sm_{lowest}. Convolutions would fail.",
            verified=card.verified and "cudnn" not in stack.build.unverified,
        )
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
    message = f"ptxas {toolkit.version} does not know {card}, so XLA must leave compiling to the driver."
    return Finding("gpu-too-new", "warning", message, "Use a newer CUDA, if the framework accepts it.")
