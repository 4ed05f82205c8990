"""Reads one file into scopes: the names that each binds, and the expressions that it evaluates."""

from __future__ import annotations

import ast
import contextlib
import warnings
from pathlib import Path
from typing import Iterator, NamedTuple, Union

from ..notebook import source_of
from .guards import dotted, is_exit, is_guard

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# The fields of a node that may not be evaluated when the node is.
_CONDITIONAL_FIELDS = ("body", "orelse", "handlers", "cases", "values", "elt", "key", "msg")


class Imported(NamedTuple):
    module: str
    # The name in `from module import name`.
    name: str | None
    # The number of leading dots.
    level: int


class Site(NamedTuple):
    """An import, a call or a chain of attributes that no guard protects."""

    node: ast.AST
    # Whether it runs whenever its scope does.
    is_unconditional: bool
    imported: Imported | None = None


class Scope:
    """A module, a class or a function."""

    def __init__(self, node: ast.AST, path: Path, parent: Scope | None) -> None:
        self.node = node
        self.path = path
        self.parent = parent
        self.name: str = getattr(node, "name", "<module>" if parent is None else "<lambda>")
        self.bindings: dict[str, list[Binding]] = {}
        self.star_imports: list[Imported] = []
        self.sites: list[Site] = []
        # The chains of attributes that it assigns to, as in `np.float = float`.
        self.assigned: list[ast.AST] = []
        # Each inner scope, and whether its definition runs whenever this scope does.
        self.children: dict[Scope, bool] = {}

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    def with_descendants(self) -> Iterator[Scope]:
        yield self
        for child in self.children:
            yield from child.with_descendants()

    def bind(self, name: str, binding: Binding) -> None:
        self.bindings.setdefault(name, []).append(binding)

    def forget_outside(self, name: str) -> None:
        """Note that this function may assign to a name of an outer scope, whose value is then unknown."""
        if self.parent:
            self.parent.bind(name, None)
            self.parent.forget_outside(name)


# What a name stands for. None is a value that the scan cannot know.
Binding = Union[Imported, Scope, ast.expr, None]


