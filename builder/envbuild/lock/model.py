"""The lock format. A lock stores no mirror URL and no default index URL, so it works on every machine."""

import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from envbuild.core.digests import digest
from envbuild.core.platforms import Platform
from envbuild.lock.built.own_folders import own_build_digests
from envbuild.lock.built.own_projects import editable_digests
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan, Record
from envbuild.plan.request import names_framework, request_for
from envbuild.profile import values
from envbuild.profile.project_lock.of_profile import contents_of
from envbuild.profile.schema import Profile

# The newest format. All earlier ones are read.
FORMAT = 4

# The image layers that hold Python packages, from the least to the most often changed.
Layer = Literal["cuda", "framework", "dependencies", "packages"]
MAX_ADDITIONS = 8

EnvironmentName = Literal["tools", "python", "cuda", "toolchain"]
# The reason why an extension has no prebuilt wheel, and is compiled.
Prebuilt = Literal["not-offered", "no-match", "unreachable"]

# A lock may come from somebody else's repository, so its values are validated as strictly as a profile's.
Sha256 = Annotated[str, AfterValidator(values.matching(r"[0-9a-f]{64}", "a sha256", "64 hex digits"))]
Commit = Annotated[str, AfterValidator(values.matching(r"[0-9a-f]{40,64}", "a commit", "40 hex digits"))]
Version = Annotated[str, AfterValidator(values.matching(r"[\w.!+]+", "a version", "1.2.3"))]
_CONDA_FILE = r"(linux-\w+|noarch)/[\w.+!=-]+"
CondaFile = Annotated[
    str, AfterValidator(values.matching(_CONDA_FILE, "a conda file", "noarch/pip-24.0-0.conda"))
]


class CondaPackage(Record):
    file: CondaFile
    sha256: Sha256

    @property
    def name(self) -> str:
        return self.file.partition("/")[2].rsplit("-", 2)[0]

    @property
    def version(self) -> str:
        return self.file.rsplit("-", 2)[1]


class CondaEnvironment(Record):
    channel: Literal["conda-forge"] = "conda-forge"
    specs: list[str]
    packages: list[CondaPackage]

    def version_of(self, *names: str) -> str | None:
        versions = {package.name: package.version for package in self.packages}
        return next(filter(None, map(versions.get, names)), None)


class Checkout(Record):
    url: values.GitUrl
    rev: values.Revision | None = None
    commit: Commit
    subdirectory: values.InnerPath | None = None


class Wheel(Record):
    """A locked Python package. It comes from the default index, unless `index`, `find_links`, `url` or `git` is set."""

    name: values.PackageName
    version: Version | None = None
    layer: Layer = "packages"
    # Packages added to the profile later go into extra layers above `packages`. This is the number of that layer, or 0.
    # It exists since format 2.
    addition: int = Field(0, ge=0, le=MAX_ADDITIONS)
    index: values.WebUrl | None = None
    find_links: values.WebUrl | None = None
    url: values.WebUrl | None = None
    git: Checkout | None = None
    sha256: list[Sha256] = []
    # True if the package has no wheel, and is built in the image.
    sdist: bool = False
    # True if the package's index was unreachable, so that the URL and the dependencies come from the catalog.
    no_hash: bool = False
    # True for the prebuilt wheel of an extension, which is downloaded from `url`. It exists since format 3.
    prebuilt: bool = False

    @property
    def is_built(self) -> bool:
        return self.sdist or self.git is not None


class Extension(Record):
    """A package that is compiled against the image's framework, in a separate stage. It exists since format 3."""

    package: Wheel
    # The extension's folder under /src, if its code is in the user's source.
    path: values.InnerPath | None = None
    cuda: bool = False
    env: dict[values.Variable, values.Line] = {}
    prebuilt: Prebuilt = "not-offered"
    tools: list[Wheel] = []


_EntryPointName = Annotated[
    str, AfterValidator(values.matching(r"\w[\w .:+-]*", "the name of an entry point", "train-model"))
]
_EntryPoint = Annotated[
    str,
    AfterValidator(
        values.matching(r"[\w.]+( *: *[\w.]+)?( *\[[\w, .-]*\])?", "an entry point", "lab.cli:main")
    ),
]


