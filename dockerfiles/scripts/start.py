"""Starts a command where it finds the image's code: envbuild-start [--entrypoint] COMMAND...

The working folder may show the image's code, hold the user's own checkout of it, or hold something else. Where
the command would miss the code, or the patches and built files, it gets a copy that has them. Copies lie inside
the working folder, so that what is written to them outlasts the container.

With --entrypoint the command is the user's own, and leaves the working folder only if its script is not there.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import shlex
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

import patched_checkout
from record_source import MARK, RECORD, SOURCE, WORKSPACE

COPIES = "envbuild-runs"
CANNOT_START = 125
_SEPARATORS = "\\s=;&|\"'"


def fail(message: str) -> None:
    print(f"envbuild-start: {message}", file=sys.stderr)
    sys.exit(CANNOT_START)


def words_of(command: list[str]) -> list[str]:
    return [word for word in re.split(f"[{_SEPARATORS}]+", " ".join(command)) if word.strip("./")]


def script_of(command: list[str]) -> str | None:
    """Return the script that a command starts, unless it starts a module or changes folder first."""
    with contextlib.suppress(ValueError, IndexError):
        # A notebook's name often has spaces.
        words = shlex.split(command[-1]) if "-c" in command[1:2] else command
        if words[0] == "envbuild-notebook":
            return words[1]
    for word in words_of(command):
        if word in ("cd", "-m"):
            return None
        if word.endswith((".py", ".sh")):
            return word
    return None


def starts_images_code(command: list[str]) -> bool:
    """Check whether a command's script, or else its module or paths, belong to the image's code."""
    script = script_of(command)
    words = [script] if script else words_of(command)
    paths = (word for word in words if not word.startswith(("/", "..")))
    # Unlike Path.exists, this takes a word that is too long for a file's name.
    return "-m" in words or any(os.path.lexists(SOURCE / word) for word in paths)


def import_from(folder: Path) -> None:
    """Put the folder in the place of /src on Python's path. What it lacks is still found in /src."""
    entries = os.environ.get("PYTHONPATH", "").split(":")
    inside = [entry for entry in entries if f"{entry}/".startswith(f"{SOURCE}/")]
    moved = [str(folder / Path(entry).relative_to(SOURCE)) for entry in inside]
    os.environ["PYTHONPATH"] = ":".join(filter(None, [*moved, *entries]))


def mount_points() -> list[Path]:
    lines = Path("/proc/self/mountinfo").read_text("utf-8", "surrogateescape").splitlines()
    escaped = (line.split()[4] for line in lines)
    return [Path(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), text)) for text in escaped]


def mounts_in_code() -> dict[Path, Path]:
    """Return the outermost mount points inside /src and /workspace, by their places in the code."""
    inside = {
        point.relative_to(root): point
        for point in mount_points()
        for root in (SOURCE, WORKSPACE)
        if root in point.parents
    }
    return {name: point for name, point in inside.items() if inside.keys().isdisjoint(name.parents)}


def copies_folder() -> Path:
    folder = Path.cwd() / COPIES
    if not folder.exists():
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
    return folder


def working_copy(code_digest: str) -> Path:
    """Return the copy for this code and these mounts. It is made once, so that a later run finds the checkpoints."""
    mounts = mounts_in_code()
    identity = os.fsencode("\0".join([code_digest, *sorted(map(str, mounts.values()))]))
    copy = copies_folder() / hashlib.sha256(identity).hexdigest()[:12]
    if copy.exists():
        return copy

    def mounted(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(folder, name).relative_to(SOURCE) in mounts]

    with tempfile.TemporaryDirectory(dir=copy.parent) as scratch:
        made = Path(scratch, "copy")
        shutil.copytree(SOURCE, made, symlinks=True, ignore=mounted)
        for folder, _, _ in os.walk(made):
            # The image's folders are open to all, and these are on the user's disk.
            Path(folder).chmod(0o755)
        for name, point in mounts.items():
            (made / name).parent.mkdir(parents=True, exist_ok=True)
            (made / name).symlink_to(point)
        try:
            made.rename(copy)
        except OSError:
            # Another task of the same job may have been first.
            if not copy.exists():
                raise
    return copy


