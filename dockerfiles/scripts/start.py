"""Starts a command where it finds the image's code, whatever the working folder is: envbuild-start COMMAND...

The working folder may show the image's code, hold the user's own checkout of it, or hold something else.
The command stays there unless it would miss the code, or the patches and built files. It then runs in a copy
of the image's code, inside the working folder, where its outputs outlast the container.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import runpy
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

SOURCE = Path("/src")
WORKSPACE = Path("/workspace")
RECORD = Path("/opt/envbuild/source.json")
# The image's own working folder has this file, with the digest of its code.
MARK = Path(".envbuild-image")
COPIES = "envbuild-runs"
CANNOT_START = 125


def fail(message: str) -> None:
    print(f"envbuild-start: {message}", file=sys.stderr)
    sys.exit(CANNOT_START)


def starts_images_code(command: list[str]) -> bool:
    """Tell from its script, or else from its module or its paths. Any other command is the user's own."""
    words = [word for word in re.split(r"""[\s=;&|"']+""", " ".join(command)) if word.strip("./")]
    paths = [word for word in words if not word.startswith(("/", ".."))]
    scripts = [word for word in words if word.endswith((".py", ".sh"))]
    if scripts and "cd" not in words and "-m" not in words:
        paths = [word for word in scripts[:1] if word in paths]
    # Unlike Path.exists, this takes a word that is too long for a file's name.
    return "-m" in words or any(os.path.lexists(SOURCE / word) for word in paths)


def import_from(folder: Path) -> None:
    """Put the folder in the place of /src on Python's path. What it lacks is still found in /src."""
    entries = os.environ.get("PYTHONPATH", "").split(":")
    inside = [entry for entry in entries if f"{entry}/".startswith(f"{SOURCE}/")]
    moved = [str(folder / Path(entry).relative_to(SOURCE)) for entry in inside]
    os.environ["PYTHONPATH"] = ":".join(filter(None, [*moved, *entries]))


def require_unedited(record: dict[str, Any], names: list[str]) -> None:
    fingerprint = runpy.run_path(str(Path(__file__).with_name("record_source.py")))["fingerprint"]
    for name in names:
        if fingerprint(Path(name)) != record["copied"][name]:
            fail(
                f"{name} differs from the file that this image was built from. The build patches the code or "
                "adds to it, so this folder cannot run as it is. Use `envbuild run`, or build the image again."
            )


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


def working_copy(code_digest: str) -> Path:
    """Return the copy for this code and these mounts. It is made once, so that a later run finds the checkpoints."""
    mounts = mounts_in_code()
    identity = os.fsencode("\0".join([code_digest, *sorted(map(str, mounts.values()))]))
    copy = Path.cwd() / COPIES / hashlib.sha256(identity).hexdigest()[:12]
    if copy.exists():
        return copy
    copy.parent.mkdir(exist_ok=True)
    (copy.parent / ".gitignore").write_text("*\n")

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
    """Show the copy what only the working folder has, such as data that git ignores."""

    def way_back(path: Path) -> str:
        return os.path.relpath(path, (copy / path).parent)

    # The tasks of a job all do this at once.
    for link in (copy / folder).iterdir():
        if link.is_symlink() and not link.exists():
            with contextlib.suppress(FileNotFoundError):
                if os.readlink(link) == way_back(folder / link.name):
                    link.unlink()
    for path in folder.iterdir():
        if (copy / path).is_dir() and path.is_dir() and not (copy / path).is_symlink():
            link_own_files(copy, path)
        elif path.name not in (COPIES, MARK.name, ".git", "__pycache__"):
            with contextlib.suppress(FileExistsError):
                (copy / path).symlink_to(way_back(path))


def enter_code(command: list[str]) -> None:
    record = json.loads(RECORD.read_text())
    present = [name for name in record["copied"] if Path(name).is_file()]
    modules = {name for name in record["copied"] if name.endswith(".py")}
    if MARK.exists():
        # A volume keeps the files of the image that first filled it, and they may be another build's.
        is_checkout = False
        if MARK.read_text() == record["digest"] and not any(
            SOURCE in point.parents for point in mount_points()
        ):
            return
    elif any((SOURCE / name).is_file() and (SOURCE / name).samefile(name) for name in present):
        return
    else:
        is_checkout = 2 * len(modules.intersection(present)) > len(modules)
    if is_checkout and not record["is_changed"]:
        import_from(Path.cwd())
    elif not starts_images_code(command):
        return
    elif SOURCE in mount_points():
        # The user's own folder is mounted there, and takes the outputs.
        os.chdir(SOURCE)
    else:
        if is_checkout:
            require_unedited(record, present)
        copy = working_copy(record["digest"])
        link_own_files(copy)
        print(f"The image's code runs in {COPIES}/{copy.name}, which keeps its outputs.", file=sys.stderr)
        os.chdir(copy)
        import_from(copy)


def main(command: list[str]) -> None:
    if not command:
        fail("name a command, as in `envbuild-start python train.py`.")
    try:
        if RECORD.exists():
            enter_code(command)
    except OSError as error:
        fail(f"cannot copy the code into {Path.cwd()}: {error}. Start it in a folder that you can write to.")
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    # A shell sets PWD, and has the usual status for a missing program.
    os.execv("/bin/sh", ["sh", "-c", 'exec "$@"', "envbuild-start", *command])


if __name__ == "__main__":
    main(sys.argv[1:])
