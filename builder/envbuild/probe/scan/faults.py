"""Goes through the program's uses of libraries, and lists those that would fail."""

from __future__ import annotations

import ast
import inspect
import linecache
import traceback
import warnings
from pathlib import Path
from typing import Any, Iterator, NamedTuple

from . import calls, library
from .guards import dotted
from .program import LibraryName, LibraryObject, Program
from .scopes import Imported, Scope, Site


class Fault(NamedTuple):
    # "import", "attribute", "keyword", "arguments", "removed" or "override".
    kind: str
    # The library's name for what is at fault, with a keyword in parentheses.
    name: str
    # The last line of the traceback that a run would print.
    error: str
    # The frames inside installed packages, for an import that fails there.
    log: str = ""
    # False if it rests on documentation, and not on the function itself.
    is_proven: bool = True


def find_faults(entry: Path, root: Path, removed: list[str]) -> list[dict[str, Any]]:
    """Return each fault with its place. `removed` names the functions that are known to exist and only raise."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = Program(entry, root)
        scanner = _Scanner(program, removed)
        found = []
        for scope in program.scopes:
            for site in (site for site in scope.sites if not program.is_dead(site.node, scope)):
                is_certain = site.is_unconditional and scope in program.certain
                found += [
                    _placed(fault, site.node, scope, root, is_certain)
                    for fault in _safely(scanner.at(site, scope))
                ]
            found += [
                _placed(fault, scope.node, scope, root, False)
                for fault in _safely(scanner.in_override(scope))
            ]
    return found


def _safely(faults: Iterator[Fault]) -> Iterator[Fault]:
    """A library's object may raise anything when it is inspected. The scan then knows nothing about that use."""
    try:
        yield from faults
    except Exception:
        traceback.print_exc()


def _placed(fault: Fault, node: ast.AST, scope: Scope, root: Path, is_certain: bool) -> dict[str, Any]:
    line = getattr(node, "lineno", 1)
    return {
        **fault._asdict(),
        "file": str(scope.path.relative_to(root)),
        "line": line,
        "function": scope.name,
        "code": linecache.getline(str(scope.path), line).strip(),
        "is_certain": is_certain and fault.is_proven,
    }


