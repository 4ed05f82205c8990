"""The user's program: the modules that the entry script can reach, and what their names stand for."""

from __future__ import annotations

import ast
import contextlib
import importlib.util
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple, Union

from . import library
from .guards import dotted
from .scopes import Imported, Scope, read_module

_LONGEST_CHAIN = 12
# These call the function that they are given.
_STARTERS = ("run", "Fire", "spawn")


class LibraryName(NamedTuple):
    dotted: str


class LibraryObject(NamedTuple):
    """The result of calling a library's name, or an attribute of that result."""

    maker: str
    attribute: str = ""


# A path is a folder of the user's modules without an `__init__.py`.
Meaning = Union[LibraryName, LibraryObject, Scope, Path, None]


class Program:
    def __init__(self, entry: Path, root: Path) -> None:
        self.root = root
        self._modules: dict[Path, Scope] = {}
        self._entry = self._module_at(entry)
        reached = [self._entry]
        for module in reached:
            imports = (site.imported for scope in module.with_descendants() for site in scope.sites)
            for imported in filter(None, imports):
                reached += [found for found in self.loaded_by(imported, module) if found not in reached]
        words = Counter(word for module in reached for word in re.findall(rb"\w+", module.path.read_bytes()))
        self.scopes = [scope for module in reached for scope in _in_use(module, words)]
        self.certain = self._certain_scopes()

    def meaning(self, node: ast.AST, scope: Scope, depth: int = 0) -> Meaning:
        """Return what a name, or a chain of attributes, stands for in a scope."""
        if isinstance(node, ast.Attribute):
            return self._attribute(self.meaning(node.value, scope, depth), node.attr, depth)
        if isinstance(node, ast.Call):
            maker = self.meaning(node.func, scope, depth)
            return LibraryObject(maker.dotted) if isinstance(maker, LibraryName) else None
        if not isinstance(node, ast.Name):
            return None
        owner = scope
        # The names of a class are not visible inside its methods.
        while owner.parent and (node.id not in owner.bindings or (owner.is_class and owner is not scope)):
            owner = owner.parent
        return self._bound(owner, node.id, depth)

    def loaded_by(self, imported: Imported, scope: Scope) -> list[Scope]:
        """Return the user's modules that an import runs: its packages, and then the module itself."""
        parts = [*filter(None, imported.module.split(".")), *filter(None, [imported.name])]
        found = [self._start(imported, scope)]
        for part in parts if imported.level else parts[1:]:
            found.append(self._submodule(found[-1], part))
        return [module for module in found if isinstance(module, Scope)]

    def is_own(self, imported: Imported, scope: Scope) -> bool:
        return not isinstance(self._start(imported, scope), LibraryName)

    def _start(self, imported: Imported, scope: Scope) -> Meaning:
        """Return the package from which an import starts."""
        if imported.level:
            return self._package_at(scope.path.parents[min(imported.level, len(scope.path.parents)) - 1])
        top = imported.module.partition(".")[0]
        spec = None
        with contextlib.suppress(ValueError, ImportError):
            spec = importlib.util.find_spec(top)
        places = [*(spec.submodule_search_locations or ()), spec.origin] if spec else []
        for place in (Path(place).absolute() for place in places[:1] if spec and place):
            if self.root in place.parents and place.exists():
                return self._package_at(place) if place.is_dir() else self._module_at(place)
        return LibraryName(top)

    def _package_at(self, folder: Path) -> Scope | Path:
        return self._module_at(folder / "__init__.py") if (folder / "__init__.py").is_file() else folder

    def _module_at(self, path: Path) -> Scope:
        if path not in self._modules:
            self._modules[path] = read_module(path)
        return self._modules[path]

    def _submodule(self, package: Meaning, name: str) -> Meaning:
        if isinstance(package, LibraryName):
            return LibraryName(f"{package.dotted}.{name}")
        if isinstance(package, Scope) and package.path.name == "__init__.py":
            package = package.path.parent
        if not isinstance(package, Path):
            return None
        if (package / f"{name}.py").is_file():
            return self._module_at(package / f"{name}.py")
        return self._package_at(package / name) if (package / name).is_dir() else None

    def _attribute(self, owner: Meaning, name: str, depth: int) -> Meaning:
        if isinstance(owner, LibraryObject):
            return None if owner.attribute else LibraryObject(owner.maker, name)
        if isinstance(owner, Scope):
            is_module = owner.parent is None
            found = self._bound(owner, name, depth) if is_module or owner.is_class else None
            return found or (self._submodule(owner, name) if is_module else None)
        return self._submodule(owner, name)

    def _bound(self, scope: Scope, name: str, depth: int) -> Meaning:
        bindings = set(scope.bindings.get(name, ()))
        if depth > _LONGEST_CHAIN or len(bindings) > 1:
            return None
        for binding in bindings:
            if isinstance(binding, Imported):
                meaning = self._imported(binding, scope, depth + 1)
                return None if self._may_be_replaced(meaning, scope, name, depth) else meaning
            return self.meaning(binding, scope, depth + 1) if isinstance(binding, ast.expr) else binding
        modules = (self._imported(star, scope, depth + 1) for star in reversed(scope.star_imports))
        # Stars that import each other would otherwise be followed in every order.
        found = (self._bound(module, name, depth + 3) for module in modules if isinstance(module, Scope))
        return next(filter(None, found), None)

    def _may_be_replaced(self, meaning: Meaning, scope: Scope, name: str, depth: int) -> bool:
        """Tell whether a star import binds the name to something else, as NumPy's does with `random`."""
        if not isinstance(meaning, LibraryName):
            return False
        for module in (self._imported(star, scope, depth + 1) for star in scope.star_imports):
            other = None
            if isinstance(module, Scope):
                other = self._bound(module, name, depth + 6)
            elif isinstance(module, LibraryName) and hasattr(
                library.import_module(module.dotted).value, name
            ):
                other = LibraryName(f"{module.dotted}.{name}")
            if other and other != meaning:
                value = library.look_up(other.dotted).value if isinstance(other, LibraryName) else other
                if value is not library.look_up(meaning.dotted).value:
                    return True
        return False

    def _imported(self, imported: Imported, scope: Scope, depth: int) -> Meaning:
        found = self._start(imported, scope)
        parts = list(filter(None, imported.module.split(".")))
        for part in parts if imported.level else parts[1:]:
            found = self._submodule(found, part)
        return self._attribute(found, imported.name, depth) if imported.name else found

    def _certain_scopes(self) -> set[Scope]:
        """Return the scopes that run in every run that gets far enough."""
        certain = [self._entry]
        for scope in certain:
            found = [child for child, is_certain in scope.children.items() if is_certain and child.is_class]
            for site in scope.sites:
                if site.is_unconditional and not self.is_dead(site.node, scope):
                    found += (
                        self.loaded_by(site.imported, scope)
                        if site.imported
                        else self._called(site.node, scope)
                    )
            certain += [new for new in dict.fromkeys(found) if new not in certain]
        return set(certain)

    def _called(self, node: ast.AST, scope: Scope) -> list[Scope]:
        if not isinstance(node, ast.Call):
            return []
        is_starter = dotted(node.func).rpartition(".")[2] in _STARTERS
        meanings = (
            self.meaning(callee, scope) for callee in [node.func, *(node.args[:1] if is_starter else ())]
        )
        callees = [meaning for meaning in meanings if isinstance(meaning, Scope) and meaning.parent]
        functions = [self._bound(callee, "__init__", 0) if callee.is_class else callee for callee in callees]
        return [
            function for function in functions if isinstance(function, Scope) and not _is_deferred(function)
        ]

    def is_dead(self, node: ast.AST, scope: Scope) -> bool:
        """Tell whether a node lies under the `if __name__ == "__main__"` of a module that is only imported."""
        return scope.parent is None and scope is not self._entry and _in_main_block(node, scope)


def _in_main_block(node: ast.AST, module: Scope) -> bool:
    line = getattr(node, "lineno", 0)
    earlier = [statement for statement in getattr(module.node, "body", ()) if statement.lineno <= line]
    return bool(earlier) and isinstance(earlier[-1], ast.If) and "__main__" in ast.dump(earlier[-1].test)


def _is_deferred(function: Scope) -> bool:
    """Calling a generator or a coroutine runs none of its body."""
    has_yield = any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in ast.walk(function.node))
    return has_yield or isinstance(function.node, ast.AsyncFunctionDef)


def _in_use(module: Scope, words: Counter[bytes]) -> list[Scope]:
    """Leave out the functions and classes that nothing mentions. A decorator may register one, though."""
    used = [
        child
        for child in module.children
        if words[child.name.encode()] != 1 or getattr(child.node, "decorator_list", None)
    ]
    return [module, *(scope for child in used for scope in child.with_descendants())]
