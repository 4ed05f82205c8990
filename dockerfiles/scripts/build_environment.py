"""The variables under which a setup script runs: compilers, architectures and the number of jobs."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import sysconfig
from pathlib import Path
from typing import Any

SITE = Path(sysconfig.get_path("purelib"))
TOOLCHAIN = Path("/opt/toolchain")
# A toolkit in the usual layout, made of links.
CUDA_HOME = Path("/opt/envbuild/cuda")
_NO_NVCC = '#!/bin/sh\necho "Cuda compilation tools, release {0}, V{0}.0"\n'


def environment(job: dict[str, Any], with_cuda: bool) -> dict[str, str]:
    # With no index, a script can fetch nothing but what was locked for it.
    env = {**os.environ, "MAX_JOBS": str(jobs(job["gigabytes_a_job"])), "PIP_NO_INDEX": "1"}
    env["CMAKE_BUILD_PARALLEL_LEVEL"] = env["MAX_JOBS"]
    if with_cuda:
        env.update(_with_cuda(job["cuda"], job["architectures"]))
    return {**env, **job["env"]}


def jobs(gigabytes_a_job: int) -> int:
    available = re.search(r"MemAvailable: *(\d+)", Path("/proc/meminfo").read_text())
    limits = [int(available[1]) * 1024] if available else []
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return max(1, min(len(os.sched_getaffinity(0)), min(limits, default=0) // (gigabytes_a_job * 2**30)))


def _with_cuda(version: str, architectures: list[int]) -> dict[str, str]:
    shutil.copy(Path(__file__).with_name("pretend_gpu.py"), SITE)
    (SITE / "pretend_gpu.pth").write_text("import pretend_gpu\n")
    home = _cuda_home(version)
    numbers = ";".join(map(str, architectures))
    # NVIDIA's wheels have the libraries' headers. nvcc's own come first, since these are searched last.
    includes = [*sorted(SITE.glob("nvidia/*/include")), Path("/usr/include")]
    return {
        **_compilers(" ".join(f"-idirafter {folder}" for folder in includes)),
        "CUDA_HOME": str(home),
        "PATH": f"/opt/envbuild/compilers:{home}/bin:{os.environ['PATH']}",
        "LIBRARY_PATH": f"{home}/lib64:{home}/lib64/stubs",
        "FORCE_CUDA": "1",
        "ENVBUILD_PRETEND_SM": str(architectures[-1]),
        "TORCH_CUDA_ARCH_LIST": ";".join(f"{sm // 10}.{sm % 10}" for sm in architectures) + "+PTX",
        "CUDAARCHS": numbers,
        "TCNN_CUDA_ARCHITECTURES": numbers,
        **flash_attention_architectures(architectures),
    }


def flash_attention_architectures(architectures: list[int]) -> dict[str, str]:
    """Return flash-attn's own variable. It takes only a generation's first GPU, whose code the others run."""
    generations = sorted({sm // 10 * 10 for sm in architectures} & {80, 90, 100, 120})
    return {"FLASH_ATTN_CUDA_ARCHS": ";".join(map(str, generations))} if generations else {}


def _cuda_home(version: str) -> Path:
    nvcc = TOOLCHAIN / "bin/nvcc"
    if not nvcc.exists():
        for home in (Path("/opt/devel-cuda"), Path("/usr/local/cuda")):
            if (home / "bin/nvcc").exists():
                return home
    # nvcc finds its parts from the path that it was started by. Without one, a script can still ask its version.
    wrapper = f'#!/bin/sh\nexec {nvcc} "$@"\n' if nvcc.exists() else _NO_NVCC.format(version)
    _write_program(CUDA_HOME / "bin/nvcc", wrapper)
    for target in TOOLCHAIN.glob("targets/*-linux"):
        (CUDA_HOME / "include").symlink_to(target / "include")
        (CUDA_HOME / "lib64").symlink_to(target / "lib")
    return CUDA_HOME


def _compilers(flags: str) -> dict[str, str]:
    """Wrap conda-forge's compilers under the plain names that nvcc and setup scripts call, and return CC and CXX."""
    folder = Path("/opt/envbuild/compilers")
    for name, real in (("gcc", "gcc"), ("cc", "gcc"), ("g++", "g++"), ("c++", "g++")):
        for program in TOOLCHAIN.glob(f"bin/*-conda-linux-gnu-{real}"):
            _write_program(folder / name, f'#!/bin/sh\nexec {program} "$@" {flags}\n')
    if not folder.exists():
        return {}
    (folder / "ninja").symlink_to(TOOLCHAIN / "bin/ninja")
    # conda-forge's Python 3.7 and 3.8 link against the system's root, where these compilers find no libm.
    linking = [flag for flag in sysconfig.get_config_var("LDSHARED").split()[1:] if "--sysroot" not in flag]
    gcc = str(folder / "gcc")
    return {"CC": gcc, "CXX": str(folder / "g++"), "LDSHARED": " ".join([gcc, *linking])}


def _write_program(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
