"""Diagnoses names and libraries that a compiler, a linker or CMake cannot find."""

import re
from collections.abc import Iterator
from dataclasses import replace

from envbuild import apis
from envbuild.catalog.system import header_package, system
from envbuild.core.remedies import AddApt, AddConda, SetKey
from envbuild.explain.decide.bounds import MissingApi, diagnose_missing_api
from envbuild.explain.diagnosis import Diagnosis, from_signature
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation
from envbuild.probe.survey import NVIDIA_LIBRARY

ADD_TOOLKIT = SetKey("true", key="compilers", shell=AddConda("cuda-toolkit").command)
_CMAKE_NAMES = {"OpenGL": "GL", "OpenCV": "opencv2", "glfw3": "glfw"}
_CUDA_IDENTIFIER = re.compile(r"__(?!builtin)[a-z]\w+|cu(?:da|blas|sparse|solver|dnn)[A-Z]\w+|CU[A-Z]*_\w+")
# A header of each library that is linked under another name. The package with the header has the library too.
_HEADERS = {
    "GL": "GL/gl.h",
    "GLU": "GL/glu.h",
    "GLEW": "GL/glew.h",
    "OSMesa": "GL/osmesa.h",
    "X11": "X11/Xlib.h",
    "glfw": "GLFW/",
    "z": "zlib.h",
    "bz2": "bzlib.h",
    "ssl": "openssl/",
    "crypto": "openssl/",
    "openblas": "cblas.h",
    "ibverbs": "infiniband/",
}


def in_torch_headers(name: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose a header or a C++ name that only some releases of PyTorch have."""
    versioned = diagnose_missing_api(
        MissingApi(name, "torch", apis.spans_of(apis.TORCH_HEADERS, name), hit), situation
    )
    return (
        replace(versioned, fix="Or port the extension's sources to the installed torch.")
        if versioned
        else None
    )


def undeclared_names(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    for hit in hits:
        if versioned := in_torch_headers(hit.values["name"], hit, situation):
            yield replace(versioned, cause="build-failed")
            return
    if cuda_hit := next((hit for hit in hits if _CUDA_IDENTIFIER.fullmatch(hit.values["name"])), None):
        message = (
            f"This nvcc does not know {cuda_hit.values['name']}. "
            "The code is for another CUDA, or for a newer GPU than the oldest that it is being compiled for."
        )
        fix = "Point CUDA_HOME at the framework's toolkit, and name only your GPU in TORCH_CUDA_ARCH_LIST."
        remedy = SetKey("true", key="compilers")
        yield Diagnosis("build-failed", "likely", message, fix, cuda_hit, (remedy,))
    else:
        yield from_signature(signature, hits[:1], situation)


def unlinked_libraries(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    for hit in hits:
        name = hit.values["name"]
        message = f"The linker cannot find lib{name}.so."
        if NVIDIA_LIBRARY.match(f"lib{name}.so") or name.startswith(("nvrtc", "cudart", "cudadevrt")):
            fix = (
                "If it is installed, put its folder on LIBRARY_PATH. "
                "conda has it in $CONDA_PREFIX/lib, and builds often look only in lib64."
            )
            yield Diagnosis(
                "build-failed", "root", f"{message} It is part of CUDA.", fix, hit, (ADD_TOOLKIT,)
            )
        elif package := development_package(name):
            yield Diagnosis("system-library-missing", "root", message, "", hit, (AddApt(package),))
        else:
            fix = f"`apt-file search lib{name}.so` names its package. Or add its folder to LIBRARY_PATH."
            yield Diagnosis("build-failed", "likely", message, fix, hit)


def development_package(library: str) -> str | None:
    """Return the apt package to compile against, given the linker's or CMake's name for a library."""
    names = (library, library.lower(), f"lib{library.lower()}")
    headers = [_HEADERS.get(library, ""), *(name + ending for name in names for ending in (".h", "/"))]
    package = system().libraries.get(f"lib{library}", "")
    return next(filter(None, map(header_package, headers)), package if package.endswith("-dev") else None)


def missing_for_cmake(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose the required packages that CMake lacks. It lists optional ones after two dashes."""
    for hit in hits:
        if hit.lead.strip().endswith("--"):
            continue
        diagnosis = from_signature(signature, [hit], situation)
        name = hit.values["name"]
        if name.upper().startswith("CUDA"):
            yield replace(diagnosis, cause="compiler-missing", remedies=(ADD_TOOLKIT,))
        else:
            package = development_package(_CMAKE_NAMES.get(name, name))
            yield replace(diagnosis, remedies=(AddApt(package),) if package else ())
