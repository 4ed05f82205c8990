"""The keys of a profile. The editors' JSON Schema and the reference page are generated from this."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from envbuild.core.errors import BadValueError
from envbuild.profile import values as kind
from envbuild.profile.secrets import secrets_in

CudaOrigin = Literal["image", "pip", "conda", "none"]


class Section(BaseModel):
    # The input may be a secret, which `--debug` would print.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, hide_input_in_errors=True)

    def _exactly_one(self, first: str, second: str) -> None:
        if (getattr(self, first) is None) == (getattr(self, second) is None):
            raise BadValueError(
                f"exactly one of `{first}` and `{second}` is needed", "Keep one in each entry."
            )


_GpuName = Annotated[kind.Line, kind.Number]


class Target(Section):
    gpu: Annotated[
        list[_GpuName], BeforeValidator(kind.as_list, json_schema_input_type=_GpuName | list[_GpuName])
    ] = Field([], description="A GPU's name or compute capability, or a list of them.")
    driver: kind.Driver | None = Field(None, description="The oldest driver that the image must run on.")


class Cuda(Section):
    version: kind.CudaVersion | None = Field(None, description="CUDA version, such as 11.4 or 12.")
    cudnn: kind.CudnnVersion | None = Field(None, description="cuDNN version, such as 8.6.")
    origin: CudaOrigin | None = Field(
        None,
        alias="from",
        description="Where CUDA comes from: `image`, `pip`, `conda`, or `none` for no CUDA.",
    )


class Index(Section):
    url: kind.WebUrl | None = Field(None, description="A package index.")
    find_links: kind.WebUrl | None = Field(None, description="A page of links to wheels.")
    packages: list[kind.PackageName] = Field(
        description="The packages to install from it, and from it alone."
    )

    @model_validator(mode="after")
    def _has_one_place(self) -> "Index":
        self._exactly_one("url", "find_links")
        return self


class Source(Section):
    git: kind.GitUrl | None = Field(None, description="A repository to check out.")
    rev: kind.Revision | None = Field(None, description="Commit, tag or branch. The lock pins the commit.")
    path: Path | None = Field(
        None, description="A local folder, less what git and .dockerignore ignore, and less likely secrets."
    )
    include: list[kind.Line] = Field(
        [], description="Patterns, as in .gitignore, for files of `path` to take all the same."
    )
    exclude: list[kind.Line] = Field([], description="Patterns for more files of `path` to leave out.")
    into: kind.InnerPath = Field(".", description="Where it goes, relative to /src.")

    @model_validator(mode="after")
    def _has_one_place(self) -> "Source":
        self._exactly_one("git", "path")
        if self.rev and self.path:
            raise BadValueError("`rev` goes with `git`", "Remove `rev`, or use `git` in place of `path`.")
        if self.git and (self.include or self.exclude):
            raise BadValueError("`include` and `exclude` go with `path`", "Remove them.")
        return self


class Patch(Section):
    package: kind.PackageName | None = Field(
        None, description="Patch this installed package, with paths relative to site-packages, and not /src."
    )
    file: kind.InnerPath | None = Field(None, description="The file in which to replace text.")
    replace: str | None = Field(None, min_length=1, description="The exact text to find.")
    replacement: str | None = Field(None, alias="with", description="The text to put in its place.")
    count: int = Field(1, ge=1, description="How many times the text must occur.")
    diff: Path | None = Field(None, description="A unified diff, applied with `patch -p1`.")

    @model_validator(mode="after")
    def _is_complete(self) -> "Patch":
        self._exactly_one("diff", "replace")
        if len({self.file is None, self.replace is None, self.replacement is None}) > 1:
            raise BadValueError("`file`, `replace` and `with` go together", "Give all three, or only `diff`.")
        return self


class Extension(Section):
    package: kind.PipRequirement | None = Field(None, description="A package from an index, in pip's syntax.")
    path: kind.InnerPath | None = Field(None, description="A folder with a setup script, relative to /src.")
    git: kind.GitUrl | None = Field(None, description="A repository to check out.")
    rev: kind.Revision | None = Field(None, description="Commit, tag or branch. The lock pins the commit.")
    subdirectory: kind.InnerPath | None = Field(None, description="The repository's folder to build.")
    env: dict[kind.Variable, kind.Scalar] = Field({}, description="Variables for its build alone.")

    @model_validator(mode="after")
    def _has_one_place(self) -> "Extension":
        if [self.package, self.path, self.git].count(None) != 2:
            raise BadValueError(
                "exactly one of `package`, `path` and `git` is needed", "Keep one in each entry."
            )
        if (self.rev or self.subdirectory) and not self.git:
            raise BadValueError("`rev` and `subdirectory` go with `git`", "Remove them.")
        return self


def _extension_shorthand(value: Any) -> Any:
    return {"package": value} if isinstance(value, str) else value


class Smoke(Section):
    entry: kind.InnerPath | None = Field(
        None, description="A script under /src. All that it imports must load; it is not started."
    )
    imports: list[kind.Module] = Field([], description="Modules that must import.")
    scripts: list[Path] = Field([], description="Python scripts that must exit with status 0.")


def _cuda_shorthand(value: Any) -> Any:
    if value == "none":
        return {"from": value}
    return {"version": value} if isinstance(value, str) else value


def _shell_command(value: Any) -> Any:
    return ["/bin/sh", "-c", value] if isinstance(value, str) else value


class Profile(Section):
    """An envbuild profile."""

    extends: kind.Line | None = Field(None, description="A shipped profile's name, or a path, to build on.")
    name: kind.Name | None = Field(
        None, description="For images, files and jobs; by default the file's name. It is not inherited."
    )
    description: str = Field("", description="One line about the environment.")
    framework: kind.Framework | None = Field(
        None, description="`jax`, `tensorflow` or `torch`: a pin, a range or the bare name. Required."
    )
    target: Target = Field(default_factory=Target, description="The machine that the image is for.")
    platform: kind.PlatformName | None = Field(
        None, description="The image's processor; by default that of the target's GPU, or else linux/amd64."
    )
    python: kind.Python | None = Field(None, description="Python version, such as 3.10 or 3.8.10.")
    cuda: Annotated[
        Cuda, BeforeValidator(_cuda_shorthand, json_schema_input_type=kind.CudaVersion | Cuda)
    ] = Field(default_factory=Cuda, description="A CUDA version, or a map.")
    base_image: kind.Image | None = Field(None, description="A Debian or Ubuntu image to start from.")
    as_of: kind.Day | None = Field(None, description="What is not pinned resolves as on this day.")
    package_dates: dict[kind.PackageName, kind.Day] = Field({}, description="Another day for these packages.")
    packages: list[kind.PipRequirement] = Field([], description="Python packages, in pip's syntax.")
    requirements: list[Path] = Field([], description="Requirements files. `packages` wins over them.")
    constraints: list[kind.PipRequirement] = Field([], description="Bounds on packages, if they are needed.")
    overrides: list[kind.PipRequirement] = Field([], description="Versions that replace all declared ones.")
    exclude: list[kind.PackageName] = Field([], description="Packages to leave out, whoever needs them.")
    indexes: list[Index] = Field([], description="Other places to get packages from.")
    conda: list[kind.CondaSpec] = Field([], description="Packages from conda-forge.")
    apt: list[kind.AptPackage] = Field([], description="Packages from the base image's distribution.")
    compilers: bool = Field(False, description="Add nvcc and gcc, with the target's architecture list.")
    source: Annotated[
        list[Source], BeforeValidator(kind.as_list, json_schema_input_type=Source | list[Source])
    ] = Field([], description="Code to put under /src, which is on Python's path.")
    extensions: list[
        Annotated[Extension, BeforeValidator(_extension_shorthand, json_schema_input_type=str | Extension)]
    ] = Field([], description="Packages to compile against the locked framework, for the target's GPUs.")
    patches: list[Patch] = Field([], description="Changes to the source or to an installed package.")
    setup: list[str] = Field([], description="Shell commands to run in /src at the end of the build.")
    env: dict[kind.Variable, kind.Scalar] = Field({}, description="Environment variables, taken literally.")
    mounts: dict[kind.MountPoint, kind.Line] = Field(
        {}, description="For `run`: container path to host path, which may use `${VARIABLE}` and `~`."
    )
    command: Annotated[list[str], BeforeValidator(_shell_command, json_schema_input_type=str | list[str])] = (
        Field([], description="The image's default command: shell text, or a list of words.")
    )
    smoke: Smoke = Field(default_factory=Smoke, description="The profile's own smoke checks.")

    @model_validator(mode="before")
    @classmethod
    def _holds_no_secret(cls, data: Any) -> Any:
        """This runs first, since the other validators quote the values that they refuse."""
        for key, error in secrets_in(data):
            raise ValidationError.from_exception_data(
                cls.__name__, [{"type": "value_error", "loc": key, "input": None, "ctx": {"error": error}}]
            )
        return data

    @field_validator("description")
    @classmethod
    def _on_one_line(cls, text: str) -> str:
        return kind.one_line(" ".join(text.split()))

    @field_validator("env")
    @classmethod
    def _is_literal(cls, env: dict[str, str]) -> dict[str, str]:
        for name, value in env.items():
            if re.search(rf"\$\{{?{name}\b", value):
                raise BadValueError(
                    f"{name} refers to itself, but values are not expanded", "Write it out in full."
                )
        return env
