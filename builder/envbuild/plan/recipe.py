"""What must be installed for a plan's CUDA: the wheels, and the conda packages."""

from envbuild import catalog
from envbuild.host import Host
from envbuild.plan.candidates import cudnn_ceiling
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.stack import Stack
from envbuild.versions import v

_CONDA_LIBRARIES = (
    *("cuda-cudart", "cuda-cupti", "cuda-nvcc-tools", "cuda-nvrtc", "nccl"),
    *("libcublas", "libcufft", "libcurand", "libcusolver", "libcusparse", "libnvjitlink"),
)
_TOOLKIT_WHEELS = (
    *("cuda-crt", "cuda-cupti", "cuda-nvcc", "cuda-nvrtc", "cuda-runtime", "nvjitlink", "nvtx", "nvvm"),
    *("cublas", "cufft", "cufile", "curand", "cusolver", "cusparse"),
)
_CONDA_COMPILER = ("cuda-nvcc-impl", "cuda-cudart-dev", "libcublas-dev", "libcusolver-dev", "libcusparse-dev")


def cuda_wheels(stack: Stack, host: Host) -> list[str]:
    if not stack.cuda or not stack.build or FRAMEWORKS[stack.framework].brings_cuda:
        return []
    major, toolkit = v(stack.cuda).major, catalog.toolkit(stack.cuda)
    # Builds from before CUDA came as wheels have NCCL linked in.
    nccl = [f"nvidia-nccl-cu{major}"] if stack.build.prefers_wheels else []
    if stack.origin == "conda" and major < 12:
        return nccl + ([f"nvidia-cuda-nvcc-cu11=={stack.ptxas}"] if stack.ptxas else [])
    if stack.origin != "pip":
        return []
    parts = "cublas,cudart,cufft,cupti,curand,cusolver,cusparse,nvcc,nvrtc"
    parts += ",nvjitlink" * (major >= 12) + ",crt,nvvm" * (major >= 13)
    ceiling = cudnn_ceiling(host)
    cudnn = f"=={stack.cudnn}" if stack.cudnn else f"<{ceiling}" if ceiling else ""
    return [
        f"cuda-toolkit[{parts}]=={(toolkit and toolkit.wheels) or f'{stack.cuda}.*'}",
        f"nvidia-cudnn-cu{major}{cudnn}",
        *nccl,
    ]


def cuda_conda_specs(stack: Stack, host: Host, cudnn: str | None, compilers: bool) -> list[str]:
    """`cudnn` is the profile's own demand, if it has one."""
    if not stack.cuda or not stack.build:
        return []
    cuda, tag = v(stack.cuda), catalog.image_tag(stack.base_image)
    compiler = _CONDA_COMPILER if compilers and not (tag and tag["flavour"] == "devel") else ()
    if stack.origin != "conda" and not compiler:
        return []
    lowest = stack.build.accepts[0] if stack.build.accepts else f"{cuda.major}.0"
    span = f">={lowest},<{cuda.major}.{cuda.minor + 1}"
    if stack.origin != "conda":
        return [f"cuda-version{span}", *compiler]
    needed = stack.build.cudnn
    ceiling = min(f"{v(needed).major + 1}", cudnn_ceiling(host) or "99", key=v)
    cudnn_spec = f"cudnn={cudnn}" if cudnn else f"cudnn>={needed},<{ceiling}"
    if cuda.major < 12:
        return [f"cudatoolkit{span}", cudnn_spec, *compiler]
    return [f"cuda-version{span}", cudnn_spec, *_CONDA_LIBRARIES, *compiler]


def undated_cuda_wheels(stack: Stack) -> set[str]:
    """The plan fixes these, directly or through cuda-toolkit, so `as_of` must not hide them."""
    if not stack.cuda:
        return set()
    major = v(stack.cuda).major
    names = {f"nvidia-{name}{'' if major >= 13 else f'-cu{major}'}" for name in _TOOLKIT_WHEELS}
    return {"cuda-toolkit", f"nvidia-cudnn-cu{major}", *names}
