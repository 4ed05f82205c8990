"""Which framework an environment is for, and what that will look for when it starts."""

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

# The engine brings these with the GPU.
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
        return [each for name in self.layout.core for each in self.files if fnmatchcase(each.file_name, name)]

    @property
    def has_cuda(self) -> bool:
        """A damaged file may have had some."""
        return any(each.code for each in self.files) or any(each.damage for each in self.core_files)

    @cached_property
    def plugins(self) -> dict[str, str]:
        pattern = rf"{self.name}-cuda\d+-(plugin|pjrt)"
        return {
            name: each.version for name, each in self.survey.packages.items() if re.fullmatch(pattern, name)
        }

    @cached_property
    def build(self) -> Build | None:
        """The catalog's row, unless somebody else built it or the release is not known."""
        framework = FRAMEWORKS[self.name]
        release = framework.binaries.get(self.version.public)
        if release is None or self.survey.packages[self.package].from_conda:
            return None
        names = [self.version.local] if self.version.local else [n.partition("-")[2] for n in self.plugins]
        builds = framework.builds(release)
        fitting = [build for build in builds if (build.name in names if names else not build.own_index)]
        return fitting[-1] if fitting else None

    @cached_property
    def libraries(self) -> list[str]:
        """The sonames that it links or loads."""
        linked = [
            name
            for each in self.core_files
            for name in each.needed
            if NVIDIA_LIBRARY.match(name) and not name.startswith(DRIVER_LIBRARIES)
        ]
        late = [name for name, before in self.layout.also_loads_before.items() if not self.is_since(before)]
        versions = self._sonames()
        loaded = [
            f"lib{name}.so.{versions[name]}" for name in (*self.layout.loads, *late) if name in versions
        ]
        # A build that links cuBLAS has named its own choice.
        return list(dict.fromkeys(linked if "cublas" in map(family, linked) else linked + loaded))

    @cached_property
    def cuda(self) -> str | None:
        """Return the CUDA version that it is built for, or only the major version's if the build is not known."""
        if self.build:
            return self.build.cuda
        runtime = next(
            (name.partition(".so.")[2] for name in self.libraries if family(name) == "cudart"), None
        )
        # 11.0 is the runtime's name all through CUDA 11.
        return "11.8" if runtime == "11.0" else runtime and minor(runtime)

    def _sonames(self) -> dict[str, str]:
        if self.build:
            return catalog.sonames(self.build.cuda) | {"cudnn": str(v(self.build.cudnn).major)}
        present = {family(each.name): each.name.partition(".so.")[2] for each in self.survey.libraries}
        majors = [match[0] for name in self.plugins if (match := re.search(r"\d+", name))]
        cuda = next(iter(majors), None) or present.get("cudart")
        cudnn = {"cudnn": present["cudnn"]} if present.get("cudnn") else {}
        # 11.0 is the runtime's name all through CUDA 11.
        return catalog.sonames("11.8" if cuda in ("11", "11.0") else cuda) | cudnn if cuda else {}

    def search_path(self) -> tuple[list[str], list[str]]:
        """The folders that come before LD_LIBRARY_PATH, and those that come after it."""
        caller = next((each for each in self.core_files if each.rpath or each.runpath), None)
        before, after = (
            ([], list(caller.runpath))
            if caller and caller.runpath
            else (list(caller.rpath if caller else ()), [])
        )
        if self.is_since(self.layout.finds_wheels_since):
            inside = [
                each.path
                for each in self.survey.libraries
                if self.survey.short(each.path).startswith("nvidia/")
            ]
            after += dict.fromkeys(path.rpartition("/")[0] for path in inside)
        return before, after

    def questions(self, env: dict[str, str], targets: list[int]) -> dict[str, Any]:
        """For the probe's trials."""
        before, after = self.search_path()
        parts = catalog.libraries().cudnn_parts
        libraries = [
            {
                "name": name,
                "before": before,
                "after": after,
                "parts": [
                    f"libcudnn_{part}.so.{name[12:]}"
                    for part in parts.get(name.removeprefix("libcudnn.so."), ())
                ],
            }
            for name in [*self.libraries, "libcuda.so.1"]
        ]
        own, others = self._cuda_folders(env) if self.layout.compiles else ([], [])
        on_path = [
            f"{escape(folder)}/ptxas" for folder in env.get("PATH", "").split(":") if folder and others
        ]
        preferred, fallback = ([f"{folder}/bin/ptxas" for folder in each] for each in (own, others))
        ordered = (
            preferred + on_path if self.is_since(self.layout.own_ptxas_first_since) else on_path + preferred
        )
        bundled = [
            f"{escape(site)}/{folder}/cuda" for site in self.survey.sites for folder in self.layout.folders
        ]
        return {
            "libraries": libraries,
            "ptxas": ordered + fallback,
            "targets": targets,
            "libdevice": [f"{folder}/nvvm/libdevice/libdevice*.bc" for folder in (*own, *bundled, *others)],
        }

    def _cuda_folders(self, env: dict[str, str]) -> tuple[list[str], list[str]]:
        """As patterns: XLA's preferred folder, and those that it falls back on."""
        flag = re.findall(r"--xla_gpu_cuda_data_dir=(\S+)", env.get("XLA_FLAGS", ""))
        wheels = [
            f"{escape(site)}/nvidia/{at}" for site in self.survey.sites for at in ("cuda_nvcc", "cu1[3-9]")
        ]
        wheels = wheels if self.build is None or self.build.prefers_wheels else []
        built_in = [f"/usr/local/cuda-{self.build.cuda}"] if self.build else []
        # JAX points XLA at the wheel, where TensorFlow only adds it to the search.
        own = [*map(escape, flag[-1:]), *(wheels if self.name == "jax" else [])]
        return own, [*built_in, "/usr/local/cuda", *wheels]


def frameworks_in(survey: Survey, wanted: str | None) -> list[Installed]:
    """The one that trains comes first: the one that is named, or else the first that has CUDA."""
    found = []
    for name, layout in catalog.libraries().frameworks.items():
        package = next((package for package in layout.packages if package in survey.packages), None)
        if package:
            found.append(Installed(name, package, _version(survey.packages[package].version), survey))
    return sorted(found, key=lambda each: (each.name != (wanted or survey.framework), not each.has_cuda))


def _version(text: str) -> Version:
    try:
        return Version(text)
    except InvalidVersion:
        return Version("0")
