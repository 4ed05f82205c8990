"""Changes a library's functions right after the user's code has imported it."""

from __future__ import annotations

import functools
import os
import re
import sys
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any, Callable, Iterator

from .events import emit

Patch = Callable[[Any], None]
# Takes the original function, and then the arguments of the call.
Around = Callable[..., Any]

_NOT_THE_USERS = (os.path.dirname(os.__file__), os.path.dirname(os.path.dirname(__file__)), "<")
_patches: list[tuple[str, Patch]] = []


def after_import(pattern: str) -> Callable[[Patch], Patch]:
    """Register a function to call with each module whose full name matches the pattern."""

    def register(patch: Patch) -> Patch:
        _patches.append((pattern, patch))
        return patch

    return register


def wrap(owner: Any, name: str, around: Around) -> None:
    """Replace a function or method. One that this release lacks stays absent, so its use still fails."""
    original = getattr(owner, name, None)
    if original is None:
        return

    @functools.wraps(original)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return around(original, *args, **kwargs)

    # pickle finds a function by these two names, and many are defined elsewhere than in their public place.
    if isinstance(owner, ModuleType):
        wrapper.__module__, wrapper.__qualname__ = owner.__name__, name
    elif isinstance(owner, type):
        wrapper.__module__, wrapper.__qualname__ = owner.__module__, f"{owner.__qualname__}.{name}"
    setattr(owner, name, wrapper)


def classes_defining(module: ModuleType, method: str) -> Iterator[type]:
    """Yield the module's own classes that define the method themselves."""
    # `type(value)` leaves lazy proxies asleep, where isinstance would ask them for their class.
    classes = {id(value): value for value in vars(module).values() if issubclass(type(value), type)}
    for value in classes.values():
        if method in vars(value) and value.__module__.endswith(module.__name__.partition(".")[2]):
            yield value


def is_users(frame: FrameType) -> bool:
    """Tell the user's own code from Python's library and from installed packages."""
    path = frame.f_code.co_filename
    return not path.startswith(_NOT_THE_USERS) and "/site-packages/" not in path


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def _apply(module: ModuleType, name: str) -> None:
    for pattern, patch in _patches:
        if re.fullmatch(pattern, name):
            try:
                patch(module)
            except Exception as error:
                # A release that we have not met must still import.
                emit("hook-failed", module=name, error=repr(error))


class _Finder:
    """Leaves finding a module to Python's own finders, and adds the patches to its loader."""

    def __init__(self) -> None:
        self._wanted = re.compile("|".join(f"(?:{pattern})" for pattern, _ in _patches))

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not self._wanted.fullmatch(name):
            return None
        others = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        # A file's loader serves that one module. Other loaders are shared, and hold no library that we patch.
        if spec and spec.has_location and hasattr(spec.loader, "path"):

            def execute_and_patch(execute: Callable[[ModuleType], None], module: ModuleType) -> None:
                execute(module)
                _apply(module, name)

            wrap(spec.loader, "exec_module", execute_and_patch)
        return spec


def install() -> None:
    for name, module in list(sys.modules.items()):
        _apply(module, name)
    sys.meta_path.insert(0, _Finder())
