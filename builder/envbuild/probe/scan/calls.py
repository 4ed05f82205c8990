"""Compares the arguments of a call with the signature of the library's function."""

from __future__ import annotations

import ast
import contextlib
import inspect
import re
import textwrap
from inspect import Parameter
from types import FunctionType
from typing import Any, Iterator

from .guards import dotted

_MOST_HOPS = 4
# PyTorch's functions take these without saying so, some of them for NumPy's users.
_UNDOCUMENTED = re.compile(
    "a|x|x1|x2|axis|keepdims|input|other|dim|out|size|dtype|layout|device|names|generator|requires_grad|pin_memory"
    "|memory_format"
)


def source_of(value: Any) -> ast.AST | None:
    with contextlib.suppress(OSError, TypeError, SyntaxError):
        return ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]
    return None


def _signature(function: Any) -> inspect.Signature | None:
    with contextlib.suppress(ValueError, TypeError):
        return inspect.signature(function)
    return None


def function_behind(callee: Any) -> FunctionType | None:
    """Return the Python function that receives a call's arguments, if nothing else sees them first."""
    if isinstance(callee, type):
        # Before 3.9, Generic has a `__new__` that takes anything.
        has_new = isinstance(callee.__new__, FunctionType) and callee.__new__.__module__ != "typing"
        if type(callee).__call__ is not type.__call__:
            return None
        if has_new:
            return None if isinstance(callee.__init__, FunctionType) else callee.__new__  # type: ignore[misc,return-value]
        callee = callee.__init__  # type: ignore[misc]
    function = getattr(callee, "__func__", callee)
    return function if isinstance(function, FunctionType) else None


def refuses(callee: Any, keyword: str, hops: int = _MOST_HOPS) -> bool:
    """Tell whether a call with this keyword is sure to raise. Follow `**kwargs` that are only passed on."""
    function = function_behind(callee)
    signature = _signature(function)
    if function is None or signature is None or keyword in signature.parameters:
        return False
    # A decorator may translate an old keyword into a new one.
    if any(keyword in words for words in _words_of_decorators(function)):
        return False
    rest = [
        name for name, parameter in signature.parameters.items() if parameter.kind is Parameter.VAR_KEYWORD
    ]
    if not rest:
        return True
    receiver = _receiver(inspect.unwrap(function), rest[0], callee)
    return hops > 0 and receiver is not None and refuses(receiver, keyword, hops - 1)


def is_undocumented(callee: Any, keyword: str) -> bool:
    """Tell whether a compiled function, which has no signature to ask, documents its arguments without this one."""
    text = callee.__doc__ or "" if inspect.isbuiltin(callee) else ""
    signature = re.match(r"\s*[\w.]+\((.*?)\)", text, re.DOTALL)
    return bool(
        signature
        and "**" not in signature[1]
        and keyword not in text
        and not _UNDOCUMENTED.fullmatch(keyword)
    )


def _words_of_decorators(function: FunctionType) -> Iterator[str]:
    while hasattr(function, "__wrapped__") or hasattr(function, "_tf_decorator"):
        with contextlib.suppress(AttributeError, ValueError):
            cells = [cell.cell_contents for cell in function.__closure__ or ()]
            data = [value for value in cells if isinstance(value, (str, tuple, list, dict, set, frozenset))]
            yield repr([function.__code__.co_consts, data])
        function = getattr(function, "__wrapped__", None)  # type: ignore[assignment]


def _receiver(function: FunctionType, rest: str, callee: Any) -> Any:
    """Return the one function to which `**rest` is handed, if the function does nothing else with it."""
    tree = source_of(function)
    nodes = list(ast.walk(tree)) if tree else []
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == rest]
    # Under a condition, the keyword may never be passed on.
    plain = [
        node for node in getattr(tree, "body", ()) if isinstance(node, (ast.Expr, ast.Assign, ast.Return))
    ]
    calls = [node for statement in plain for node in ast.walk(statement) if isinstance(node, ast.Call)]
    passing = [
        call.func for call in calls if any(not word.arg and word.value in uses for word in call.keywords)
    ]
    if len(uses) != 1 or not passing:
        return None
    if is_super(passing[0]) and isinstance(callee, type) and function.__name__ == "__init__":
        bases = [base for base in callee.__mro__[:-1] if "__init__" in vars(base)]
        # With several bases, the next one depends on the class that was called.
        return (
            bases[1]
            if len(bases) > 1 and bases[1].__mro__ == callee.__mro__[-len(bases[1].__mro__) :]
            else None
        )
    first, *attributes = dotted(passing[0]).split(".")
    receiver = None if first in function.__code__.co_varnames else function.__globals__.get(first)
    for attribute in attributes:
        receiver = getattr(receiver, attribute, None)
    return receiver


def is_super(callee: ast.AST) -> bool:
    owner = callee.value if isinstance(callee, ast.Attribute) else None
    return isinstance(owner, ast.Call) and dotted(owner.func) == "super"


def positional_error(callee: Any, call: ast.Call, has_self: bool) -> str:
    """Return what is wrong with the number of arguments, or nothing."""
    function = function_behind(callee)
    is_starred = any(isinstance(argument, ast.Starred) for argument in call.args)
    # A decorator may still accept the old form, with a warning.
    is_decorated = hasattr(function, "__wrapped__") or hasattr(function, "__signature__")
    signature = _signature(function)
    if signature is None or is_starred or is_decorated or not all(word.arg for word in call.keywords):
        return ""
    is_bound = has_self or isinstance(callee, type) or inspect.ismethod(callee)
    keywords = {str(word.arg): None for word in call.keywords if word.arg in signature.parameters}
    try:
        signature.bind(*[None] * (len(call.args) + is_bound), **keywords)
    except TypeError as error:
        return str(error)
    return ""


def refused_by_override(method: ast.FunctionDef, base: type) -> str:
    """Return an argument with which the library's class calls this method of its own, and the override lacks."""
    inherited = _signature(function_behind(inspect.getattr_static(base, method.name, None)))
    arguments = method.args
    positional = [argument.arg for argument in (*getattr(arguments, "posonlyargs", ()), *arguments.args)]
    accepted = {*positional, *(argument.arg for argument in arguments.kwonlyargs)}
    if inherited is None or method.decorator_list or method.name.startswith("__"):
        return ""
    names = [
        name for name, p in inherited.parameters.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
    ]
    if accepted.issuperset(names):
        return ""
    for call in _calls_of(method.name, base):
        refused = [word.arg for word in call.keywords if word.arg and word.arg not in accepted]
        if refused and not arguments.kwarg:
            return refused[0]
        is_starred = any(isinstance(argument, ast.Starred) for argument in call.args)
        if len(positional) <= len(call.args) < len(names) and not (arguments.vararg or is_starred):
            return names[len(positional)]
    return ""


def _calls_of(method: str, base: type) -> Iterator[ast.Call]:
    """Yield each `self.method(…)` in the methods of a library's class."""
    members = (member for kind in base.__mro__ for member in vars(kind).values())
    for function in (inspect.unwrap(member) for member in members if isinstance(member, FunctionType)):
        tree = (
            source_of(function)
            if method in getattr(getattr(function, "__code__", 0), "co_names", ())
            else None
        )
        for node in ast.walk(tree) if tree else ():
            if isinstance(node, ast.Call) and dotted(node.func) == f"self.{method}":
                yield node
