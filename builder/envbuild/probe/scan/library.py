"""Asks this interpreter whether a library has a name, and what it is."""

from __future__ import annotations

import dis
import functools
import importlib
import inspect
import re
import sys
import traceback
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

# These are filled while the program runs.
_DYNAMIC = ("torch.ops", "torch.classes", "builtins", "__main__")
_SAYS_REMOVED = re.compile(r"(?i)deprecated|removed|no longer")
_STRAIGHT_LINE = re.compile(r"RETURN|YIELD|JUMP|FOR_ITER")


class Lookup(NamedTuple):
    # None if the name is missing, or if it lies inside an object whose attributes may change.
    value: Any = None
    # The shortest part of the name that is missing, with the error that its use raises.
    missing: str = ""
    error: str = ""
    # The traceback of a module that exists and fails to import.
    log: str = ""


def _failure(name: str, error: BaseException) -> Lookup:
    summary = " ".join(f"{type(error).__name__}: {error}".split())[:600]
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if "site-packages" in frame.filename
    ]
    is_inside = not isinstance(error, AttributeError) or any(frame.name == "<module>" for frame in frames)
    return Lookup(None, name, summary, "".join(traceback.format_list(frames)) if is_inside else "")


@functools.lru_cache(maxsize=None)
def import_module(name: str) -> Lookup:
    try:
        return Lookup(importlib.import_module(name))
    except (Exception, SystemExit) as error:
        return _failure(name, error)


@functools.lru_cache(maxsize=None)
def look_up(name: str) -> Lookup:
    owner_name, _, attribute = name.rpartition(".")
    if not owner_name:
        return import_module(name)
    owner = look_up(owner_name)
    if owner.missing:
        return owner
    if not isinstance(owner.value, (ModuleType, type)) or owner_name in _DYNAMIC:
        return Lookup()
    try:
        return Lookup(getattr(owner.value, attribute))
    except Exception as error:
        # After `from .Thing import Thing` in a package, the class hides its module.
        if hasattr(sys.modules.get(owner_name), attribute):
            return Lookup(getattr(sys.modules[owner_name], attribute))
        # A submodule is an attribute only once something has imported it.
        submodule = import_module(name)
        return submodule if submodule.value is not None or submodule.log else _failure(name, error)


def removal_message(function: object) -> str:
    """Return the message of a function that only raises because it has been removed, or else nothing."""
    function = inspect.unwrap(function) if isinstance(function, FunctionType) else None
    if not isinstance(function, FunctionType):
        return ""
    code = function.__code__
    operations = [instruction.opname for instruction in dis.get_instructions(code)]
    # Python 3.7 to 3.9 add a `return None` after the last `raise`.
    before = operations[: operations.index("RAISE_VARARGS")] if "RAISE_VARARGS" in operations else ["RETURN"]
    if any(map(_STRAIGHT_LINE.search, before)):
        return ""
    texts = (text for text in code.co_consts if isinstance(text, str) and text != function.__doc__)
    return next((" ".join(text.split()) for text in texts if _SAYS_REMOVED.search(text)), "")


def may_have_attribute(kind: type, name: str) -> bool:
    """Tell whether an instance may have the attribute: from its class, or because some method mentions it."""
    if hasattr(kind, name) or hasattr(kind, "__getattr__"):
        return True
    members = (member for base in kind.__mro__ for member in vars(base).values())
    functions = (inspect.unwrap(member) for member in members if isinstance(member, FunctionType))
    names = {
        word for function in functions for word in getattr(getattr(function, "__code__", 0), "co_names", ())
    }
    is_dynamic = not names or bool(names & {"setattr", "__dict__", "__setattr__", "vars"})
    return (
        is_dynamic
        or name in names
        or any(name in vars(base).get("__annotations__", ()) for base in kind.__mro__)
    )
