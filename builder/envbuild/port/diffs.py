"""Writes unified diffs that both `git apply` and `patch -p1` take, and applies diffs to files in memory."""

import difflib
import io
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from envbuild.core.errors import OutsideError


def diff_between(before: Mapping[str, bytes], after: Mapping[str, bytes]) -> bytes:
    names = sorted(name for name in {*before, *after} if before.get(name) != after.get(name))
    return b"".join(line for name in names for line in _file_diff(name, before.get(name), after.get(name)))


def _file_diff(name: str, old: bytes | None, new: bytes | None) -> Iterator[bytes]:
    # A tab tells patch where a name with spaces ends.
    path = os.fsencode(name) + (b"\t" if " " in name else b"")
    lines = difflib.diff_bytes(
        difflib.unified_diff,
        io.BytesIO(old or b"").readlines(),
        io.BytesIO(new or b"").readlines(),
        b"/dev/null" if old is None else b"a/" + path,
        b"/dev/null" if new is None else b"b/" + path,
    )
    for line in lines:
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def with_diff(files: Mapping[str, bytes], diff: bytes, needs_context: bool = True) -> dict[str, bytes] | None:
    """Return the files with a diff applied, or None if it does not apply.

    Without `needs_context`, the lines around a change may have been edited.
    """
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for name, data in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(data)
        # git must see neither a repository around the folder nor the user's settings for line ends.
        variables = {"GIT_DIR": os.devnull, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = [
            "git",
            "apply",
            "-p1",
            "--unidiff-zero",
            "--whitespace=nowarn",
            *([] if needs_context else ["-C0"]),
        ]
        try:
            result = subprocess.run(
                command, input=diff, cwd=root, env=os.environ | variables, capture_output=True, check=False
            )
        except FileNotFoundError as error:
            problem = "porting code that already has a diff needs git, which is not installed"
            raise OutsideError(problem, "Install git.") from error
        if result.returncode:
            return None
        paths = (path for path in root.rglob("*") if path.is_file() and not path.is_symlink())
        return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
