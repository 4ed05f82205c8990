"""`--cpu`, `--cuda-from` and `--base-image`."""

from dataclasses import dataclass

from envbuild.plan.model import Plan
from envbuild.plan.request import request_for
from envbuild.profile.schema import CudaOrigin, Profile


@dataclass(frozen=True)
class Variant:
    cuda_from: CudaOrigin | None = None
    base_image: str | None = None

    def __bool__(self) -> bool:
        return bool(self.cuda_from or self.base_image)

    def of(self, profile: Profile, main: Plan) -> Profile:
        """The same framework and Python, on another base or with another supply of CUDA."""
        # Unless CUDA is to come from elsewhere, its version stays too.
        cuda = (
            {"origin": self.cuda_from}
            if self.cuda_from
            else {"version": main.cuda, "origin": profile.cuda.origin}
        )
        return profile.model_copy(
            update={
                "framework": profile.framework
                if request_for(profile).pin
                else f"{main.framework.name}=={main.framework.version}",
                "python": main.python,
                "cuda": profile.cuda.model_copy(update=cuda),
                "base_image": self.base_image
                or (None if self.cuda_from in ("none", "conda") else profile.base_image),
            }
        )
