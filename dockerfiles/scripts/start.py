"""Starts a command where it finds the image's code, whatever the working folder is: envbuild-start COMMAND...

The working folder may show the image's code, hold the user's own checkout of it, or hold something else.
The command stays there unless it would miss the code, or the patches and built files. It then runs in a copy
of the image's code, inside the working folder, where its outputs outlast the container.
"""

from __future__ import annotations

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
COPIES = "envbuild-runs"
CANNOT_START = 125


def fail(message: str) -> None:
    print(f"envbuild-start: {message}", file=sys.stderr)
    sys.exit(CANNOT_START)


def named_in_source(command: list[str]) -> list[str]:
    """Return the command's words that are relative paths in the image's code."""
    words = [word for text in command for word in (text, *re.split(r"""[\s=;&|"']+""", text))]
    relative = (word for word in words if word.strip("./") and not word.startswith(("/", "..")))
    # Unlike Path.exists, this takes a word that is too long for a file's name.
    return [word for word in relative if os.path.lexists(SOURCE / word)]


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


def working_copy(digest: str) -> Path:
    """Return the copy of this build's code. It is made once, so that a later run finds the checkpoints."""
    copy = Path.cwd() / COPIES / digest
    # Mounted data is linked, and not copied.
    roots = (SOURCE, WORKSPACE)
    mounts = {
        point.relative_to(root): point for point in mount_points() for root in roots if root in point.parents
    }
    if not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        (copy.parent / ".gitignore").write_text("*\n")

        def mounted(folder: str, names: list[str]) -> list[str]:
            return [name for name in names if Path(folder, name).relative_to(SOURCE) in mounts]

        with tempfile.TemporaryDirectory(dir=copy.parent) as scratch:
            shutil.copytree(SOURCE, Path(scratch, "copy"), symlinks=True, ignore=mounted)
            for folder, _, _ in os.walk(Path(scratch, "copy")):
                # The image's folders are open to all, and these are on the user's disk.
                Path(folder).chmod(0o755)
            try:
                Path(scratch, "copy").rename(copy)
            except OSError:
                # Another task of the same job was first.
                if not copy.exists():
                    raise
    for name, point in sorted(mounts.items()):
        link(copy / name, point)
    return copy


def link(path: Path, target: Path) -> None:
    if not os.path.lexists(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.symlink_to(target)
        except FileExistsError:
            # Another task of the same job was first.
            return


def link_data(copy: Path, folder: Path = Path()) -> None:
    """Show the copy what only the working folder has, such as data that git ignores."""
    for path in folder.iterdir():
        if path.name in (COPIES, ".git", "__pycache__"):
            continue
        if (copy / path).is_dir() and path.is_dir() and not (copy / path).is_symlink():
            link_data(copy, path)
        else:
            link(copy / path, Path(os.path.relpath(path, (copy / path).parent)))


def enter_code(command: list[str]) -> None:
    record = json.loads(RECORD.read_text())
    modules = [name for name in record["copied"] if name.endswith(".py")]
    present = [name for name in modules if Path(name).is_file() and (SOURCE / name).is_file()]
    if any(Path(name).samefile(SOURCE / name) for name in present):
        return
    named = named_in_source(command)
    is_checkout = 2 * len(present) > len(modules)
    lacks_files = not all(map(os.path.lexists, named))
    if is_checkout and not record["is_changed"]:
        import_from(Path.cwd())
    elif is_checkout and (named or "-m" in " ".join(command).split()):
        require_unedited(record, [name for name in record["copied"] if Path(name).is_file()])
        copy = working_copy(record["digest"])
        link_data(copy)
        enter(copy)
    elif lacks_files and SOURCE in mount_points():
        # The user's own folder is mounted there, and takes the outputs.
        os.chdir(SOURCE)
    elif lacks_files:
        enter(working_copy(record["digest"]))


def enter(copy: Path) -> None:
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
