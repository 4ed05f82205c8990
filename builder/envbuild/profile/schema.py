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

    def _require_one_of(self, *keys: str) -> None:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            names = f"`{'`, `'.join(keys[:-1])}` and `{keys[-1]}`"
            raise BadValueError(f"exactly one of {names} is needed", "Give each entry one of these keys.")


_GpuName = Annotated[kind.Line, kind.Number]


class Target(Section):
    gpu: Annotated[
        list[_GpuName], BeforeValidator(kind.as_list, json_schema_input_type=_GpuName | list[_GpuName])
    ] = Field([], description="The GPU's name or compute capability, or a list of them.")
    driver: kind.Driver | None = Field(None, description="The oldest NVIDIA driver version to support.")


class Cuda(Section):
    version: kind.CudaVersion | None = Field(None, description="The CUDA version, such as 11.4 or 12.")
    cudnn: kind.CudnnVersion | None = Field(None, description="The cuDNN version, such as 8.6.")
    origin: CudaOrigin | None = Field(
        None, alias="from", description="Where to get CUDA: `image`, `pip`, `conda`, or `none` for no CUDA."
    )


class Index(Section):
    url: kind.WebUrl | None = Field(None, description="The URL of a package index.")
    find_links: kind.WebUrl | None = Field(None, description="The URL of a page of links to wheels.")
    packages: list[kind.PackageName] = Field(description="The packages to get only from this place.")

    @model_validator(mode="after")
    def _check_origin(self) -> "Index":
        self._require_one_of("url", "find_links")
        return self


class Source(Section):
    git: kind.GitUrl | None = Field(None, description="The URL of a git repository.")
    rev: kind.Revision | None = Field(None, description="A commit, tag or branch; locked as a commit.")
    path: Path | None = Field(
        None,
        description="A local folder. Likely secrets, and files that git or .dockerignore ignore, are left out.",
    )
    include: list[kind.Line] = Field(
        [], description="Files in `path` to copy even if they would be left out, as .gitignore patterns."
    )
    exclude: list[kind.Line] = Field([], description="More files to leave out, as .gitignore patterns.")
    into: kind.InnerPath = Field(".", description="The folder to put it in, relative to /src.")

    @model_validator(mode="after")
    def _check_origin(self) -> "Source":
        self._require_one_of("git", "path")
        if self.rev and self.path:
            raise BadValueError(
                "`rev` can only be used with `git`", "Remove `rev`, or replace `path` with `git`."
            )
        if self.git and (self.include or self.exclude):
            raise BadValueError("`include` and `exclude` can only be used with `path`", "Remove them.")
        return self


class ProjectLockFile(Section):
    path: Path | None = Field(
        None, description="A uv.lock, poetry.lock, Pipfile.lock, pylock.toml or pixi.lock."
    )
    in_checkout: kind.InnerPath | None = Field(
        None, description="In place of `path`: such a file in a git source, relative to /src."
    )
    groups: list[kind.PackageName] = Field([], description="More dependency groups, or one pixi environment.")
    extras: list[kind.PackageName] = Field([], description="The project's extras to install.")
    default_groups: bool = Field(
        True, description="Install the groups that uv or Poetry would, such as `dev`."
    )

    @model_validator(mode="after")
    def _check_origin(self) -> "ProjectLockFile":
        self._require_one_of("path", "in_checkout")
        return self


def _path_shorthand(value: Any) -> Any:
    return {"path": value} if isinstance(value, str) else value


class Patch(Section):
    package: kind.PackageName | None = Field(
        None, description="An installed package to patch. Paths are then relative to site-packages, not /src."
    )
    file: kind.InnerPath | None = Field(None, description="The file in which to replace text.")
    replace: str | None = Field(None, min_length=1, description="The exact text to find.")
    replacement: str | None = Field(None, alias="with", description="The text that replaces it.")
    count: int = Field(1, ge=1, description="How many times the text must occur.")
    diff: Path | None = Field(None, description="A unified diff, applied with `patch -p1`.")

    @model_validator(mode="after")
    def _check_keys(self) -> "Patch":
        self._require_one_of("diff", "replace")
        if len({self.file is None, self.replace is None, self.replacement is None}) > 1:
            raise BadValueError("`file`, `replace` and `with` go together", "Give all three, or only `diff`.")
        return self


class Extension(Section):
    package: kind.PipRequirement | None = Field(None, description="A package from an index, in pip's syntax.")
    path: kind.InnerPath | None = Field(None, description="A folder with a setup script, relative to /src.")
    git: kind.GitUrl | None = Field(None, description="The URL of a git repository.")
    rev: kind.Revision | None = Field(None, description="A commit, tag or branch; locked as a commit.")
    subdirectory: kind.InnerPath | None = Field(None, description="The repository's subfolder to build.")
    env: dict[kind.Variable, kind.Scalar] = Field({}, description="Environment variables for its build.")

    @model_validator(mode="after")
    def _check_origin(self) -> "Extension":
        self._require_one_of("package", "path", "git")
        if (self.rev or self.subdirectory) and not self.git:
            raise BadValueError("`rev` and `subdirectory` can only be used with `git`", "Remove them.")
        return self


