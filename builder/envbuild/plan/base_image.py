"""The rules for an nvidia/cuda base image whose CUDA is newer than the driver."""

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.core.findings import Finding
from envbuild.core.platforms import Platform
from envbuild.core.versions import minor, v
from envbuild.plan.frameworks.base import is_within
from envbuild.plan.rules import refusal
from envbuild.plan.stack import Stack

OTHER_BASE = (
    "Use a CUDA version that the driver supports, or pass `--cuda-from conda` for a base image without CUDA."
)
WITHOUT_COMPAT = (
    "Delete /usr/local/cuda/compat from the image. "
    "envbuild deletes it from its own images, unless the profile's `target` needs it."
)


def image_starts(stack: Stack, card: Card | None, driver: str) -> Finding | None:
    """Check that the image's NVIDIA_REQUIRE_CUDA accepts the driver, and that its libcuda suits the GPU."""
    tag = catalog.image_tag(stack.base_image)
    if tag is None or v(minor(tag["cuda"])) <= v(catalog.driver_cuda(driver)):
        return None
    image = catalog.image(tag["cuda"])
    branch = catalog.driver_branch(driver)
    kind = card and card.kind
    subject = f"The base image's CUDA {minor(tag['cuda'])} is newer than driver {driver}"
    if image is None:
        return refusal("driver-too-old", f"{subject}, so it may refuse to start.", OTHER_BASE, False)
    exceptions = {"all": True, "professional": kind != "geforce", "datacenter": kind in ("datacenter", None)}
    admitted = branch >= (image.any_driver_from or branch + 1) or any(
        exceptions[group] and branch in branches for group, branches in image.older_drivers.items()
    )
    if stack.platform is Platform.ARM64:
        admitted = admitted and is_within(image.cuda, catalog.arm().cuda.images_admit_older_drivers)
    if not admitted:
        message = f"{subject}, and its NVIDIA_REQUIRE_CUDA may stop the container from starting."
        return refusal("driver-too-old", message, OTHER_BASE, not image.unverified)
    if not stack.keeps_compat:
        message = f"{subject}. The container still starts, and uses the driver's own libcuda."
        return Finding("driver-mismatch", "info", message)
    toolkit = catalog.toolkit(tag["cuda"])
    return forward_compatibility(subject, v(toolkit.driver).major if toolkit else branch, card)


def forward_compatibility(subject: str, image_branch: int, card: Card | None) -> Finding:
    """Return the finding for an image whose own, newer libcuda is used in place of the driver's."""
    row = catalog.architecture(card.capability) if card else None
    kind = card and card.kind
    if row and row.last_driver and image_branch > row.last_driver:
        message = f"{subject}, and the libcuda that it brings no longer supports {card}."
        return refusal("driver-mismatch", message, WITHOUT_COMPAT)
    if kind == "datacenter":
        message = f"{subject}; a data-center GPU allows that (forward compatibility)."
        return Finding("driver-mismatch", "info", message)
    if kind == "geforce":
        message = f"{subject}. The container starts, and CUDA then fails on {card} with error 804."
        return refusal("driver-mismatch", message, WITHOUT_COMPAT)
    message = f"{subject}. On all but data-center GPUs, CUDA can then fail with error 804."
    return Finding("driver-mismatch", "warning", message, WITHOUT_COMPAT)
