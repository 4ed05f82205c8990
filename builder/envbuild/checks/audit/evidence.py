"""Models of the probe's report on an environment."""

import re
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from pydantic import BaseModel, ConfigDict

from envbuild.probe.survey import NVIDIA_LIBRARY


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Code(Record):
    """A group of `count` fatbins (containers of compiled GPU code) that target the same GPU architectures."""

    section: str
    targets: tuple[str, ...]
    count: int


class Library(Record):
    path: str
    size: int = 0
    version: str | None = None
    soname: str | None = None
    needed: tuple[str, ...] = ()
    rpath: tuple[str, ...] = ()
    runpath: tuple[str, ...] = ()
    code: tuple[Code, ...] = ()
    damage: str | None = None

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def name(self) -> str:
        """Return the name by which the loader looks the library up."""
        if not self.is_nvidia:
            return self.file_name
        return self.soname or re.sub(r"(\.so\.\d+)\.\d+\.[\d.]+$", r"\1", self.file_name)

    @property
    def is_nvidia(self) -> bool:
        return bool(NVIDIA_LIBRARY.match(self.file_name))

    def is_one_of(self, families: tuple[str, ...]) -> bool:
        return any(fnmatchcase(family(self.file_name), pattern) for pattern in families)


class Package(Record):
    version: str
    from_conda: bool


class Extension(Record):
    name: str
    needs_cuda: bool
    files: tuple[str, ...]
    load_errors: dict[str, str] = {}


class Survey(Record):
    sites: tuple[str, ...]
    packages: dict[str, Package]
    libraries: tuple[Library, ...]
    # The profile's framework, if envbuild built the image.
    framework: str | None = None
    extensions: tuple[Extension, ...] = ()

    def short(self, path: str) -> str:
        """Return the path relative to site-packages, or unchanged if it lies elsewhere."""
        site = next((site for site in self.sites if path.startswith(f"{site}/")), None)
        return path.removeprefix(f"{site}/")


class Load(Record):
    name: str
    path: str | None = None
    version: str | None = None
    error: str | None = None


class Ptxas(Record):
    path: str
    version: str | None = None
    error: str | None = None
    refusals: dict[int, str] = {}


class Trials(Record):
    loads: tuple[Load, ...] = ()
    # The libraries that packages other than the framework need.
    package_loads: tuple[Load, ...] = ()
    ptxas: Ptxas | None = None
    libdevice: str | None = None


def family(name: str) -> str:
    """Return 'cudart' for libcudart.so.12, and for the libcudart-80664282.so.10.2 that a wheel bundles."""
    return re.sub(r"^lib|(-[0-9a-f]{8})?\.so.*", "", name)
