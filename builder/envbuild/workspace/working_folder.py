"""Chooses the folder in which a command starts, so that it finds the source's files."""

import contextlib
import os
import re
import shlex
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
    # If this is empty, the image's default command runs, which is a shell.
    command: tuple[str, ...]


def start_for(profile: Profile, user_command: Sequence[str], folder: Path, may_move: bool = True) -> Start:
    """Return the folder to mount and the command to run, given the working folder and the user's command, if any.

    The profile's command starts at the top of the source. A command that the user typed starts in the
    working folder, unless its script exists only in the source. The local source folder is then mounted instead. If
    there is no such folder, as with a git source, the image's `envbuild-start` script creates one.
    """
    command = tuple(user_command or profile.command)
    places = LocalFolders.of(profile).places
    root = next((root for into, root in reversed(places) if not into.parts), None)
    script = script_of(command)
    stays = not command or (user_command and (script is None or os.path.lexists(folder / script)))
    if stays or not profile.source or root == folder:
        return Start(folder, command)
    if root is None or not may_move:
        return Start(folder, (START, *command))
    return Start(root if script is None or os.path.lexists(root / script) else folder, command)


def script_of(command: Sequence[str]) -> str | None:
    """Return the relative path of the script that a command starts, if it can be told without a shell."""
    with contextlib.suppress(ValueError):
        # A notebook's name often has spaces.
        match shlex.split(command[-1]) if "-c" in command[1:2] else command:
            case ["envbuild-notebook", notebook, *_]:
                return None if re.match(r"[-/~]|\.\.|.*\$", notebook) else notebook
    for word in re.split(r"""[\s;&|"']+""", " ".join(command)):
        if word in ("cd", "-m"):
            return None
        if word.endswith((".py", ".sh")):
            is_plain = re.fullmatch(r"[\w./-]+", word) and not word.startswith(("-", "/", ".."))
            return word if is_plain else None
    return None
