"""Collects the files from which an extension is compiled. It is recompiled only if one of them changes."""

import json
import re
from pathlib import PurePosixPath

from envbuild.catalog import distributions
from envbuild.lock.built.description import BuildFiles
from envbuild.lock.built.tree import from_entries
from envbuild.lock.model import Extension, Lock, Wheel
from envbuild.plan.package_needs import build_variables
from envbuild.plan.request import request_for
from envbuild.plan.toolchain import architectures
from envbuild.profile.schema import Profile
from envbuild.render.context import Context
from envbuild.render.layers import WheelLayer
from envbuild.render.wheel_lists import add_wheel_list
from envbuild.source.entries import Entry, File, Folder

# The location of these files in the container that compiles the extension.
FOLDER = "/opt/envbuild/build"

_NEVER_COMPILED = (".py", ".ipynb", ".yaml", ".yml", ".gin", ".sh")


def context_folder(extension: Extension) -> str:
    return f"extensions/{extension.package.name}"


def add_build_files(
    files: Context,
    folder: str,
    lock: Lock,
    profile: Profile,
    name: str,
    project: str,
    env: dict[str, str],
    tools: list[Wheel],
) -> None:
    """Add the build's scripts, tool list and job.json to `folder`.

    The caller puts the code in `folder`/source. `project` is the archive or folder in there to build.
    """
    files.add_scripts(folder, "build_source.py", "build_environment.py", "pretend_gpu.py")
    add_wheel_list(files, WheelLayer("tools", tools), f"{folder}/tools")
    record = distributions.named(name).compiling
    job = {
        "name": name,
        "project": project,
        "env": record.env | build_variables(profile.env) | env,
        "as_of": None if tools or not lock.as_of else str(lock.as_of),
        "cuda": lock.plan.cuda,
        "architectures": architectures(lock.plan.stack(), request_for(profile).host),
        "gigabytes_a_job": record.gigabytes_a_job,
    }
    files.add_text(f"{folder}/job.json", json.dumps(job, indent=1))


def add_own_folder(files: Context, extension: Extension) -> None:
    """Copy a `path` extension's folder, and the patches that touch it, to the extension's build folder.

    `files` must already hold the user's code in src/ and any patches in patches/.
    """
    folder = context_folder(extension)
    path = PurePosixPath(extension.path or ".")
    source = {
        name.removeprefix("src/"): entry
        for name, entry in files.entries.items()
        if name.startswith("src/") and not isinstance(entry, bytes)
    }
    inside = {name: entry for name, entry in source.items() if path in PurePosixPath(name).parents}
    inside = _without_python_code(inside) if extension.path == "." else inside
    listed = files.entries.get("patches/patches.json")
    patches = []
    for patch in json.loads(listed) if isinstance(listed, bytes) else ():
        diff = files.entries.get(f"patches/{patch.get('diff')}")
        touched = touched_by(diff) if isinstance(diff, bytes) else {patch["file"]}
        if "package" not in patch and touched & inside.keys():
            patches.append(patch)
            inside |= {name: source[name] for name in touched & source.keys()}
            files.entries |= {f"{folder}/{patch['diff']}": diff} if diff else {}
    if patches:
        files.add_text(f"{folder}/patches.json", json.dumps(patches, indent=1))
        files.entries[f"{folder}/apply_patches.py"] = files.entries["patches/apply_patches.py"]
    files.entries |= {f"{folder}/source/{name}": entry for name, entry in inside.items()}


def _without_python_code(entries: dict[str, Entry]) -> dict[str, Entry]:
    """Drop the files that the build does not need, when the whole repository is the extension.

    The repository's Python code is imported from /src, so editing it must not recompile the extension.
    """
    if any(name.startswith("src/") and name.endswith(".py") for name in entries):
        return entries
    imported = BuildFiles(from_entries(entries, ".", "")).imports

    def is_needed(path: PurePosixPath) -> bool:
        is_read_by_setup = path.name in ("setup.py", "__init__.py") or "version" in path.name
        is_imported = path.parts[0].removesuffix(".py") in imported
        return path.suffix not in _NEVER_COMPILED or is_read_by_setup or is_imported

    return {
        name: entry
        for name, entry in entries.items()
        if entry != Folder() and (not isinstance(entry, File) or is_needed(PurePosixPath(name)))
    }


def touched_by(diff: bytes) -> set[str]:
    names = re.findall(rb"(?m)^(?:\+\+\+|---) [^/\s]+/([^\t\r\n]+)", diff)
    return {name.decode(errors="surrogateescape") for name in names}