def _extension_shorthand(value: Any) -> Any:
    return {"package": value} if isinstance(value, str) else value


class Smoke(Section):
    entry: kind.InnerPath | None = Field(
        None, description="A script under /src whose imports must load. The script itself is not run."
    )
    imports: list[kind.Module] = Field([], description="Modules that must import.")
    scripts: list[Path] = Field([], description="Python scripts that must exit with status 0.")


def _cuda_shorthand(value: Any) -> Any:
    if value == "none":
        return {"from": value}
    return {"version": value} if isinstance(value, str) else value


def _shell_command(value: Any) -> Any:
    return ["/bin/sh", "-c", value] if isinstance(value, str) else value


_Command = Annotated[list[str], BeforeValidator(_shell_command, json_schema_input_type=str | list[str])]


class Rehearsal(Section):
    command: _Command = Field([], description="The command to rehearse, if it is not `command`.")
    steps: int = Field(5, ge=1, description="The number of training steps to take.")
    timeout: float = Field(300, ge=1, le=10**6, description="The time limit, in seconds.")


class Profile(Section):
    """An envbuild profile."""

    extends: kind.Line | None = Field(None, description="The name or path of a profile to inherit from.")
    name: kind.Name | None = Field(
        None,
        description="The name of images, files and jobs. The default is the file's name. It is not inherited.",
    )
    description: str = Field("", description="A one-line description of the environment.")
    framework: kind.Framework | None = Field(
        None, description="Required: `jax`, `tensorflow` or `torch`, with or without a version or range."
    )
    target: Target = Field(default_factory=Target, description="The machine that the image must run on.")
    platform: kind.PlatformName | None = Field(
        None,
        description="linux/amd64 or linux/arm64. The default is the target GPU's platform, or linux/amd64.",
    )
    python: kind.Python | None = Field(None, description="The Python version, such as 3.10 or 3.8.10.")
    cuda: Annotated[
        Cuda, BeforeValidator(_cuda_shorthand, json_schema_input_type=kind.CudaVersion | Cuda)
    ] = Field(
        default_factory=Cuda, description="A CUDA version, `none`, or a map of `version`, `cudnn` and `from`."
    )
    base_image: kind.Image | None = Field(None, description="A Debian or Ubuntu image to start from.")
    as_of: kind.Date | None = Field(None, description="Use no release newer than this date, unless pinned.")
    package_dates: dict[kind.PackageName, kind.Date] = Field(
        {}, description="A different `as_of` date for each of these packages."
    )
    packages: list[kind.PipRequirement] = Field([], description="Python packages, in pip's syntax.")
    requirements: list[Path] = Field([], description="pip requirements files. `packages` overrides them.")
    project_lock: Annotated[
        ProjectLockFile | None,
        BeforeValidator(_path_shorthand, json_schema_input_type=str | ProjectLockFile | None),
    ] = Field(
        None, description="The project's own lock, whose packages are installed in exactly its versions."
    )
    constraints: list[kind.PipRequirement] = Field([], description="Version limits that install nothing.")
    overrides: list[kind.PipRequirement] = Field([], description="Versions to force, despite conflicts.")
    exclude: list[kind.PackageName] = Field([], description="Packages to omit, even if required.")
    indexes: list[Index] = Field([], description="Other package indexes, for the packages they list.")
    conda: list[kind.CondaSpec] = Field([], description="Packages from conda-forge.")
    apt: list[kind.AptPackage] = Field([], description="System packages, installed with apt.")
    compilers: bool = Field(False, description="Add nvcc and gcc, set up to compile for the target's GPUs.")
    source: Annotated[
        list[Source], BeforeValidator(kind.as_list, json_schema_input_type=Source | list[Source])
    ] = Field([], description="Code to put under /src, which is on Python's path.")
    editable: list[kind.InnerPath] = Field(
        [],
        description="Projects under /src to install with their scripts and metadata, but not their dependencies.",
    )
    extensions: list[
        Annotated[Extension, BeforeValidator(_extension_shorthand, json_schema_input_type=str | Extension)]
    ] = Field([], description="Packages to compile against the locked framework, for the target's GPUs.")
    patches: list[Patch] = Field([], description="Changes to the source or to an installed package.")
    setup: list[str] = Field([], description="Shell commands to run in /src at the end of the build.")
    env: dict[kind.Variable, kind.Scalar] = Field({}, description="Environment variables; not expanded.")
    mounts: dict[kind.MountPoint, kind.Line] = Field(
        {},
        description="Folders for `run` to mount, as container path: host path. `${VARIABLE}` and `~` work.",
    )
    command: _Command = Field([], description="The image's default command: shell text, or a list of words.")
    smoke: Smoke = Field(default_factory=Smoke, description="Extra checks for the smoke test.")
    rehearsal: Rehearsal = Field(
        default_factory=Rehearsal, description="How to rehearse the training. It is no part of the image."
    )

    @model_validator(mode="before")
    @classmethod
    def _holds_no_secret(cls, data: Any) -> Any:
        """Refuse secrets before the other validators run, because they quote the values that they refuse."""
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
                problem = f"{name} refers to itself, but variables are not expanded"
                raise BadValueError(problem, "Write out the complete value.")
        return env
