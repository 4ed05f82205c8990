"""The lock format. It names no mirror and no default index, so that one lock serves every machine."""

import datetime
from collections.abc import Sized
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from envbuild.core.digests import digest
from envbuild.core.platforms import Platform
from envbuild.lock.built.own_folders import own_build_digests
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan, Record
from envbuild.plan.request import names_framework, request_for
from envbuild.profile import values
from envbuild.profile.schema import Profile

# The newest format. All earlier ones are read.
FORMAT = 4

# From least to most often changed.
Layer = Literal["cuda", "framework", "dependencies", "packages"]
MAX_ADDITIONS = 8

EnvironmentName = Literal["tools", "python", "cuda", "toolchain"]
# Why an extension is compiled, and not taken from its makers.
Prebuilt = Literal["not-offered", "no-match", "unreachable"]

# A lock travels with a repository, so its text is trusted no more than a profile's.
Sha256 = Annotated[str, AfterValidator(values.matching(r"[0-9a-f]{64}", "a sha256", "64 hex digits"))]
Commit = Annotated[str, AfterValidator(values.matching(r"[0-9a-f]{40,64}", "a commit", "40 hex digits"))]
Version = Annotated[str, AfterValidator(values.matching(r"[\w.!+]+", "a version", "1.2.3"))]
CondaFile = Annotated[
    str,
    AfterValidator(
        values.matching(r"(linux-\w+|noarch)/[\w.+!=-]+", "a conda file", "noarch/pip-24.0-0.conda")
    ),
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
        return next(
            (package.version for name in names for package in self.packages if package.name == name), None
        )


class Checkout(Record):
    url: values.GitUrl
    rev: values.Revision | None = None
    commit: Commit
    subdirectory: values.InnerPath | None = None


class Wheel(Record):
    """A Python package. With no place given it comes from the default index."""

    name: values.PackageName
    version: Version | None = None
    layer: Layer = "packages"
    # Format 2. Which later addition to the profile brought it; each is a layer above `packages`.
    addition: int = Field(0, ge=0, le=MAX_ADDITIONS)
    index: values.WebUrl | None = None
    find_links: values.WebUrl | None = None
    url: values.WebUrl | None = None
    git: Checkout | None = None
    sha256: list[Sha256] = []
    # It has no wheel, and is built in the image.
    sdist: bool = False
    # Its index was out of reach: the URL and the dependencies are the catalog's.
    no_hash: bool = False
    # Format 3. An extension that its makers compiled, at `url`.
    prebuilt: bool = False

    @property
    def is_built(self) -> bool:
        return self.sdist or self.git is not None


class Extension(Record):
    """Format 3. A package that is compiled apart from the image, against its framework."""

    package: Wheel
    # Its folder under /src, where `package` names no other place.
    path: values.InnerPath | None = None
    cuda: bool = False
    env: dict[values.Variable, values.Line] = {}
    prebuilt: Prebuilt = "not-offered"
    tools: list[Wheel] = []


class Lock(Record):
    format: int
    platform: Platform
    # Digests of the profile's keys that decide the plan, and of all that decide the lock.
    plan_inputs: str
    inputs: str
    as_of: datetime.date | None = None
    plan: Plan
    micromamba: CondaPackage
    conda: dict[EnvironmentName, CondaEnvironment]
    wheels: list[Wheel]
    extensions: list[Extension] = []
    # The `devel` image whose nvcc compiles them, unless the base or conda-forge has one.
    nvcc_image: values.Image | None = None
    source: list[Checkout] = []

    @property
    def packages(self) -> list[Wheel]:
        """Every Python package in the image."""
        return [*self.wheels, *(each.package for each in self.extensions)]

    @property
    def versions(self) -> dict[str, str]:
        return {package.name: package.version for package in self.packages if package.version}

    def without_versions_of(self, names: frozenset[str]) -> "Lock":
        """As a starting point for a new lock, in which these packages are free to move."""

        def freed(wheel: Wheel) -> Wheel:
            return wheel.model_copy(update={"version": None, "git": None}) if wheel.name in names else wheel

        extensions = [each for each in self.extensions if each.package.name not in names]
        return self.model_copy(update={"wheels": list(map(freed, self.wheels)), "extensions": extensions})

    @property
    def has_entry_count(self) -> bool:
        """From format 3 on, the file's last line counts its entries."""
        return self.format >= 3

    @property
    def entries(self) -> int:
        lists: list[Sized] = [self.packages, self.source, *(each.tools for each in self.extensions)]
        return sum(map(len, [*lists, *(each.packages for each in self.conda.values())]))


def format_for(platform: Platform) -> int:
    """Format 4 adds only linux/arm64, so other locks stay readable to an envbuild that lacks it."""
    return 4 if platform is Platform.ARM64 else 3


def plan_inputs(profile: Profile) -> str:
    keys = {"framework", "target", "python", "cuda", "base_image", "as_of", "compilers", "platform"}
    stated = [_stated(profile, keys), [text for text in profile.packages if names_framework(text, profile)]]
    # Plans from before `conda` gave such a framework the plain base must not count as current.
    is_plain_base = profile.cuda.origin == "conda" and FRAMEWORKS[request_for(profile).framework].brings_cuda
    return digest([*stated, "plain base"] if is_plain_base and not profile.base_image else stated)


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
    return digest(
        [plan_inputs(profile), _stated(profile, keys), checkouts, has_diffs, *own_build_digests(profile)]
    )


def _stated(profile: Profile, keys: set[str]) -> dict[str, Any]:
    # Without defaults, so that a key added to the schema later makes no lock stale.
    return profile.model_dump(mode="json", include=keys, exclude_defaults=True, by_alias=True)