class Editable(Record):
    """An editable package is installed as metadata and scripts. Its code is imported from the source."""

    name: values.PackageName
    version: Version
    # The project's folder, and the folders that hold its modules, under /src.
    path: values.InnerPath
    roots: list[values.InnerPath]
    entry_points: dict[_EntryPointName, dict[_EntryPointName, _EntryPoint]] = {}


class Move(Record):
    """A package of the project's own lock (such as uv.lock) that the image has in another version, or lacks."""

    name: values.Line
    locked: values.Line | None = None
    installed: values.Line | None = None
    reason: values.Line


class Lock(Record):
    format: int
    platform: Platform
    # `plan_inputs` is a hash of the profile keys that affect the plan. `inputs` covers all that affect the lock.
    plan_inputs: str
    inputs: str
    as_of: datetime.date | None = None
    plan: Plan
    micromamba: CondaPackage
    conda: dict[EnvironmentName, CondaEnvironment]
    wheels: list[Wheel]
    extensions: list[Extension] = []
    # The `devel` image whose nvcc compiles the extensions. It is None if the base or conda-forge supplies nvcc.
    nvcc_image: values.Image | None = None
    source: list[Checkout] = []
    editables: list[Editable] = []
    moved: list[Move] = []

    @property
    def packages(self) -> list[Wheel]:
        """Return every Python package in the image."""
        return [*self.wheels, *(extension.package for extension in self.extensions)]

    @property
    def versions(self) -> dict[str, str]:
        return {package.name: package.version for package in self.packages if package.version}

    def without_versions_of(self, names: frozenset[str]) -> "Lock":
        """Return a copy without the versions of these packages, so that a new lock based on it can upgrade them."""

        def freed(wheel: Wheel) -> Wheel:
            return wheel.model_copy(update={"version": None, "git": None}) if wheel.name in names else wheel

        extensions = [extension for extension in self.extensions if extension.package.name not in names]
        return self.model_copy(update={"wheels": list(map(freed, self.wheels)), "extensions": extensions})

    @property
    def has_entry_count(self) -> bool:
        """Return whether the file's last line counts its entries, as it does from format 3 on."""
        return self.format >= 3

    @property
    def entries(self) -> int:
        tools = sum(len(extension.tools) for extension in self.extensions)
        conda = sum(len(environment.packages) for environment in self.conda.values())
        return len(self.packages) + len(self.source) + len(self.editables) + tools + conda


def format_for(platform: Platform) -> int:
    """Return the format to write. Format 4 adds only linux/arm64, so other locks keep format 3."""
    return 4 if platform is Platform.ARM64 else 3


def plan_inputs(profile: Profile) -> str:
    keys = {"framework", "target", "python", "cuda", "base_image", "as_of", "compilers", "platform"}
    pins = [text for text in profile.packages if names_framework(text, profile)]
    settings = [_values_of(profile, keys), pins]
    # With CUDA from conda, a framework that bundles CUDA gets the plain base image. Some existing locks have another
    # base, and the extra item in the hash marks them as stale.
    is_plain_base = profile.cuda.origin == "conda" and FRAMEWORKS[request_for(profile).framework].brings_cuda
    return digest([*settings, "plain base"] if is_plain_base and not profile.base_image else settings)


def inputs(profile: Profile) -> str:
    keys = {
        "package_dates",
        "packages",
        "constraints",
        "overrides",
        "exclude",
        "indexes",
        "conda",
        "extensions",
    }
    checkouts = [[entry.git, entry.rev] for entry in profile.source if entry.git]
    has_diffs = any(patch.diff for patch in profile.patches)
    # These lists are empty if the profile refers to no such files, which keeps the hash in existing locks valid.
    from_files = [*own_build_digests(profile), *contents_of(profile), *editable_digests(profile)]
    return digest([plan_inputs(profile), _values_of(profile, keys), checkouts, has_diffs, *from_files])


def _values_of(profile: Profile, keys: set[str]) -> dict[str, Any]:
    # Defaults are left out, so that a key added to the schema later makes no lock stale.
    return profile.model_dump(mode="json", include=keys, exclude_defaults=True, by_alias=True)
