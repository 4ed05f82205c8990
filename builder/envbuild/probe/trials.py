"""The part of the audit that runs in an image: it surveys the environment, and tries the real loader and ptxas."""

from __future__ import annotations

import contextlib
import glob
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterator

from .extensions import libraries_of
from .outcome import CheckError
from .survey import read_library, survey

TIME_LIMIT_S = 120
# Asking cuDNN for its version aborts the process if one of its parts is missing, so the path is printed first.
_LOAD = """
import ctypes, os, sys
name = sys.argv[1]
try:
    library = ctypes.CDLL(name)
except OSError as error:
    sys.exit(str(error))
class Link(ctypes.Structure):
    _fields_ = [("address", ctypes.c_void_p), ("name", ctypes.c_char_p)]
link = ctypes.POINTER(Link)()
ctypes.CDLL("libdl.so.2").dlinfo(ctypes.c_void_p(library._handle), 2, ctypes.byref(link))
print("path", os.path.realpath(os.fsdecode(link.contents.name)), flush=True)
number = ctypes.c_int()
if name.startswith("libcudnn.so"):
    major, rest = divmod(library.cudnnGetVersion(), 10000 if int(name.split(".")[2]) > 8 else 1000)
    print("version %d.%d.%d" % (major, rest // 100, rest % 100))
elif name.startswith("libcudart") and library.cudaRuntimeGetVersion(ctypes.byref(number)) == 0:
    print("version %d.%d" % (number.value // 1000, number.value % 1000 // 10))
"""
_KERNEL = ".version 6.0\n.target sm_30\n.address_size 64\n.visible .entry nothing() { ret; }\n"


def answer(question: dict[str, Any], config: Path) -> dict[str, Any]:
    if not question:
        return _survey(config)
    loads = []
    for wanted in question["libraries"]:
        load = _load(wanted["name"], wanted["before"], wanted["after"])
        loads.append(load)
        if load["path"] and wanted["parts"]:
            # cuDNN looks for its parts along its own search path.
            cudnn = read_library(Path(load["path"]))
            before = cudnn.get("rpath", []) + wanted["before"]
            after = cudnn.get("runpath", []) + wanted["after"]
            loads += [_load(part, before, after) for part in wanted["parts"]]
    return {
        "loads": loads,
        "package_loads": [_load(**wanted) for wanted in question.get("package_libraries", ())],
        "ptxas": _ptxas(_first(question["ptxas"]), question["targets"]),
        "libdevice": _first(question["libdevice"]),
    }


def _survey(config: Path) -> dict[str, Any]:
    sites = [Path(entry) for entry in dict.fromkeys(sys.path) if entry.endswith("-packages")]
    cached = re.findall(r"=> (/.*)/", _run([shutil.which("ldconfig") or "/sbin/ldconfig", "-p"])[1])
    usual = [f"{sys.prefix}/lib", "/usr/local/cuda/lib64", "/usr/local/cuda/compat"]
    folders = dict.fromkeys(_library_path() + cached + usual)
    result = survey(list(filter(os.path.isdir, sites)), list(map(Path, folders)))
    with contextlib.suppress(OSError, ValueError):
        settings = json.loads(config.read_text())
        result["framework"] = settings.get("framework")
        result["extensions"] = list(_extensions(settings.get("extensions", {}), result["framework"]))
    return result


def _extensions(wanted: dict[str, bool], framework: str) -> Iterator[dict[str, Any]]:
    for name, needs_cuda in wanted.items():
        with contextlib.suppress(CheckError):
            files = list(map(str, libraries_of(name)))
            # Use a child process, since loading a library runs its code.
            command = [sys.executable, str(Path(__file__).parent), "--load", framework, json.dumps(files)]
            errors = {}
            with contextlib.suppress(ValueError):
                errors = json.loads(_run(command)[1].rpartition("\n")[2])
            yield {"name": name, "needs_cuda": needs_cuda, "files": files, "load_errors": errors}


def _library_path() -> list[str]:
    return [folder for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder]


def _load(name: str, before: list[str], after: list[str]) -> dict[str, str | None]:
    """Load a library in the loader's order: the caller's RPATH, LD_LIBRARY_PATH, its RUNPATH, then the cache."""
    path = ":".join([*before, *_library_path(), *after])
    status, out, error = _run([sys.executable, "-I", "-S", "-c", _LOAD, name], LD_LIBRARY_PATH=path)
    printed = dict(re.findall(r"(?m)^(path|version) (.*)$", out))
    problem = (error or "the process ended") if status else None
    return {"name": name, "path": printed.get("path"), "version": printed.get("version"), "error": problem}


def _first(patterns: list[str]) -> str | None:
    paths = (path for pattern in patterns for path in sorted(glob.glob(pattern)))  # noqa: PTH207
    return next((path for path in paths if Path(path).exists()), None)


def _ptxas(path: str | None, targets: list[int]) -> dict[str, Any] | None:
    if path is None:
        return None
    status, out, error = _run([path, "--version"])
    version = re.search(r"release (\d+\.\d+)", out)
    if version is None:
        return {"path": path, "error": error or f"exit status {status}"}
    refusals = {}
    with tempfile.TemporaryDirectory() as scratch:
        kernel = Path(scratch, "kernel.ptx")
        kernel.write_text(_KERNEL)
        for sm in targets:
            status, _, error = _run([path, f"-arch=sm_{sm}", str(kernel), "-o", f"{scratch}/kernel.cubin"])
            if status:
                refusals[sm] = " ".join(error.split()) or f"exit status {status}"
    return {"path": path, "version": version[1], "refusals": refusals}


def _run(command: list[str], **env: str) -> tuple[int, str, str]:
    """Return a command's exit status, its output, and the last line of its errors."""
    env = {**os.environ, **env}
    try:
        done = subprocess.run(command, env=env, input=b"", capture_output=True, timeout=TIME_LIMIT_S)
    except (OSError, subprocess.TimeoutExpired) as error:
        return 1, "", str(error) if isinstance(error, OSError) else f"no answer in {TIME_LIMIT_S} s"
    last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return done.returncode, done.stdout.decode(errors="replace"), last
