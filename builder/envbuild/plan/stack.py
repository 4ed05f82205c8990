"""A stack is one combination of framework, CUDA, cuDNN, Python and base image. The rules judge stacks."""

from dataclasses import dataclass

from envbuild.catalog.schema import Build, Release
from envbuild.core.platforms import DEFAULT_PLATFORM, Platform
from envbuild.profile.schema import CudaOrigin


@dataclass(frozen=True)
class Stack:
    framework: str
    version: str
    # The release of the compiled part: jaxlib for JAX, and otherwise the framework itself.
    binary: Release
    python: str
    origin: CudaOrigin
    base_image: str
    # The next four are None in a stack without CUDA.
    build: Build | None = None
    cuda: str | None = None
    cudnn: str | None = None
    ptxas: str | None = None
    # False when the catalog lacks the release, and `binary` and `build` are placeholders.
    is_known: bool = True
    platform: Platform = DEFAULT_PLATFORM
    # True if the stack comes from a profile's plan, and so is tied to `platform`. False if it is only a set of
    # versions, which may exist for other platforms too.
    is_planned: bool = False
    # True if the image keeps the base image's libcuda (cuda-compat), because the profile's target driver needs it.
    keeps_compat: bool = False

    @property
    def release(self) -> str:
        return f"{self.framework} {self.version}"

    def __str__(self) -> str:
        return f"{self.release} with CUDA {self.cuda}" if self.cuda else self.release
