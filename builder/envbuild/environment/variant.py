"""A `Variant` holds the flags that modify a profile: `--cpu`, `--cuda-from`, `--base-image` and `--platform`."""

from dataclasses import dataclass

from envbuild.core.platforms import Platform
from envbuild.core.versions import minor
from envbuild.plan.model import Plan
from envbuild.plan.request import request_for
from envbuild.profile.schema import CudaOrigin, Profile


@dataclass(frozen=True)
class Variant:
    cuda_from: CudaOrigin | None = None
    base_image: str | None = None
    platform: Platform | None = None

    def __bool__(self) -> bool:
        """Return whether the variant needs a derived lock in the cache. `--platform` alone does not."""
        return bool(self.cuda_from or self.base_image)

    @property
    def is_cpu(self) -> bool:
        return self.cuda_from == "none"

    @property
    def flags(self) -> list[str]:
        """Return the command-line arguments that select this variant."""
        named = {
            "--cuda-from": None if self.is_cpu else self.cuda_from,
            "--base-image": self.base_image,
            "--platform": self.platform,
        }
        arguments = [str(argument) for flag, value in named.items() if value for argument in (flag, value)]
        return ["--cpu", *arguments] if self.is_cpu else arguments

    def without_repeats_of(self, profile: Profile) -> "Variant":
        """Drop the CUDA and base image flags if they only repeat the profile, so that the image's tag is the same."""
        same_cuda = self.cuda_from in (None, profile.cuda.origin)
        same_base = self.base_image in (None, profile.base_image)
        return Variant(platform=self.platform) if same_cuda and same_base else self

    def apply(self, profile: Profile, main: Plan) -> Profile:
        """Return a profile with the plan's framework and Python, and this variant's base image and CUDA."""
        request = request_for(profile)
        platform = self.platform or main.platform
        # The CUDA version stays the same, unless CUDA is to come from elsewhere.
        cuda = {"origin": self.cuda_from} if self.cuda_from else {"version": main.cuda}
        base_image = None if self.cuda_from in ("none", "conda") else profile.base_image
        changes = {
            "platform": profile.platform if platform is request.platform else platform,
            "framework": profile.framework
            if request.pin
            else f"{main.framework.name}=={main.framework.version}",
            # A patch release of Python need not exist for both platforms.
            "python": main.python if platform is main.platform else profile.python or minor(main.python),
            "cuda": profile.cuda.model_copy(update=cuda),
            "base_image": self.base_image or base_image,
        }
        return profile.model_copy(update=changes)
