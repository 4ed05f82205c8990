"""The steps that build an image, independent of any engine. Each kind names its template in dockerfiles/steps."""

from dataclasses import dataclass, field
from typing import ClassVar

from envbuild.core.platforms import Platform
from envbuild.lock.model import Extension, Lock
from envbuild.render.layers import WheelLayer

_FRAMEWORK = "The framework and its libraries"
_STAGES = {
    "apt": "System packages",
    "python": "Python",
    "conda-cuda": _FRAMEWORK,
    "compile": "Extensions",
    **dict.fromkeys(("source", "patches"), "Your code"),
    "setup": "Setup commands",
}


@dataclass(frozen=True)
class Step:
    template: ClassVar[str]

    @property
    def stage(self) -> str | None:
        """Return the heading under which progress shows the step, or None for a step that takes no time."""
        return _STAGES.get(self.template)


@dataclass(frozen=True)
class InstallSystemPackages(Step):
    template = "apt"
    packages: list[str]


@dataclass(frozen=True)
class InstallPython(Step):
    template = "python"
    version: str
    # The oldest glibc that the locked packages run on.
    glibc: str
    # Folders to put before the base's own PATH.
    path: list[str]


class InstallCondaCuda(Step):
    template = "conda-cuda"


@dataclass(frozen=True)
class _LayerStep(Step):
    layer: WheelLayer

    @property
    def stage(self) -> str | None:
        return _FRAMEWORK if self.layer.is_shared else "Other packages"


class InstallWheels(_LayerStep):
    template = "wheels"


class BuildPackages(_LayerStep):
    """A step that installs a layer's packages that have no wheel, from sources in the build context."""

    template = "build-packages"


@dataclass(frozen=True)
class Toolkit:
    """A `devel` image, of which only some files are taken."""

    image: str
    folder: str


@dataclass(frozen=True)
class LinkCuda(Step):
    template = "link-cuda"
    graphics_folder: ClassVar[str] = "/opt/envbuild/graphics"
    origin: str
    version: str
    toolkit: Toolkit | None
    # Whether to keep the base image's libcuda (cuda-compat), which replaces that of an older driver.
    keeps_compat: bool


@dataclass(frozen=True)
class CompilerGroup:
    """A group of extensions that use the same compilers."""

    cuda: bool
    apt: InstallSystemPackages | None
    extensions: list[Extension]

    @property
    def stage(self) -> str:
        return "with-nvcc" if self.cuda else "with-gcc"


@dataclass(frozen=True)
class CompileExtensions(Step):
    """A step that compiles in a copy of the image so far, and keeps only the wheels."""

    template = "compile"
    groups: list[CompilerGroup]
    toolkit: Toolkit | None


@dataclass(frozen=True)
class InstallExtensions(Step):
    template = "extensions"
    names: list[str]


class InstallEditables(Step):
    template = "editables"


@dataclass(frozen=True)
class LinkInPlace(Step):
    template = "in-place"
    # Each extension's folder under /src.
    folders: dict[str, str]


@dataclass(frozen=True)
class SetVariables(Step):
    template = "environment"
    variables: dict[str, str]
    # Folders to add to the base's own LD_LIBRARY_PATH.
    library_path: list[str] = field(default_factory=list)


class AddSource(Step):
    template = "source"


class ApplyPatches(Step):
    template = "patches"


@dataclass(frozen=True)
class RunSetup(Step):
    template = "setup"
    # The files that the commands leave in the home folder are moved here.
    home_folder: ClassVar[str] = "/opt/envbuild/home"
    commands: list[str]


class FillWorkspace(Step):
    template = "workspace"


class AddProbe(Step):
    template = "probe"


@dataclass(frozen=True)
class Recipe:
    lock: Lock
    steps: list[Step]
    # The default command. It is None for an image that only envbuild itself runs.
    command: list[str] | None = None
    labels: dict[str, str] = field(default_factory=dict)
    entrypoint: list[str] = field(default_factory=list)

    @property
    def platform(self) -> Platform:
        return self.lock.platform

    @property
    def base_image(self) -> str:
        return self.lock.plan.base_image

    @property
    def toolkit(self) -> Toolkit | None:
        return next((step.toolkit for step in self.steps if isinstance(step, LinkCuda)), None)

    @property
    def compiling(self) -> CompileExtensions | None:
        return next((step for step in self.steps if isinstance(step, CompileExtensions)), None)

    @property
    def other_images(self) -> list[str]:
        """Return the images that files are copied from."""
        toolkits = (self.toolkit, self.compiling.toolkit if self.compiling else None)
        return [toolkit.image for toolkit in toolkits if toolkit]

    @property
    def images(self) -> list[str]:
        return list(dict.fromkeys([self.base_image, *self.other_images]))

    @property
    def wheel_layers(self) -> list[WheelLayer]:
        return [step.layer for step in self.steps if isinstance(step, InstallWheels)]
