"""Applies a profile's patches inside the image: apply_patches.py PATCHES_JSON SOURCE_FOLDER."""

from __future__ import annotations

import contextlib
import difflib
import json
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

PATCH = "/opt/envbuild/tools/bin/patch"


class PatchError(Exception):
    pass


def root_of(patch: dict[str, Any], source: Path) -> Path:
    if "package" not in patch:
        return source
    site = Path(sysconfig.get_path("purelib"))
    installed = {normalize(path.name.partition("-")[0]) for path in site.glob("*-info")}
    if normalize(patch["package"]) not in installed:
        raise PatchError(f"the package {patch['package']} is not installed")
    return site


def normalize(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def replace(patch: dict[str, Any], root: Path) -> None:
    path = (root / patch["file"]).resolve()
    if root.resolve() not in path.parents or not path.is_file():
        raise PatchError(f"there is no file {patch['file']} in {root}")
    data = path.read_bytes()
    old = patch["replace"].encode()
    new = patch["with"].encode()
    if b"\r\n" in data and old not in data:
        old = old.replace(b"\n", b"\r\n")
        new = new.replace(b"\n", b"\r\n")
    lines = data.decode(errors="replace").split("\n")
    matches = [data.count(b"\n", 0, match.start()) for match in re.finditer(re.escape(old), data)]
    if len(matches) != patch["count"]:
        stripped = [line.strip() for line in lines]
        close = difflib.get_close_matches(patch["replace"].strip().split("\n")[0], stripped, cutoff=0.4)
        shown = matches or sorted({stripped.index(line) for line in close})
        raise PatchError(
            f"{patch['replace']!r} occurs {len(matches)} times in {patch['file']}, not {patch['count']}"
            + (". The closest lines:" if shown and not matches else "")
            + "".join(f"\n  {patch['file']}:{index + 1}: {stripped[index]}" for index in shown[:10])
        )
    path.write_bytes(data.replace(old, new))
    remove_bytecode(path)


def apply_diff(patch: dict[str, Any], root: Path) -> None:
    command = [PATCH, "-p1", "--batch", "--forward", "--no-backup-if-mismatch", "--reject-file=-"]
    command += [f"--fuzz={patch.get('fuzz', 0)}", f"--input={Path(__file__).with_name(patch['diff'])}"]
    # Without --binary, patch drops the carriage returns of a diff that was saved on Windows. Its file may have them.
    if subprocess.run([*command, "--binary", "--dry-run"], cwd=root, capture_output=True).returncode == 0:
        command.append("--binary")
    result = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    output = result.stdout.decode(errors="replace").replace("\r\n", "\n")
    if result.returncode:
        raise PatchError(f"{patch['name']} does not apply in {root}:\n{output.rstrip()}")
    for name in re.findall(r"^patching file (.+)", output, re.MULTILINE):
        remove_bytecode(root / name)


def remove_bytecode(path: Path) -> None:
    for compiled in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
        with contextlib.suppress(OSError):
            compiled.unlink()


def main(listing: str, source: str) -> None:
    Path(source).mkdir(exist_ok=True)
    for number, patch in enumerate(json.loads(Path(listing).read_text("utf-8")), 1):
        try:
            (apply_diff if "diff" in patch else replace)(patch, root_of(patch, Path(source)))
        except PatchError as error:
            sys.exit(f"Patch {number} failed: {error}")
        print(f"Patch {number} applied: {patch.get('name') or patch['file']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
