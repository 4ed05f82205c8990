"""Renders a profile's Dockerfile, and a folder in which it builds without envbuild."""

from dataclasses import dataclass
from pathlib import Path

from envbuild.builds.context import all_files
from envbuild.core.errors import InputError
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy, environment_of
from envbuild.environment.model import Environment
from envbuild.environment.project import Project
from envbuild.machine.files import staged
from envbuild.render.context import Context
from envbuild.render.dockerfile import build_command, dockerfile


@dataclass(frozen=True)
class RenderResult:
    environment: Environment
    dockerfile: str
    # The command that builds the folder, without the folder's name.
    build_command: str


def require_unused_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir()) or folder.samefile(".")):
        raise InputError(f"{folder} already exists and is in use", "Name a new folder, or remove this one.")


def context_files(environment: Environment, tools: Tools) -> Context:
    own_files = environment.own_files.files
    return all_files(environment.recipe, own_files, environment.profile, tools.settings, tools.progress)


def render(project: Project, folder: Path | None, policy: LockPolicy, tools: Tools) -> RenderResult:
    """Render a Dockerfile that works with any builder, unless the settings ask for buildx."""
    if folder:
        require_unused_folder(folder)
    environment = environment_of(project, tools, policy)
    text = dockerfile(environment.recipe, tools.settings, for_buildkit=tools.settings.builder == "buildx")
    if folder:
        files = context_files(environment, tools)
        files.add_text("Dockerfile", text)
        with staged(folder.resolve()) as scratch:
            files.write_folder(scratch)
    return RenderResult(environment, text, build_command(environment.recipe, tools.settings))
