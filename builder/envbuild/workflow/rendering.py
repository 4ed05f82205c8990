"""A profile's Dockerfile, and the folder in which it builds without envbuild."""

from dataclasses import dataclass
from pathlib import Path

from envbuild.errors import InputError
from envbuild.files import staged
from envbuild.render.dockerfile import build_command, dockerfile
from envbuild.workflow.locking import Locked, LockPolicy, locked
from envbuild.workflow.materials import all_files
from envbuild.workflow.project import Project
from envbuild.workflow.tools import Tools


@dataclass(frozen=True)
class Rendered:
    locked: Locked
    dockerfile: str
    # Builds the folder whose name follows it.
    build_command: str


def require_unused_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir()) or folder.samefile(".")):
        raise InputError(f"{folder} already exists and is in use", "Name a new folder, or remove this one.")


def render(project: Project, folder: Path | None, policy: LockPolicy, tools: Tools) -> Rendered:
    """Any builder can build the result, unless the settings name buildx."""
    if folder:
        require_unused_folder(folder)
    current = locked(project, tools, policy)
    text = dockerfile(current.recipe, tools.settings, for_buildkit=tools.settings.builder == "buildx")
    if folder:
        files = all_files(
            current.recipe, current.own_files.files, current.profile, tools.settings, tools.progress
        )
        files.add_text("Dockerfile", text)
        with staged(folder.resolve()) as scratch:
            files.write_folder(scratch)
    return Rendered(current, text, build_command(current.recipe, tools.settings))
