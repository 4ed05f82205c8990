"""The shape of the catalog's data files. docs/development.md explains the fields."""

import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from envbuild.core.causes import Cause

GpuKind = Literal["datacenter", "workstation", "geforce"]
_NO_RELEASE = "<0"


class Row(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Table(Row):
    sources: dict[str, str]


class Architecture(Row):
    name: str
    capability: str
    first_driver: int | None = None
    last_driver: int | None = None
    # A well-known GPU of this architecture, which messages give as an example.
    example: str | None = None
    unverified: tuple[Literal["first_driver", "last_driver"], ...] = ()


class GpuGroup(Row):
    capability: str
    kind: GpuKind
    names: tuple[str, ...]
    unverified: tuple[Literal["capability"], ...] = ()


class Gpus(Table):
    architectures: tuple[Architecture, ...]
    on_arm: tuple[str, ...]
    computers: dict[str, str]
    other_makers: tuple[str, ...]
    models: tuple[GpuGroup, ...]


class Toolkit(Row):
    version: str
    driver: str
    oldest_driver: str
    sm: tuple[int, int]
    wheels: str | None = None
    date: datetime.date | None = None


class CudnnRange(Row):
    since: str
    sm: tuple[int, int]


class CudnnWheel(Row):
    version: str
    date: datetime.date
    cuda: tuple[int, ...]


class Fault(Row):
    """A known bug that breaks some CUDA or framework versions on GPUs that they appear to support."""

    cause: Cause
    cuda: str = ""
    sm: tuple[int, int]
    # The affected releases of each framework. If this is empty, all frameworks are affected.
    frameworks: dict[str, str] = {}
    # The faulty library's name and affected versions. If its installed version is known, `cuda` and `frameworks` are
    # ignored.
    library: tuple[str, str] | None = None
    # If set, the planner avoids these versions: "fails" reports an error, and "doubtful" a warning.
    rules_out: Literal["fails", "doubtful"] | None = None
    effect: str
    fix: str = ""


class CudaPackages(Row):
    toolkit_extras: dict[int, tuple[str, ...]]
    toolkit_wheels: tuple[str, ...]
    conda_libraries: tuple[str, ...]
    conda_compiler: tuple[str, ...]
    infiniband: tuple[str, ...]
    build_variables: tuple[str, ...]


class NcclRange(Row):
    since: str
    date: datetime.date
    lowest_sm: int


class Cuda(Table):
    toolkits: tuple[Toolkit, ...]
    drivers: dict[int, str]
    cudnn: tuple[CudnnRange, ...]
    cudnn_wheels: tuple[CudnnWheel, ...]
    ptxas_wheels: tuple[str, ...]
    pythons: dict[str, datetime.date]
    nccl: tuple[NcclRange, ...]
    faults: tuple[Fault, ...]
    packages: CudaPackages


class Image(Row):
    cuda: str
    ubuntu: str
    cudnn_tag: str
    cudnn: str | None = None
    any_driver_from: int | None = None
    older_drivers: dict[Literal["all", "professional", "datacenter"], tuple[int, ...]] = {}
    end_of_life: bool = False
    unverified: tuple[Literal["older_drivers"], ...] = ()

    def reference(self, flavour: Literal["base", "runtime", "devel"], cudnn: bool = False) -> str:
        return f"nvidia/cuda:{self.cuda}-{f'{self.cudnn_tag}-' if cudnn else ''}{flavour}-ubuntu{self.ubuntu}"


class Images(Table):
    images: tuple[Image, ...]
    glibc: dict[str, str]


class Release(Row):
    version: str
    date: datetime.date
    python: tuple[str, str]
    own_index: bool = False
    withdrawn: bool = False


class Frontend(Row):
    """A release of a pure-Python package (jax), with the versions of its compiled package (jaxlib)."""

    version: str
    date: datetime.date
    binary: str
    oldest_binary: str
    withdrawn: bool = False


class Span(Row):
    """A range of releases, including both ends."""

    first: str
    last: str


BuildFact = Literal["sm", "cudnn", "exists"]


class Build(Span):
    name: str
    cuda: str
    accepts: tuple[str, str] | None = None
    cudnn: str
    sm: tuple[int, ...]
    ptx: tuple[int, ...] = ()
    package: str | None = None
    own_index: bool = False
    prefers_wheels: bool = False
    oldest_wheels: str | None = None
    extra: str | None = None
    # A later patch release fixes a serious bug of this build, so it is never recommended.
    superseded: bool = False
    unverified: tuple[BuildFact, ...] = ()


class Dependencies(Span):
    needs: tuple[str, ...]


class Bound(Row):
    """A version constraint that some releases of a framework need but do not declare."""

    releases: str
    needs: str
    why: str


class WheelTags(Row):
    """The tags in wheel file names on a framework's own index. An omitted field matches anything."""

    package: str | None = None
    versions: str = ""
    build: str | None = None
    # The platform tag without the processor, which comes from the plan.
    platform: str
    interpreter: str | None = None
    abi: str | None = None
    # Whether the version ends in the build's name, as 2.7.0+cu128 does.
    names_build: bool = True


class TritonPtxas(Row):
    releases: str
    # Drivers whose CUDA has this major version cannot load code compiled by the ptxas that Triton bundles.
    driver_cuda: int
    sm: tuple[int, int]
    needs: str


class Cxx11Abi(Row):
    """The releases and builds that use the C++11 ABI."""

    since: str
    earlier_builds: tuple[str, ...]


class VendorBuild(Row):
    """A third-party build of a framework, to recommend for GPUs on which the official releases fail."""

    releases: str
    sm: tuple[int, int]
    advice: str


class FrameworkTable(Table):
    releases: tuple[Release, ...]
    frontends: tuple[Frontend, ...] = ()
    builds: tuple[Build, ...]
    dependencies: tuple[Dependencies, ...] = ()
    bounds: tuple[Bound, ...]
    companions: dict[str, dict[str, str]] = {}
    # Packages that must have the same minor version as the framework.
    same_series: tuple[str, ...] = ()
    # CPU-only packages that install into the framework's folder and would overwrite it.
    cpu_twins: tuple[str, ...] = ()
    # Python packages that the framework needs but does not declare.
    undeclared: tuple[str, ...] = ()
    apt: dict[str, str] = {}
    toolkit_extras: tuple[str, ...] = ()
    bundled: dict[str, str] = {}
    cxx11_abi: Cxx11Abi | None = None
    index_hosts: tuple[str, ...] = ()
    from_own_index: dict[str, str] = {}
    cuda_from_own_index: dict[str, str] = {}
    wheel_tags: tuple[WheelTags, ...] = ()
    triton_ptxas: TritonPtxas | None = None
    vendor_builds: tuple[VendorBuild, ...] = ()
    # Removed modules with no replacement. Code that uses one stays on a release that still has it.
    irreplaceable: tuple[str, ...] = ()


class ArmBuild(Row):
    """The Arm version of the x86-64 build with the same name. An omitted field has its x86-64 value."""

    name: str
    releases: str
    sm: tuple[int, ...] | None = None
    own_index: bool | None = None
    unverified: tuple[BuildFact, ...] | None = None


class ArmFramework(Row):
    """The Arm wheels of a framework. Every string is a range of releases, such as ">=2.10"."""

    releases: str
    newest_python: dict[str, str] = {}
    # The releases whose Arm wheel on PyPI is CPU-only, unlike their x86-64 wheel.
    cpu_on_pypi: str = _NO_RELEASE
    # The releases whose CUDA builds bundle the CUDA libraries, and depend on none of NVIDIA's wheels.
    holds_cuda: str = _NO_RELEASE
    builds: tuple[ArmBuild, ...] = ()
    wheel_tags: tuple[WheelTags, ...] = ()


class ArmCuda(Row):
    """The parts of CUDA that exist for Arm. Every string is a range of versions."""

    toolkit_wheels: str
    cudnn_wheels: str
    images_admit_older_drivers: str


class Arm(Table):
    cuda: ArmCuda
    frameworks: dict[str, ArmFramework]


class FrameworkFiles(Row):
    packages: tuple[str, ...]
    folders: tuple[str, ...]
    core: tuple[str, ...]
    loads: tuple[str, ...] = ()
    also_loads_before: dict[str, str] = {}
    finds_wheels_since: str | None = None
    compiles: bool = False
    compiles_on_request_before: str | None = None
    own_ptxas_first_since: str | None = None


class ToolkitPart(Row):
    """One of the wheels into which NVIDIA splits the CUDA toolkit."""

    # The wheel's name, without "nvidia-" and the suffix of the CUDA version.
    wheel: str
    libraries: tuple[str, ...]


class Libraries(Table):
    sonames: dict[str, dict[str, str]]
    # The key is the extra of cuda-toolkit that installs the part.
    toolkit_parts: dict[str, ToolkitPart]
    cudnn_parts: dict[str, tuple[str, ...]]
    core: tuple[str, ...]
    optional: tuple[str, ...]
    on_demand: tuple[str, ...]
    frameworks: dict[str, FrameworkFiles]
    ptx: dict[str, str]
    generations: tuple[str, ...]
