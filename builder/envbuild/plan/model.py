"""Defines the plan: the chosen versions and the reason for each. `show` prints it, and the lock stores it."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

from envbuild.core.platforms import DEFAULT_PLATFORM, Platform
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.stack import Stack
from envbuild.profile import values
from envbuild.profile.schema import CudaOrigin

Dotted = Annotated[
    str, AfterValidator(values.matching(r"\d+(\.\d+)*((a|b|rc|\.post|\.dev)\d+)*", "a version", "1.2"))
]


class Record(BaseModel):
    """A part of the lock format. A field may be added, with a default, but never changed."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class PlannedFramework(Record):
    name: Annotated[str, AfterValidator(values.matching("|".join(FRAMEWORKS), "a framework", "jax"))]
    version: Dotted
    binary: Dotted
    build: values.PackageName | None = None


class Plan(Record):
    framework: PlannedFramework
    python: Dotted
    cuda: Dotted | None = None
    cudnn: Dotted | None = None
    cuda_from: CudaOrigin
    ptxas: Dotted | None = None
    base_image: values.Image
    # The image from which ptxas, nvlink, libdevice and CUPTI are copied.
    toolkit_image: values.Image | None = None
    glibc: Dotted
    apt: list[values.AptPackage] = []
    env: dict[values.Variable, values.Line] = {}
    bounds: list[values.PipRequirement] = []
    reasons: dict[str, str] = {}
    platform: Platform = DEFAULT_PLATFORM

    def stack(self, keeps_compat: bool = False) -> Stack:
        """Convert the plan to a `Stack` that the rules can check, using the current catalog.

        `keeps_compat` is the result of `needs_forward_compatibility` for the profile's target.
        """
        planned = self.framework
        framework = FRAMEWORKS[planned.name]
        binary = framework.binaries.get(planned.binary)
        binary = binary and framework.as_published(binary, self.platform)
        # Also search the x86-64 builds, so that the rules report "not on this platform" instead of "unknown".
        builds = [*framework.builds(binary, self.platform), *framework.builds(binary)] if binary else []
        build = next((build for build in builds if build.name == planned.build), None)
        is_known = binary is not None and (build is not None or self.cuda is None)
        if build is None and self.cuda:
            build = framework.presumed_build(planned.version, self.cuda)
        return Stack(
            framework=planned.name,
            version=planned.version,
            binary=binary or framework.presumed_release(planned.binary),
            python=self.python,
            origin=self.cuda_from,
            base_image=self.base_image,
            build=build,
            cuda=self.cuda,
            cudnn=self.cudnn,
            ptxas=self.ptxas,
            is_known=is_known,
            platform=self.platform,
            is_planned=True,
            keeps_compat=keeps_compat,
        )
