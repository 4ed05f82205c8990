"""Decides whether to keep cuda-compat, the libcuda in NVIDIA's base images that replaces an older driver's."""

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.core.versions import minor, v
from envbuild.host import Host
from envbuild.plan.model import Plan


def needs_forward_compatibility(plan: Plan, target: Host) -> bool:
    """Return whether the image should keep /usr/local/cuda/compat.

    That folder helps only if the base image's CUDA is newer than the target's driver, and it works only on
    data-center GPUs. Elsewhere it causes error 804.
    """
    tag = catalog.image_tag(plan.base_image)
    if not (plan.cuda and tag and target.driver and target.cards):
        return False
    is_newer = v(minor(tag["cuda"])) > v(catalog.driver_cuda(target.driver))
    return is_newer and all(_is_supported(card, tag["cuda"]) for card in target.cards)


def _is_supported(card: Card, base_cuda: str) -> bool:
    architecture = catalog.architecture(card.capability)
    toolkit = catalog.toolkit(base_cuda)
    last_driver = architecture.last_driver if architecture else None
    is_dropped = toolkit and last_driver and v(toolkit.driver).major > last_driver
    return card.kind == "datacenter" and not is_dropped