def link_own_files(copy: Path, folder: Path = Path()) -> None:
    """Link into the copy the files that only the working folder has, such as data that git ignores."""

    def link_target(path: Path) -> str:
        return os.path.relpath(path, (copy / path).parent)

    # The tasks of a job all do this at once.
    for link in (copy / folder).iterdir():
        if link.is_symlink() and not link.exists():
            with contextlib.suppress(FileNotFoundError):
                if os.readlink(link) == link_target(folder / link.name):
                    link.unlink()
    for path in folder.iterdir():
        if (copy / path).is_dir() and path.is_dir() and not (copy / path).is_symlink():
            link_own_files(copy, path)
        elif path.name not in (COPIES, MARK, ".git", "__pycache__"):
            with contextlib.suppress(FileExistsError):
                (copy / path).symlink_to(link_target(path))


def enter(copy: Path) -> None:
    print(f"The code runs in {os.path.relpath(copy)}, and its outputs are saved there.", file=sys.stderr)
    os.chdir(copy)
    import_from(copy)


def on_checkout(command: list[str], record: dict[str, Any]) -> list[str]:
    """Run the user's files as they are now, with the patches. Outputs go to the checkout where they can."""
    script = script_of(command) or ""
    is_script = script.endswith(".py") and os.path.lexists(script)
    is_here = is_script and Path.cwd() in Path(script).resolve().parents
    if not record["changed"]:
        import_from(Path.cwd())
        return command
    if not (is_here or starts_images_code(command)):
        return command
    # On a read-only checkout, no output is expected to land beside the code.
    parent = copies_folder() if os.access(".", os.W_OK) else Path(tempfile.mkdtemp())
    copy = parent / f"{record['digest']}-patched"
    copy.mkdir(exist_ok=True)
    # Python looks for modules beside a script's real path, so a script that is new must be copied too.
    scripts = [str(Path(script).resolve().relative_to(Path.cwd()))] if is_here else []
    patched_checkout.refresh(copy, record, scripts)
    link_own_files(copy)
    if not is_here:
        # A module or a shell script would find the checkout's own files first.
        enter(copy)
        return command
    print(f"{script} runs with the profile's patches, from {os.path.relpath(copy)}.", file=sys.stderr)
    import_from(copy)
    return with_word_replaced(command, script, os.path.relpath(copy / scripts[0]))


def with_word_replaced(command: list[str], old: str, new: str) -> list[str]:
    """Replace the word where it first occurs, which may be inside shell text."""
    word = re.compile(f"(?<![^{_SEPARATORS}]){re.escape(old)}(?![^{_SEPARATORS}])")
    first = next(index for index, text in enumerate(command) if word.search(text))
    return [*command[:first], word.sub(lambda _: new, command[first], count=1), *command[first + 1 :]]


def prepared(command: list[str], is_entrypoint: bool) -> list[str]:
    """Change to the right folder and set Python's path. Return the command to start there."""
    record = json.loads(RECORD.read_text())
    present = (name for name in record["copied"] if Path(name).is_file() and (SOURCE / name).is_file())
    modules = [name for name in record["copied"] if name.endswith(".py")]
    if Path(MARK).exists():
        # A volume keeps the files of the image that first filled it, and they may be another build's.
        is_current = Path(MARK).read_text() == record["digest"]
        if is_current and not any(SOURCE in point.parents for point in mount_points()):
            return command
    elif any((SOURCE / name).samefile(name) for name in present):
        return command
    elif 2 * sum(Path(name).is_file() for name in modules) > len(modules):
        return on_checkout(command, record)
    elif is_entrypoint and os.path.lexists(script_of(command) or "."):
        return command
    if not starts_images_code(command):
        return command
    if SOURCE in mount_points():
        # The user's own folder is mounted there, and takes the outputs.
        os.chdir(SOURCE)
    else:
        copy = working_copy(record["digest"])
        link_own_files(copy)
        enter(copy)
    return command


def main(command: list[str]) -> None:
    is_entrypoint = command[:1] == ["--entrypoint"]
    if is_entrypoint:
        command = command[1:]
    if command[:1] == ["envbuild-start"]:
        command = command[1:]
        is_entrypoint = False
    if not command:
        fail("name a command, as in `envbuild-start python train.py`.")
    try:
        if RECORD.exists():
            command = prepared(command, is_entrypoint)
    except patched_checkout.NeedsBuildError as error:
        fail(f"{error}\nBuild the image again, or use `envbuild run`, which rebuilds it when needed.")
    except OSError as error:
        fail(f"cannot copy the code into {Path.cwd()}: {error}. Start it in a folder that you can write to.")
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    # A shell sets PWD, and has the usual status for a missing program.
    os.execv("/bin/sh", ["sh", "-c", 'exec "$@"', "envbuild-start", *command])


if __name__ == "__main__":
    main(sys.argv[1:])
