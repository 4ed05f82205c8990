"""A request holds the constraints that a profile or the command line gives to the planner."""

import datetime
import re
from dataclasses import dataclass, field, replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from envbuild.core.platforms import DEFAULT_PLATFORM, Platform
from envbuild.core.versions import v
from envbuild.host import Host
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.profile.schema import CudaOrigin, Profile
from envbuild.profile.values import FRAMEWORK_ALIASES

TARGET = "the profile's target"


@dataclass(frozen=True)
class Request:
    framework: str
    versions: SpecifierSet = field(default_factory=SpecifierSet)
    host: Host = field(default_factory=Host)
    # An exact version of the compiled part (jaxlib), and a build's name from a version such as 1.12.1+cu113.
    binary: str | None = None
    build: str | None = None
    python: str | None = None
    cuda: str | None = None
    cudnn: str | None = None
    origin: CudaOrigin | None = None
    base_image: str | None = None
    as_of: datetime.date | None = None
    compilers: bool = False
    stated_platform: Platform | None = None

    @property
    def platform(self) -> Platform:
        return self.stated_platform or self.host.platform or DEFAULT_PLATFORM

    @property
    def pin(self) -> str | None:
        return exact_pin(self.versions)

    def __str__(self) -> str:
        return f"{self.framework}{self.versions}"


def exact_pin(versions: SpecifierSet) -> str | None:
    exact = (spec.version for spec in versions if spec.operator == "==" and not spec.version.endswith("*"))
    return next(exact, None)


def framework_of(requirement: Requirement) -> str:
    name = canonicalize_name(requirement.name)
    return FRAMEWORK_ALIASES.get(name, name)


def names_framework(package: str, profile: Profile) -> bool:
    """Return whether an entry of `packages` names the framework, whose version the planner chooses."""
    framework = FRAMEWORKS[framework_of(Requirement(profile.framework or ""))]
    return framework_of(Requirement(package)) in (framework.name, framework.binary_package)


def request_for(profile: Profile) -> Request:
    declared = Requirement(profile.framework or "")
    framework = FRAMEWORKS[framework_of(declared)]
    packages = [Requirement(text) for text in profile.packages]
    # A requirements file usually names the framework too. A pin in the profile wins over it.
    repeated = [package for package in packages if framework_of(package) == framework.name]
    framework_requirements = [declared] if exact_pin(declared.specifier) else [declared, *repeated]
    versions = SpecifierSet()
    build = None
    for clause in (
        specifier for requirement in framework_requirements for specifier in requirement.specifier
    ):
        public, _, local = clause.version.partition("+")
        versions &= f"{clause.operator}{public}"
        build = local or build
    binary = None
    for package in packages:
        if framework_of(package) == framework.binary_package != framework.name:
            binary, _, local = (exact_pin(package.specifier) or "").partition("+")
            build = local or build
    extra = re.search(r"cuda(1\d)", " ".join(declared.extras))
    target = Host.named(profile.target.gpu, profile.target.driver, TARGET)
    return Request(
        framework=framework.name,
        versions=versions,
        host=target.part_on(profile.platform or target.platform or DEFAULT_PLATFORM),
        binary=str(v(binary)) if binary else None,
        build=build,
        python=profile.python,
        cuda=profile.cuda.version or (extra[1] if extra else None),
        cudnn=profile.cuda.cudnn,
        origin=profile.cuda.origin,
        base_image=profile.base_image,
        as_of=profile.as_of,
        compilers=profile.compilers,
        stated_platform=profile.platform,
    )


def request_from_flags(spec: str, host: Host, **flags: object) -> Request:
    keys = {key: value for key, value in flags.items() if value}
    return replace(request_for(Profile.model_validate({"framework": spec, **keys})), host=host)
