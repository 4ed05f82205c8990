"""Diagnoses missing shared libraries, headers and programs, and names the packages that have them."""

import re
from collections.abc import Iterator

from envbuild import catalog
from envbuild.catalog.cuda_libraries import remedy_for
from envbuild.catalog.system import header_package, library_packages, system
from envbuild.core.causes import Cause
from envbuild.core.remedies import AddApt, AddConda, AddPackage, Remedy, SetKey
from envbuild.core.versions import v
from envbuild.explain.decide.compiled import extension_in, for_another_framework, rebuilds
from envbuild.explain.decide.sources import ADD_TOOLKIT, in_torch_headers
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Level, Signature
from envbuild.explain.situation import Situation
from envbuild.plan.candidates import PLAIN_BASE
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.probe.survey import NVIDIA_LIBRARY

_OPTIONAL = ("libnvinfer", "libcupti", "libtpu", "libamdhip", "libnccl-", "libibverbs", "libcufile")
_START_WITH_GPUS = "Start it with `envbuild run`, `docker run --gpus all` or `apptainer exec --nv`."


def missing_libraries(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    groups: dict[str, dict[str, Hit]] = {}
    for hit in hits:
        groups.setdefault(_kind_of(hit, situation), {}).setdefault(hit.values["library"], hit)
    for kind, by_name in groups.items():
        names = ", ".join(by_name)
        first, hit = next(iter(by_name.items()))
        if kind == "unused":
            message = f"The missing {names} is harmless. This training does not use it."
            yield Diagnosis("harmless", "harmless", message, hit=hit)
        elif kind == "video":
            message = (
                f"The driver's {names} is missing. A container gets it only with the `video` capability."
            )
            remedy = SetKey("compute,utility,video", key="env.NVIDIA_DRIVER_CAPABILITIES")
            yield Diagnosis("no-container-runtime", "root", message, _START_WITH_GPUS, hit, (remedy,))
        elif kind == "driver":
            message = (
                f"The driver's {names} is missing. The container has no GPUs, or the machine has no driver."
            )
            yield Diagnosis("no-container-runtime", "root", message, _START_WITH_GPUS, hit)
        elif kind == "framework":
            hint = " If it is imported before torch, `import torch` first." if first == "libc10.so" else ""
            yield for_another_framework(hit, situation, f"It needs {names}.{hint}")
        elif kind == "probed":
            message = f"TensorFlow did not find {names}. That matters only if it should use the GPU."
            fix = "In that case, `{init}` writes a profile that has it."
            yield Diagnosis("library-missing", "notice", message, fix, hit)
        elif kind == "cuda":
            yield _diagnose_framework_cuda_library(first, hit, situation) or _diagnose_cuda_libraries(
                list(by_name), hit, situation
            )
        else:
            yield _diagnose_system_libraries(list(by_name), hit, situation)


def _kind_of(hit: Hit, situation: Situation) -> str:
    """Classify a missing shared library. "probed" means that TensorFlow looked for it and continued without it."""
    library = hit.values["library"]
    # Only a framework's own probe for these is harmless. An import that needs one has failed.
    if library.startswith(_OPTIONAL) and not re.search("ImportError|OSError", hit.lead):
        return "unused"
    # TensorBoard loads TensorFlow, whose search for CUDA does not concern PyTorch.
    if situation.framework == "torch" and hit.is_near("Could not load dynamic library"):
        return "unused"
    if library.startswith("libcudart") and hit.is_near("Ignore above cudart dlerror"):
        return "probed"
    if library.startswith(("libnvcuvid", "libnvidia-encode")):
        return "video"
    if library.startswith(("libcuda.so", "libnvidia-")):
        return "driver"
    if library.startswith(("libtorch_", "libtorch.", "libc10", "libtensorflow", "libcaffe2")):
        return "framework"
    return "cuda" if NVIDIA_LIBRARY.match(library) or library.startswith(("libnv", "libnpp")) else "system"


def _diagnose_framework_cuda_library(library: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose a library of the framework's own CUDA. Another CUDA or a rebuild would not supply that."""
    stack = situation.stack
    if stack is None or stack.cuda is None or not FRAMEWORKS[stack.framework].brings_cuda:
        return None
    name, _, version = library.removeprefix("lib").partition(".so")
    remedy = remedy_for(name, stack.cuda)
    if remedy is None or version not in ("", f".{catalog.sonames(stack.cuda).get(name)}"):
        return None
    message = f"{library} cannot be loaded. It is a part of CUDA {stack.cuda} that {stack.framework} did not install."
    fix = "Without a profile, its folder must also be on LD_LIBRARY_PATH."
    return Diagnosis("library-missing", "root", message, fix, hit, (remedy,), "Add it:")


def _diagnose_cuda_libraries(libraries: list[str], hit: Hit, situation: Situation) -> Diagnosis:
    name, _, version = libraries[0].removeprefix("lib").partition(".so.")
    toolkits = [row.version for row in catalog.cuda().toolkits]
    # NVRTC, NPP and nvJitLink have the same version in their file names as cuBLAS.
    like = "cublas" if name.startswith(("nvrtc", "npp", "nvJitLink")) else name
    fitting = [cuda for cuda in toolkits if catalog.sonames(cuda).get(like) == version]
    if like != name and version in toolkits:
        fitting = [version]
    remedies: list[Remedy] = []
    release = ""
    if name.startswith("cudnn") and version:
        release = f" It is part of cuDNN {version}."
        major = version.partition(".")[0]
        cuda = _cuda_major(situation)
        install = f"pip install 'nvidia-cudnn-cu{cuda}=={major}.*'"
        shell = install if int(major) >= 8 and cuda >= 11 else AddConda(f"cudnn={major}").command
        remedies.append(SetKey(major, key="cuda.cudnn", shell=shell))
    elif fitting:
        release = f" It is part of CUDA {' to '.join(dict.fromkeys([fitting[0], fitting[-1]]))}."
        cuda_version = fitting[-1] if v(fitting[-1]).major < 12 else str(v(fitting[-1]).major)
        package = "cudatoolkit" if v(cuda_version).major < 12 else "cuda-libraries"
        shell = AddConda(f"{package}={cuda_version}").command
        remedies.append(SetKey(cuda_version, key="cuda.version", shell=shell))
    elif package := system().cuda_wheels.get(name, ""):
        remedies.append(AddPackage(package.format(cuda=_cuda_major(situation))))
    message = f"{', '.join(libraries)} cannot be loaded.{release}"
    fix = "Its folder must be on LD_LIBRARY_PATH. `envbuild audit --path ENVIRONMENT` finds stray copies."
    if rebuild := rebuilds(extension_in(hit), situation, compiled_only=True):
        message += " It is needed by an extension that was built with a different CUDA than the framework."
        return Diagnosis("library-missing", "root", message, "", hit, (*rebuild, *remedies), "Rebuild it:")
    return Diagnosis("library-missing", "root", message, fix, hit, tuple(remedies))


def _cuda_major(situation: Situation) -> int:
    return v(situation.stack.cuda).major if situation.stack and situation.stack.cuda else 12


def _diagnose_system_libraries(libraries: list[str], hit: Hit, situation: Situation) -> Diagnosis:
    glibc = catalog.glibc(situation.facts.base_image or PLAIN_BASE)
    packages = [library_packages(library, glibc) for library in libraries]
    apt = dict.fromkeys(package.apt for package in packages if package.apt)
    conda = next((package.conda for package in packages if package.conda), None)
    advice = []
    if apt and ("cv2" in hit.packages[:1] or "cv2" in hit.code or "libgl1" in apt):
        # The loader names only the first that it lacks, and OpenCV needs both.
        apt |= dict.fromkeys(("libgl1", "libglib2.0-0"))
        advice.append("If it is OpenCV that needs it, you can use opencv-python-headless instead.")
    remedies: list[Remedy] = [AddApt(" ".join(apt))] if apt else []
    if conda:
        remedies.append(AddConda(conda))
    if not remedies:
        usual = libraries[0].lower().replace("_", "-").replace(".so.", "").removesuffix(".so")
        advice.append(
            f"`apt-file search {libraries[0]}` names its package for `apt`, which is often {usual}."
        )
    if conda or not apt:
        advice.append("A copy in a conda environment or a package needs its folder on LD_LIBRARY_PATH.")
    message = f"The system library {', '.join(libraries)} is missing."
    level: Level = "notice" if hit.is_warning else "root"
    return Diagnosis("system-library-missing", level, message, " ".join(advice), hit, tuple(remedies))


def missing_headers(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    for hit in hits:
        header = hit.values["name"]
        message = f"A package is being compiled, and the header {header} is missing."
        if re.match(r"(?:cu(?:da|blas|sparse|solver|rand|fft|dnn|b/)|thrust/|nv/|crt/|nccl)", header):
            fix = "Without a profile, install the complete CUDA toolkit, or start from a devel image."
            yield Diagnosis(
                "compiler-missing", "root", f"{message} It is part of CUDA.", fix, hit, (ADD_TOOLKIT,)
            )
        elif package := header_package(header):
            yield Diagnosis("system-library-missing", "root", message, "", hit, (AddApt(package),))
        elif versioned := in_torch_headers(header, hit, situation):
            yield versioned
        elif re.match(r"(?:ATen|c10|torch|TH\w*)/", header):
            fix = "Use the torch that the extension was written for. `envbuild init REPOSITORY` finds it."
            yield Diagnosis("api-removed", "likely", f"{message} This torch does not have it.", fix, hit)
        else:
            fix = (
                "If the repository has submodules, run `git submodule update --init --recursive`. "
                f"Otherwise `apt-file search {header}` names its package."
            )
            yield Diagnosis("build-failed", "likely", message, fix, hit)


def missing_programs(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    for hit in hits:
        program = hit.values["name"].rpartition("/")[2]
        if package := system().programs.get(program):
            message = f"The program {program} is missing."
            cause: Cause = "compiler-missing" if package == "build-essential" else "system-library-missing"
            yield Diagnosis(cause, "root", message, "", hit, (AddApt(package),))
