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
    """Each of the distribution's shared libraries, with its path in site-packages."""
    wanted = re.sub(r"[-_.]+", "_", name).lower()
    for record in (each for entry in sys.path if entry for each in Path(entry).glob("*.dist-info/RECORD")):
        if re.sub(r"[_.]+", "_", record.parent.name.partition("-")[0]).lower() == wanted:
            paths = (row[0] for row in csv.reader(record.read_text("utf-8").splitlines()) if row)
            return {(record.parents[1] / path).resolve(): path for path in paths if path.endswith(".so")}
    raise CheckError("package-missing", f"{name} is not installed")


def load_errors(libraries: list[str]) -> dict[str, str]:
    """With every symbol looked up at once, where an import may leave that until the first call."""
    errors = {path: _load_error(path) for path in libraries}
    return {path: error for path, error in errors.items() if error}


def _load_error(path: str) -> str:
    """In a process of its own: a package's CPU and CUDA libraries may register the same names, and abort together."""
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
        said = pipe.read()
    os.waitpid(child, 0)
    return said


def imported(name: str) -> Details:
    """Imports the packages that hold its libraries, and the libraries that are modules."""
    libraries, modules = libraries_of(name), []
    for path, inner in libraries.items():
        module = inner.partition(".")[0].replace("/", ".")
        if not all(part.isidentifier() for part in module.split(".")) or ".libs/" in inner:
            continue
        package = module.partition(".")[0]
        importlib.import_module(package)
        is_module = _names(path, f"PyInit_{module.rpartition('.')[2]}")
        # A library that its package loads by path, or a folder of the source that hides it, has no such name.
        if is_module and _has_spec(module):
            importlib.import_module(module)
        modules.append(package)
    if not modules and importlib.util.find_spec(name.replace("-", "_")):
        modules.append(importlib.import_module(name.replace("-", "_")).__name__)
    listed = ", ".join(dict.fromkeys(modules)) or "nothing to import"
    return {"summary": f"{listed}; compiled libraries: {len(libraries)}"}


def _names(library: Path, symbol: str) -> bool:
    """Without loading it: which of its libraries to load is the package's choice."""
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(f"{symbol}\0".encode()) >= 0


def _has_spec(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except ModuleNotFoundError:
        return False
