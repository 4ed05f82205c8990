"""Finds the frameworks in an environment, and the libraries and tools that each looks for when it starts."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from glob import escape
from typing import Any

from packaging.version import InvalidVersion, Version

from envbuild import catalog
from envbuild.catalog.schema import Build, FrameworkFiles
from envbuild.checks.audit.evidence import Library, Survey, family
from envbuild.core.versions import minor, v
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.probe.survey import NVIDIA_LIBRARY

# The container engine mounts these libraries from the host, together with the GPU.
DRIVER_LIBRARIES = ("libcuda.so", "libnvidia-")


@dataclass(frozen=True)
class Installed:
    name: str
    package: str
    version: Version
    survey: Survey

    def __str__(self) -> str:
        return f"{self.package} {self.version}"

    @property
    def layout(self) -> FrameworkFiles:
        return catalog.libraries().frameworks[self.name]

    def is_since(self, version: str | None) -> bool:
        return version is not None and self.version.release >= v(version).release

    @cached_property
    def files(self) -> list[Library]:
        return [
            library
            for library in self.survey.libraries
            for folder in self.layout.folders
            if fnmatchcase(self.survey.short(library.path).partition("/")[0], folder)
        ]

    @cached_property
    def core_files(self) -> list[Library]:
        return [file for name in self.layout.core for file in self.files if fnmatchcase(file.file_name, name)]

    @property
    def has_cuda(self) -> bool:
        """Return whether the framework has CUDA code. A damaged core library is assumed to have it."""
        return any(file.code for file in self.files) or any(file.damage for file in self.core_files)

    @cached_property
    def plugins(self) -> dict[str, str]:
        is_plugin = re.compile(rf"{self.name}-cuda\d+-(plugin|pjrt)").fullmatch
        return {name: package.version for name, package in self.survey.packages.items() if is_plugin(name)}

    @cached_property
    def build(self) -> Build | None:
        """Return the catalog's entry for this build, or None for a third-party build or an unknown release."""
        framework = FRAMEWORKS[self.name]
        release = framework.binaries.get(self.version.public)
        if release is None or self.survey.packages[self.package].from_conda:
            return None
        plugins = [name.partition("-")[2] for name in self.plugins]
        names = [self.version.local] if self.version.local else plugins
        builds = framework.builds(release)
        fitting = [build for build in builds if (build.name in names if names else not build.own_index)]
        return fitting[-1] if fitting else None

    @cached_property
    def libraries(self) -> list[str]:
        """Return the sonames of the CUDA libraries that the framework links or loads."""
        needed = (name for file in self.core_files for name in file.needed if NVIDIA_LIBRARY.match(name))
        linked = [name for name in needed if not name.startswith(DRIVER_LIBRARIES)]
        late = [name for name, before in self.layout.also_loads_before.items() if not self.is_since(before)]
        sonames = self._sonames()
        loaded = [f"lib{name}.so.{sonames[name]}" for name in (*self.layout.loads, *late) if name in sonames]
        # If the build links cuBLAS, its ELF headers already list the library versions that it needs.
        return list(dict.fromkeys(linked if "cublas" in map(family, linked) else linked + loaded))

    @property
    def runtime(self) -> str | None:
        """Return the version in the soname of the framework's CUDA runtime."""
        return next((name.partition(".so.")[2] for name in self.libraries if family(name) == "cudart"), None)

    @cached_property
    def cuda(self) -> str | None:
        """Return the framework's CUDA version.

        For a build that the catalog lacks, only the major version is reliable.
        """
        if self.build:
            return self.build.cuda
        # The runtime's soname is 11.0 all through CUDA 11.
        return "11.8" if self.runtime == "11.0" else self.runtime and minor(self.runtime)

    def _sonames(self) -> dict[str, str]:
        if self.build:
            return catalog.sonames(self.build.cuda) | {"cudnn": str(v(self.build.cudnn).major)}
        present = {family(file.name): file.name.partition(".so.")[2] for file in self.survey.libraries}
        majors = (match[0] for name in self.plugins if (match := re.search(r"\d+", name)))
        cuda = next(majors, present.get("cudart"))
        cudnn = {"cudnn": present["cudnn"]} if present.get("cudnn") else {}
        # The runtime's soname is 11.0 all through CUDA 11.
        return catalog.sonames("11.8" if cuda in ("11", "11.0") else cuda) | cudnn if cuda else {}

    def search_path(self) -> tuple[list[str], list[str]]:
        """Return the folders that the loader searches before LD_LIBRARY_PATH, and those it searches after."""
        caller = next((file for file in self.core_files if file.rpath or file.runpath), Library(path=""))
        # The loader ignores the RPATH of a file that has a RUNPATH.
        before = [] if caller.runpath else list(caller.rpath)
        after = list(caller.runpath)
        if self.is_since(self.layout.finds_wheels_since):
            paths = (file.path for file in self.survey.libraries)
            in_wheels = (path for path in paths if self.survey.short(path).startswith("nvidia/"))
            after += dict.fromkeys(path.rpartition("/")[0] for path in in_wheels)
        return before, after

    def questions(self, env: dict[str, str], targets: list[int]) -> dict[str, Any]:
        """Return the libraries that the probe should load, and where it should look for ptxas and libdevice."""
        before, after = self.search_path()
        libraries = [
            {"name": name, "before": before, "after": after, "parts": _cudnn_parts(name)}
            for name in [*self.libraries, "libcuda.so.1"]
        ]
        preferred, fallback = self._cuda_folders(env) if self.layout.compiles else ([], [])
        path = env.get("PATH", "").split(":") if self.layout.compiles else []
        on_path = [escape(folder) for folder in path if folder]
        in_cuda = [f"{folder}/bin" for folder in preferred]
        bins = in_cuda + on_path if self.is_since(self.layout.own_ptxas_first_since) else on_path + in_cuda
        bins += [f"{folder}/bin" for folder in fallback]
        bundled = [f"{escape(site)}/{top}/cuda" for site in self.survey.sites for top in self.layout.folders]
        return {
            "libraries": libraries,
            "ptxas": [f"{folder}/ptxas" for folder in bins],
            "targets": targets,
            "libdevice": [f"{root}/nvvm/libdevice/libdevice*.bc" for root in preferred + bundled + fallback],
        }

    def _cuda_folders(self, env: dict[str, str]) -> tuple[list[str], list[str]]:
        """Return glob patterns for the CUDA folders that XLA prefers, and for those that it falls back on."""
        flag = re.findall(r"--xla_gpu_cuda_data_dir=(\S+)", env.get("XLA_FLAGS", ""))
        names = ("cuda_nvcc", "cu1[3-9]") if self.build is None or self.build.prefers_wheels else ()
        wheels = [f"{escape(site)}/nvidia/{name}" for site in self.survey.sites for name in names]
        built_in = [f"/usr/local/cuda-{self.build.cuda}"] if self.build else []
        # JAX points XLA at the wheel, whereas TensorFlow only adds it to the search.
        preferred = [*map(escape, flag[-1:]), *(wheels if self.name == "jax" else [])]
        return preferred, [*built_in, "/usr/local/cuda", *wheels]


def frameworks_in(survey: Survey, wanted: str | None) -> list[Installed]:
    """Return the installed frameworks, with the `wanted` one first, and then those that have CUDA code."""
    frameworks = []
    for name, layout in catalog.libraries().frameworks.items():
        if package := next((package for package in layout.packages if package in survey.packages), None):
            frameworks.append(Installed(name, package, _version(survey.packages[package].version), survey))
    wanted = wanted or survey.framework
    return sorted(frameworks, key=lambda framework: (framework.name != wanted, not framework.has_cuda))


def _cudnn_parts(soname: str) -> list[str]:
    major = soname.removeprefix("libcudnn.so.")
    return [f"libcudnn_{part}.so.{major}" for part in catalog.libraries().cudnn_parts.get(major, ())]


def _version(text: str) -> Version:
    try:
        return Version(text)
    except InvalidVersion:
        return Version("0")
