from envbuild import catalog
from envbuild.catalog.schema import Build
from envbuild.core.platforms import Platform
from envbuild.core.versions import v
from envbuild.machine.settings import TORCH_INDEX
from envbuild.plan.frameworks.base import Framework, OwnIndex, is_within
from envbuild.plan.stack import Stack


class Torch(Framework):
    name = binary_package = "torch"
    brings_cuda = True

    def requirements(self, stack: Stack) -> list[str]:
        index = self.own_index(stack)
        return [f"torch=={index.version if index else stack.version}"]

    def own_index(self, stack: Stack) -> OwnIndex | None:
        if stack.build and not stack.build.own_index:
            return None
        if not stack.build and self.is_cpu_only_on_pypi(stack):
            return None
        variant = stack.build.name if stack.build else "cpu"
        companions = self.table.from_own_index
        if stack.build and stack.platform is Platform.AMD64:
            companions = companions | self.table.cuda_from_own_index
        return OwnIndex(
            url=f"{TORCH_INDEX}/{variant}",
            is_flat=False,
            package="torch",
            release=stack.version,
            build=variant,
            companions=tuple(name for name in companions if is_within(stack.version, companions[name])),
            folder_url=f"{TORCH_INDEX}/{variant}",
            stack=stack,
            naming=self.wheel_tags(stack.platform),
            needs=self._needs(stack),
        )

    def presumed_build(self, version: str, cuda: str) -> Build:
        default = next(build for build in reversed(self.table.builds) if not build.own_index)
        changes = {"name": f"cu{cuda.replace('.', '')}", "own_index": cuda != default.cuda}
        return super().presumed_build(version, cuda).model_copy(update=changes)

    def _needs(self, stack: Stack) -> tuple[str, ...]:
        listed = self.dependencies(stack.binary)
        non_nvidia = tuple(need for need in listed if not need.startswith("nvidia-"))
        toolkit = catalog.toolkit(stack.cuda) if stack.cuda else None
        holds_cuda = stack.platform is Platform.ARM64 and is_within(stack.version, self.on_arm.holds_cuda)
        if toolkit is None or holds_cuda:
            return tuple(need for need in non_nvidia if not need.startswith("triton"))
        if v(stack.version) < v("2.2"):
            # Before 2.2, the wheels on PyTorch's index bundled the CUDA libraries.
            return non_nvidia
        major = v(toolkit.version).major
        nvidia_needs = [need for need in listed if need not in non_nvidia and (major > 11 or "nccl" in need)]
        return (
            *non_nvidia,
            f"cuda-toolkit[{','.join(self.table.toolkit_extras)}]=={toolkit.wheels}",
            f"nvidia-cudnn-cu{major}=={stack.cudnn}",
            # For CUDA 11, leave NCCL unpinned: the versions that later torch releases pin have no cu11 wheel.
            *(need.format(cuda=major) if major > 11 else "nvidia-nccl-cu11" for need in nvidia_needs),
        )
