"""Chooses the folder in which a command starts, so that it finds the source's files."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from envbuild.profile.schema import Profile
from envbuild.render.recipe import START
from envbuild.source.folders import LocalFolders


@dataclass(frozen=True)
class Start:
    # The folder to mount at /workspace.
    folder: Path
    # Empty for the image's own command, which is then a shell.
    command: tuple[str, ...]


def start_for(profile: Profile, given: Sequence[str], folder: Path, may_move: bool = True) -> Start:
    """`folder` is the working folder, and `given` the user's command, if any.

    A command that names the source's files from elsewhere starts in the source's own folder, as if the user had
    gone there. Where there is no such folder, as with a git source, the image's `envbuild-start` decides.
    """
    command = tuple(given or profile.command)
    if not (profile.source and command):
        return Start(folder, command)
    places = LocalFolders.of(profile).places
    root = next((root for into, root in reversed(places) if not into.parts), None)
    if root == folder:
        return Start(folder, command)
    if root is None or not may_move:
        return Start(folder, (START, *command))
    named = [path for path in relative_paths(command) if os.path.lexists(root / path)]
    # The profile's command means the source's files, even if the working folder has others of their names.
    if not given and (named or root in folder.parents):
        return Start(root, command)
    return Start(folder if all(os.path.lexists(folder / path) for path in named) else root, command)


def relative_paths(command: Sequence[str]) -> list[str]:
    """Return the words of a command that could be relative paths, also inside shell text and after a `=`."""
    words = [word for text in command for word in (text, *re.split(r"""[\s=;&|"']+""", text))]
    return [word for word in words if word.strip("./") and not word.startswith(("/", ".."))]
