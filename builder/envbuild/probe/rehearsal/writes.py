"""Lets Python write where a copy of the user's folder still links to the original, and reports what it writes."""

from __future__ import annotations

import builtins
import contextlib
import functools
import io
import itertools
import os
from typing import Any, Callable, Iterator

from . import copies
from .events import emit
from .patching import after_import, wrap
from .training import TRAINING

# The time of a file comes from a coarser clock than `time.time`.
_CLOCK_TICK_SECONDS = 0.02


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
    # A file that is only updated, such as a memory map, has the first bytes that it had before.
    if "b" in mode and set(mode) & set("wx"):
        _note_written(file)
    return opened


def _open_descriptor(original: Callable[..., int], path: Any, flags: int, *args: Any, **kwargs: Any) -> int:
    """For temporary files and locks."""
    if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT) and kwargs.get("dir_fd") is None:
        make_writable(path, keeps_content=not flags & os.O_TRUNC)
    return original(path, flags, *args, **kwargs)


def _make_folder_writable(path: object) -> None:
    if isinstance(path, (str, os.PathLike)):
        make_writable(os.path.dirname(os.fsdecode(path).rstrip("/")), keeps_content=True)


def _in_writable_folder(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """For functions that add, remove or rename the entries of a folder."""
    # The first argument of `symlink` is only the text of the link.
    paths = args[1:2] if original.__name__ == "symlink" else args[:2]
    for path in paths if kwargs.get("dir_fd") is None else ():
        _make_folder_writable(path)
    try:
        result = original(*args, **kwargs)
    except FileNotFoundError:
        if original.__name__ == "mkdir" and args:
            emit("no-folder", path=os.fsdecode(args[0]))
        raise
    if original.__name__ in ("rename", "replace") and len(args) > 1:
        # Moving an earlier checkpoint aside saves nothing.
        with contextlib.suppress(OSError):
            if os.path.getmtime(args[1]) > TRAINING.first_step_time - _CLOCK_TICK_SECONDS:
                _note_written(args[1])
    return result


def _walk(
    original: Callable[..., Any],
    top: Any,
    topdown: bool = True,
    onerror: Any = None,
    followlinks: bool = False,
) -> Iterator[Any]:
    """Enter the links that stand in for large folders. The user's own links may loop, and stay as they are."""
    for folder, subfolders, files in itertools.islice(original(top, True, onerror), 1):
        if topdown:
            yield folder, subfolders, files
        for path in (os.path.join(folder, name) for name in subfolders):
            if followlinks or not os.path.islink(path) or copies.is_stand_in(path):
                yield from _walk(original, path, topdown, onerror, followlinks)
        if not topdown:
            yield folder, subfolders, files


class _Builtin:
    """Stands in for a built-in function. Unlike a Python function, it does not become a method in a class."""

    def __init__(self, module: str, original: Callable[..., Any], around: Callable[..., Any]) -> None:
        functools.update_wrapper(self, original)
        self.__module__ = module
        self._call = functools.partial(around, original)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    def __reduce__(self) -> str:
        return str(self.__name__)  # type: ignore[attr-defined]


@after_import("os")
def _watch_files(_os: Any) -> None:
    builtins.open = io.open = _Builtin("io", io.open, _open)
    changes = dict.fromkeys(
        ("mkdir", "rename", "replace", "remove", "unlink", "symlink"), _in_writable_folder
    )
    for name, around in {**changes, "open": _open_descriptor}.items():
        original = getattr(os, name)
        setattr(os, name, _Builtin("os", original, around))
        if original in os.supports_dir_fd:
            os.supports_dir_fd.add(getattr(os, name))
    wrap(os, "walk", _walk)


@after_import("pathlib")
def _follow_links_in_searches(pathlib: Any) -> None:
    glob = pathlib.Path.glob

    def search(_original: object, folder: Any, pattern: Any, **kwargs: Any) -> Iterator[Any]:
        before, stars, after = str(pattern).partition("**")
        entries = glob(folder, f"{before}**/*") if stars else ()
        links = [path for path in entries if copies.is_stand_in(str(path)) and path.is_dir()]
        # Some releases of Python look into the top of a linked folder, and others do not.
        inside = (path for link in links for path in glob(link, f"**{after}", **kwargs))
        found: Iterator[Any] = glob(folder, pattern, **kwargs)
        yield from dict.fromkeys(itertools.chain(found, inside)) if links else found

    def search_below(original: object, folder: Any, pattern: Any, **kwargs: Any) -> Iterator[Any]:
        return search(original, folder, f"**/{pattern}", **kwargs)

    wrap(pathlib.Path, "glob", search)
    wrap(pathlib.Path, "rglob", search_below)


@after_import("shutil")
def _remove_links_as_trees(shutil: Any) -> None:
    def remove(original: Callable[..., Any], path: Any, *args: Any, **kwargs: Any) -> Any:
        _make_folder_writable(path)
        link = os.fsdecode(path).rstrip("/")
        return os.unlink(link) if copies.is_stand_in(link) else original(path, *args, **kwargs)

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