def read_module(path: Path) -> Scope:
    """Return an empty module for a file that this Python cannot parse."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source_of(path))
        module = Scope(tree, path, None)
        _Reader(module, _has_lazy_annotations(tree)).read_block(tree.body, is_certain=True, is_guarded=False)
    except (OSError, SyntaxError, ValueError, RecursionError):
        return Scope(ast.parse(""), path, None)
    return module


def _has_lazy_annotations(tree: ast.Module) -> bool:
    futures = (node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__")
    return any(alias.name == "annotations" for node in futures for alias in node.names)


class _Reader:
    def __init__(self, scope: Scope, skips_annotations: bool) -> None:
        self._scope = scope
        self._skips_annotations = skips_annotations
        # A function's parameters are all that is bound before its body is read.
        self._parameters = set(scope.bindings)

    def read_block(self, block: list[ast.stmt], is_certain: bool, is_guarded: bool) -> None:
        for statement in block:
            self._read(statement, is_certain, is_guarded)
            if not isinstance(statement, (*_FUNCTIONS, ast.ClassDef)) and _may_leave(statement):
                is_certain = False
                # As in `if not hasattr(…): return`.
                is_guarded = is_guarded or (
                    isinstance(statement, ast.If) and is_guard(statement, self._parameters)
                )

    def _read(self, node: ast.AST, is_certain: bool, is_guarded: bool) -> None:
        scope = self._scope
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            self._read_import(node, is_certain, is_guarded)
        elif isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            self._read_definition(node, is_certain, is_guarded)
        elif (
            isinstance(node, ast.Assign) and len(node.targets) == 1 and isinstance(node.targets[0], ast.Name)
        ):
            scope.bind(node.targets[0].id, None if is_guarded else node.value)
            self._read(node.value, is_certain, is_guarded)
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            for name in node.names:
                scope.forget_outside(name)
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            scope.bind(node.id, None)
        elif isinstance(node, ast.Attribute) and dotted(node):
            if not isinstance(node.ctx, ast.Load):
                scope.assigned.append(node)
            elif not is_guarded:
                scope.sites.append(Site(node, is_certain))
        else:
            if isinstance(node, ast.Call) and dotted(node.func) == "setattr" and len(node.args) > 1:
                with contextlib.suppress(ValueError):
                    scope.assigned.append(ast.Attribute(node.args[0], ast.literal_eval(node.args[1])))
            if isinstance(node, ast.Call) and not is_guarded:
                scope.sites.append(Site(node, is_certain))
            elif isinstance(node, ast.ExceptHandler) and node.name:
                scope.bind(node.name, None)
            self._read_fields(node, is_certain, is_guarded or is_guard(node, self._parameters))

    def _read_fields(self, node: ast.AST, is_certain: bool, is_guarded: bool) -> None:
        for field, value in ast.iter_fields(node):
            runs_body = field == "body" and _always_runs_body(node)
            is_conditional = field in _CONDITIONAL_FIELDS or isinstance(node, _COMPREHENSIONS)
            is_sure = is_certain and (runs_body or not is_conditional)
            children = value if isinstance(value, list) else [value]
            if children and isinstance(children[0], ast.stmt):
                self.read_block(children, is_sure, is_guarded)
            elif field != "annotation":
                for child in children:
                    if isinstance(child, ast.AST):
                        self._read(child, is_sure, is_guarded)

    def _read_import(self, node: ast.Import | ast.ImportFrom, is_certain: bool, is_guarded: bool) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                imported = Imported(alias.name, None, 0)
                name = alias.asname or alias.name.partition(".")[0]
                bound = imported if alias.asname else Imported(name, None, 0)
            else:
                name = alias.asname or alias.name
                imported = bound = Imported(
                    node.module or "", None if name == "*" else alias.name, node.level
                )
            if name == "*":
                self._scope.star_imports.append(imported)
            else:
                self._scope.bind(name, None if is_guarded else bound)
            if not is_guarded:
                self._scope.sites.append(Site(node, is_certain, imported))

    def _read_definition(self, node: ast.AST, is_certain: bool, is_guarded: bool) -> None:
        inner = Scope(node, self._scope.path, self._scope)
        self._scope.children[inner] = is_certain
        self._scope.bind(inner.name, inner)
        evaluated = [*getattr(node, "decorator_list", ()), *getattr(node, "bases", ())]
        if isinstance(node, _FUNCTIONS):
            parameters = [part for part in ast.iter_child_nodes(node.args) if isinstance(part, ast.arg)]
            for parameter in parameters:
                inner.bind(parameter.arg, None)
            annotations = [
                getattr(node, "returns", None),
                *(parameter.annotation for parameter in parameters),
            ]
            evaluated += [*node.args.defaults, *node.args.kw_defaults]
            evaluated += [] if self._skips_annotations else annotations
        for expression in filter(None, evaluated):
            self._read(expression, is_certain, is_guarded)
        body = [ast.Expr(node.body)] if isinstance(node, ast.Lambda) else getattr(node, "body", [])
        _Reader(inner, self._skips_annotations).read_block(body, is_certain=True, is_guarded=is_guarded)


def _always_runs_body(node: ast.AST) -> bool:
    """Tell whether a statement runs its body in the entry script, and lets a failure in it end the run."""
    if isinstance(node, ast.If):
        test = node.test
        return (
            isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq) and "__main__" in ast.dump(test)
        )
    if isinstance(node, ast.Try):
        # A function that has been removed raises the first, and a library that does not load the second.
        caught = {
            dotted(kind) for handler in node.handlers if handler.type for kind in ast.walk(handler.type)
        }
        return caught.isdisjoint(("RuntimeError", "OSError"))
    return isinstance(node, ast.With)


def _may_leave(statement: ast.AST) -> bool:
    """Tell whether the rest of the block may be skipped without an error."""
    if isinstance(statement, (ast.Return, ast.Continue, ast.Break)) or is_exit(statement):
        return True
    inner = (
        child for child in ast.iter_child_nodes(statement) if not isinstance(child, (ast.expr, *_FUNCTIONS))
    )
    leaving = [child for child in inner if _may_leave(child)]
    if isinstance(statement, (ast.For, ast.While)):
        # A `break` or `continue` leaves only its own loop.
        return any(
            isinstance(node, ast.Return) or is_exit(node) for child in leaving for node in ast.walk(child)
        )
    return bool(leaving)
