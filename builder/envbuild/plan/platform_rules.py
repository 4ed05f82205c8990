"""Checks that a stack exists for its platform, and that the platform matches the GPU and the machine."""

from envbuild.catalog.gpu_names import Card
from envbuild.core.findings import Finding
from envbuild.core.platforms import Platform
from envbuild.core.remedies import SetKey
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.stack import Stack


def is_published(stack: Stack) -> bool:
    """Return whether the stack's wheels exist. For an unknown release, any build of the same kind counts."""
    framework = FRAMEWORKS[stack.framework]
    if stack.platform is Platform.AMD64:
        return True
    if stack.build is None:
        return framework.has_wheels(stack.binary, stack.platform)
    if not stack.is_known:
        return framework.has_cuda_builds(stack.platform)
    return any(build.name == stack.build.name for build in framework.builds(stack.binary, stack.platform))


def unpublished(stack: Stack) -> Finding:
    kind = "CUDA build" if stack.build else "build"
    has_none = stack.build and not FRAMEWORKS[stack.framework].has_cuda_builds(stack.platform)
    subject = stack.framework if has_none else stack.release
    return Finding("wrong-platform", "error", f"{subject} has no {kind} for {stack.platform}.")


def platform_suits_gpu(platform: Platform, card: Card, is_image: bool) -> Finding | None:
    """Report a GPU that comes only with Arm processors, if `platform` is x86-64.

    This is an error for an image. For a set of versions it is a warning, since they may exist for Arm too.
    """
    if not card.is_on_arm or platform is Platform.ARM64:
        return None
    if not is_image:
        message = f"{card} comes with an Arm processor, and this stack is for {platform}."
        return Finding(
            "wrong-platform", "warning", message, f"Run it again with --platform {Platform.ARM64}."
        )
    arm = SetKey(Platform.ARM64.value, key="platform")
    message = f"{card} comes with an Arm processor, which cannot run programs for {platform}."
    fix = f"Pass --platform {Platform.ARM64}, or set {arm.in_words} in the profile."
    return Finding("wrong-platform", "error", message, fix, remedies=(arm,))


def platform_suits_machine(platform: Platform, machine: Platform | None) -> Finding | None:
    """Check that a stack with CUDA is for the machine's processor. An emulator gives no access to the GPU."""
    if machine in (None, platform):
        return None
    remedy = SetKey(str(machine), key="platform")
    message = f"The machine is {machine}, where programs for {platform} cannot use the GPU."
    fix = f"Pass --platform {machine}, or set {remedy.in_words} in the profile."
    return Finding("wrong-platform", "error", message, fix, remedies=(remedy,))
