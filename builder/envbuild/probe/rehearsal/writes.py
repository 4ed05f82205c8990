"""Lets Python write where a copy of the user's folder still links to the original, and reports what it writes."""

from __future__ import annotations

import builtins
import contextlib
import functools
import io
import os
from typing import Any, Callable

from . import copies
from .events import emit
from .patching import after_import, wrap
from .training import TRAINING


def make_writable(path: object, keeps_content: bool) -> None:
    if isinstance(path, (str, os.PathLike)):
        real = os.path.realpath(path)
        if isinstance(real, str) and real.startswith(f"{copies.ORIGINALS}/"):
            # Another of the command's processes may be doing the same.
            with contextlib.suppress(OSError):
                copies.materialize(real, keeps_content)


def _note_written(path: object) -> None:
    if TRAINING.steps and isinstance(path, (str, os.PathLike)):
        emit("written", path=os.fsdecode(os.path.abspath(path)))


def _open(original: Callable[..., Any], file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
    if not set(mode) & set("wax+"):
        return original(file, mode, *args, **kwargs)
    make_writable(file, keeps_content="w" not in mode)
    try:
        opened = original(file, mode, *args, **kwargs)
    except FileNotFoundError:
        emit("no-folder", path=os.fsdecode(file))
        raise
    if "b" in mode:
        _note_written(file)
    return opened


def _in_writable_folder(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """For functions that add, remove or rename the entries of a folder."""
    for path in args[:2]:
        if isinstance(path, (str, os.PathLike)) and not kwargs.get("dir_fd"):
            make_writable(os.path.dirname(os.fsdecode(path).rstrip("/")), keeps_content=True)
    result = original(*args, **kwargs)
    if original.__name__ in ("rename", "replace") and len(args) > 1:
        _note_written(args[1])
    return result


class _Builtin:
    """Stands in for a built-in function. Unlike a Python function, it does not become a method in a class."""

    def __init__(self, original: Callable[..., Any], around: Callable[..., Any]) -> None:
        functools.update_wrapper(self, original)
        self._call = functools.partial(around, original)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    def __reduce__(self) -> str:
        return str(self.__name__)  # type: ignore[attr-defined]


@after_import("os")
def _watch_files(_os: Any) -> None:
    builtins.open = io.open = _Builtin(io.open, _open)
    for name in ("mkdir", "rename", "replace", "remove"):
        original = getattr(os, name)
        stand_in = _Builtin(original, _in_writable_folder)
        stand_in.__module__ = "os"
        setattr(os, name, stand_in)

    def walk(
        original: Callable[..., Any], top: Any, topdown: bool = True, onerror: Any = None, **_: Any
    ) -> Any:
        return original(top, topdown, onerror, followlinks=True)

    # Large folders of data are links, which would otherwise look empty.
    wrap(os, "walk", lambda original, *args, **kwargs: walk(original, *args[:3], **kwargs))


@after_import("pathlib")
def _follow_links_in_searches(pathlib: Any) -> None:
    def search(original: Callable[..., Any], folder: Any, pattern: Any, **kwargs: Any) -> Any:
        links = [path for path in original(folder, "*") if path.is_dir() and copies.is_stand_in(str(path))]
        # Some releases of Python look into the top of a linked folder, and others do not.
        found = (path for start in (folder, *links) for path in original(start, pattern, **kwargs))
        yield from dict.fromkeys(found)

    wrap(pathlib.Path, "rglob", search)


@after_import("shutil")
def _remove_links_as_trees(shutil: Any) -> None:
    def remove(original: Callable[..., Any], path: Any, *args: Any, **kwargs: Any) -> Any:
        return os.unlink(path) if copies.is_stand_in(os.fsdecode(path)) else original(path, *args, **kwargs)

    wrap(shutil, "rmtree", remove)


@after_import(r"h5py\._hl\.files")
def _watch_hdf5(module: Any) -> None:
    def construct(original: Callable[..., None], file: Any, name: Any, *args: Any, **kwargs: Any) -> None:
        mode = (args[0] if args else kwargs.get("mode")) or "r"
        if mode != "r":
            make_writable(name, keeps_content=mode != "w")
            _note_written(name)
        original(file, name, *args, **kwargs)

    wrap(module.File, "__init__", construct)
