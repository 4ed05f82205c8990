"""Whether a stack exists for its platform, and whether that platform is the GPU's."""

from envbuild.catalog.gpu_names import Card
from envbuild.core.findings import Finding
from envbuild.core.platforms import Platform
from envbuild.core.remedies import SetKey
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.stack import Stack


def is_published(stack: Stack) -> bool:
    """A release beyond the catalog is presumed to be, if the framework has any build of its kind."""
    framework = FRAMEWORKS[stack.framework]
    if stack.platform is Platform.AMD64:
        return True
    if stack.build is None:
        return framework.has_wheels(stack.binary, stack.platform)
    if not stack.is_known:
        return framework.has_cuda_builds(stack.platform)
    return any(each.name == stack.build.name for each in framework.builds(stack.binary, stack.platform))


def unpublished(stack: Stack) -> Finding:
    kind = "CUDA build" if stack.build else "build"
    release = f"{stack.framework} {stack.version}"
    if stack.build and not FRAMEWORKS[stack.framework].has_cuda_builds(stack.platform):
        release = stack.framework
    return Finding("wrong-platform", "error", f"{release} has no {kind} for {stack.platform}.")


def platform_suits_gpu(platform: Platform, card: Card, is_image: bool) -> Finding | None:
    """An error for an image or its plan, and a warning for bare versions, which may exist for both."""
    if not card.is_on_arm or platform is Platform.ARM64:
        return None
    if not is_image:
        message = f"{card} comes with an Arm processor, and this stack is for {platform}."
        return Finding("wrong-platform", "warning", message, f"Ask again with --platform {Platform.ARM64}.")
    arm = SetKey(Platform.ARM64.value, key="platform")
    message = f"{card} comes with an Arm processor, which cannot run programs for {platform}."
    fix = f"Pass --platform {Platform.ARM64}, or set {arm.in_words} in the profile."
    return Finding("wrong-platform", "error", message, fix, remedies=(arm,))


def platform_suits_machine(platform: Platform, machine: Platform | None) -> Finding | None:
    """An emulator gives no access to the GPU, so a stack with CUDA must be for the machine's own processor."""
    if machine in (None, platform):
        return None
    own = SetKey(str(machine), key="platform")
    message = f"The machine is {machine}, where programs for {platform} cannot use the GPU."
    fix = f"Pass --platform {machine}, or set {own.in_words} in the profile."
    return Finding("wrong-platform", "error", message, fix, remedies=(own,))