class _Scanner:
    def __init__(self, program: Program, removed: list[str]) -> None:
        self._program = program
        self._removed = removed
        assigned = (program.meaning(node, scope) for scope in program.scopes for node in scope.assigned)
        # The code puts these names in place itself.
        self._supplied = {name.dotted for name in assigned if isinstance(name, LibraryName)}
        self._assigned_attributes = {
            getattr(n, "attr", "") for scope in program.scopes for n in scope.assigned
        }

    def at(self, site: Site, scope: Scope) -> Iterator[Fault]:
        if site.imported:
            if not self._program.is_own(site.imported, scope):
                yield from self._in_import(site.imported)
        elif isinstance(site.node, ast.Call):
            yield from self._in_call(site.node, scope)
        else:
            meaning = self._program.meaning(site.node, scope)
            found = library.look_up(meaning.dotted) if isinstance(meaning, LibraryName) else library.Lookup()
            # A module that is missing altogether is reported where it is imported.
            if "." in found.missing and found.missing not in self._supplied:
                yield Fault("attribute", found.missing, found.error, found.log)

    def _in_import(self, imported: Imported) -> Iterator[Fault]:
        module = library.import_module(imported.module)
        if module.missing:
            top = imported.module.partition(".")[0]
            root = self._program.root
            # A function may put one of the repository's own folders on the path first.
            if library.import_module(top).value or not any(
                [*root.rglob(f"{top}.py"), *root.rglob(f"{top}/*.py")]
            ):
                yield Fault("import", imported.module, module.error, module.log)
        elif imported.name and not hasattr(module.value, imported.name):
            name = f"{imported.module}.{imported.name}"
            submodule = library.import_module(name)
            error = f"ImportError: cannot import name '{imported.name}' from '{imported.module}'"
            if submodule.missing and name not in self._supplied:
                yield Fault("import", name, submodule.error if submodule.log else error, submodule.log)

    def _in_call(self, call: ast.Call, scope: Scope) -> Iterator[Fault]:
        meaning = self._program.meaning(call.func, scope)
        if calls.is_super(call.func) and scope.parent:
            # `super(Base, self)` starts its search after that base.
            start = call.func.value.args[:1]  # type: ignore[attr-defined]
            if start and dotted(start[0]) != scope.parent.name:
                return
            # A base of the user's own may take the arguments first.
            for name, base in self._bases(scope.parent)[: len(getattr(scope.parent.node, "bases", ())) == 1]:
                yield from self._in_method_call(call, name, base, getattr(call.func, "attr", ""))
        elif isinstance(meaning, LibraryObject) and meaning.attribute:
            kind = library.look_up(meaning.maker).value
            # Another constructor may return an object of any class.
            if isinstance(kind, type) and calls.function_behind(kind):
                yield from self._in_method_call(call, meaning.maker, kind, meaning.attribute)
        elif isinstance(meaning, LibraryName) and meaning.dotted not in self._supplied:
            callee = library.look_up(meaning.dotted).value
            message = library.removal_message(callee)
            if message or (callee is not None and meaning.dotted in self._removed):
                yield Fault("removed", meaning.dotted, f"RuntimeError: {message or 'It has been removed.'}")
            else:
                yield from _in_arguments(call, meaning.dotted, callee, has_self=False)

    def _in_method_call(self, call: ast.Call, class_name: str, kind: type, method: str) -> Iterator[Fault]:
        member = inspect.getattr_static(kind, method, None)
        if method in self._assigned_attributes:
            return
        if method == "__init__":
            yield from _in_arguments(call, class_name, kind, has_self=True)
        elif inspect.isfunction(member):
            yield from _in_arguments(call, f"{class_name}.{method}", member, has_self=True)
        elif not library.may_have_attribute(kind, method):
            error = f"AttributeError: '{kind.__name__}' object has no attribute '{method}'"
            yield Fault("attribute", f"{class_name}.{method}", error)

    def in_override(self, scope: Scope) -> Iterator[Fault]:
        if isinstance(scope.node, ast.FunctionDef) and scope.parent:
            for name, base in self._bases(scope.parent):
                argument = calls.refused_by_override(scope.node, base)
                if argument:
                    method = f"{scope.parent.name}.{scope.name}"
                    error = f"TypeError: {method}() got an unexpected keyword argument '{argument}'"
                    yield Fault("override", f"{name}.{scope.name}({argument})", error)

    def _bases(self, scope: Scope) -> list[tuple[str, type]]:
        """Return the library's classes from which one of the user's classes inherits directly."""
        meanings = (
            self._program.meaning(base, scope.parent or scope) for base in getattr(scope.node, "bases", ())
        )
        names = [meaning.dotted for meaning in meanings if isinstance(meaning, LibraryName)]
        found = ((name, library.look_up(name).value) for name in names)
        return [(name, base) for name, base in found if isinstance(base, type)]


def _in_arguments(call: ast.Call, name: str, callee: Any, has_self: bool) -> Iterator[Fault]:
    function = calls.function_behind(callee)
    if function is None:
        for keyword in (
            word.arg for word in call.keywords if word.arg and calls.is_undocumented(callee, word.arg)
        ):
            error = f"TypeError: {callee.__name__}() got an unexpected keyword argument '{keyword}'"
            yield Fault("keyword", f"{name}({keyword})", error, is_proven=False)
        return
    refused = [word.arg for word in call.keywords if word.arg and calls.refuses(callee, word.arg)]
    for keyword in refused:
        error = f"TypeError: {function.__qualname__}() got an unexpected keyword argument '{keyword}'"
        yield Fault("keyword", f"{name}({keyword})", error)
    problem = "" if refused else calls.positional_error(callee, call, has_self)
    if problem:
        yield Fault("arguments", name, f"TypeError: {function.__qualname__}(): {problem}")
