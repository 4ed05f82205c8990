"""Finds the files of a compiled extension, and loads them."""

from __future__ import annotations

import csv
import ctypes
import importlib
import importlib.util
import mmap
import os
import re
import sys
from pathlib import Path

from .outcome import CheckError, Details


def libraries_of(name: str) -> dict[Path, str]:
    """Return the distribution's shared libraries, each with its path relative to site-packages."""
    wanted = re.sub(r"[-_.]+", "_", name).lower()
    for record in (path for entry in sys.path if entry for path in Path(entry).glob("*.dist-info/RECORD")):
        if re.sub(r"[_.]+", "_", record.parent.name.partition("-")[0]).lower() == wanted:
            paths = (row[0] for row in csv.reader(record.read_text("utf-8").splitlines()) if row)
            return {(record.parents[1] / path).resolve(): path for path in paths if path.endswith(".so")}
    raise CheckError("package-missing", f"{name} is not installed")


def load_errors(libraries: list[str]) -> dict[str, str]:
    """Return each library's load error. All symbols are resolved, which an import may delay until a call."""
    errors = {path: _load_error(path) for path in libraries}
    return {path: error for path, error in errors.items() if error}


def _load_error(path: str) -> str:
    """Load in a child process: a package's CPU and CUDA libraries may register the same names, and abort."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            ctypes.CDLL(path, os.RTLD_NOW)
        except OSError as error:
            os.write(writing, str(error).encode())
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, encoding="utf-8") as pipe:
        message = pipe.read()
    os.waitpid(child, 0)
    return message


def imported(name: str) -> Details:
    """Import the packages that hold a distribution's libraries, and the libraries that are modules."""
    libraries = libraries_of(name)
    modules = []
    for path, inner in libraries.items():
        module = inner.partition(".")[0].replace("/", ".")
        if not all(part.isidentifier() for part in module.split(".")) or ".libs/" in inner:
            continue
        package = module.partition(".")[0]
        importlib.import_module(package)
        is_module = _has_symbol(path, f"PyInit_{module.rpartition('.')[2]}")
        # A library has no spec if its package loads it by path, or if a folder of the source shadows it.
        if is_module and _has_spec(module):
            importlib.import_module(module)
        modules.append(package)
    if not modules and importlib.util.find_spec(name.replace("-", "_")):
        modules.append(importlib.import_module(name.replace("-", "_")).__name__)
    listed = ", ".join(dict.fromkeys(modules)) or "nothing to import"
    return {"summary": f"{listed}; compiled libraries: {len(libraries)}"}


def _has_symbol(library: Path, symbol: str) -> bool:
    """Search the file without loading it, because the package decides which of its libraries to load."""
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(f"{symbol}\0".encode()) >= 0


def _has_spec(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except ModuleNotFoundError:
        return False
