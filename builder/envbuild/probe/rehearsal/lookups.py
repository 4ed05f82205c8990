"""Reports what the code looked for and did not find: files, hosts and arguments. They explain a later failure."""

from __future__ import annotations

import functools
import os
import sys
from typing import Any, Callable, Iterable, Iterator

from .events import SETTINGS, emit
from .patching import after_import, is_users, wrap

_LOCAL_HOSTS = (None, "", "localhost", "127.0.0.1", "0.0.0.0", "::1", "::")
# A wrapper's own frames lie between it and its caller.
_CALLER = 2


@after_import("glob")
def _watch_patterns(glob: Any) -> None:
    def search(original: Callable[..., Any], pathname: Any, *args: Any, **kwargs: Any) -> Any:
        paths = original(pathname, *args, **kwargs)
        if not paths and isinstance(pathname, str) and is_users(sys._getframe(_CALLER)):
            emit("missed", path=os.path.abspath(pathname), is_pattern=True)
        return paths

    wrap(glob, "glob", search)


def _test_for_path(original: Callable[..., bool], *args: Any, **kwargs: Any) -> bool:
    is_there = original(*args, **kwargs)
    caller = sys._getframe(_CALLER)
    # torchvision's data sets raise an error that does not name the path.
    is_wanted = is_users(caller) or "/datasets/" in caller.f_code.co_filename
    if not is_there and is_wanted and args and isinstance(args[0], (str, os.PathLike)):
        emit("missed", path=os.path.abspath(args[0]), is_pattern=False)
    return is_there


@after_import("posixpath")
def _watch_tests_for_paths(module: Any) -> None:
    for name in ("exists", "isdir", "isfile"):
        wrap(module, name, _test_for_path)


@after_import("pathlib")
def _watch_path_objects(pathlib: Any) -> None:
    def report_if_empty(paths: Iterable[Any], pattern: str) -> Iterator[Any]:
        is_empty = True
        for path in paths:
            is_empty = False
            yield path
        if is_empty:
            emit("missed", path=os.path.abspath(pattern), is_pattern=True)

    def search(prefix: str, original: Callable[..., Any], folder: Any, pattern: Any, **kwargs: Any) -> Any:
        paths = original(folder, pattern, **kwargs)
        return (
            report_if_empty(paths, f"{folder}/{prefix}{pattern}")
            if is_users(sys._getframe(_CALLER))
            else paths
        )

    for name in ("exists", "is_dir", "is_file"):
        wrap(pathlib.Path, name, _test_for_path)
    wrap(pathlib.Path, "glob", functools.partial(search, ""))
    wrap(pathlib.Path, "rglob", functools.partial(search, "**/"))


@after_import("socket")
def _watch_hosts(socket: Any) -> None:
    def resolve(original: Callable[..., Any], host: Any, *args: Any, **kwargs: Any) -> Any:
        if host not in _LOCAL_HOSTS:
            emit("host", name=str(host))
        return original(host, *args, **kwargs)

    if SETTINGS.is_offline:
        wrap(socket, "getaddrinfo", resolve)
        # Without a network the container's own name does not resolve, and torchrun would wait for it.
        socket.gethostname = lambda: "localhost"


@after_import("argparse")
def _watch_arguments(argparse: Any) -> None:
    def parse(original: Callable[..., Any], parser: Any, *args: Any, **kwargs: Any) -> Any:
        namespace, rest = original(parser, *args, **kwargs)
        options = (action for action in parser._actions if action.option_strings)
        unset = [
            action.option_strings[-1] for action in options if getattr(namespace, action.dest, 0) is None
        ]
        emit("unset", options=unset)
        return namespace, rest

    wrap(argparse.ArgumentParser, "parse_known_args", parse)
