"""A parsed Python file, which knows what each of its names refers to."""

import builtins
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ast_grep_py import SgNode, SgRoot

from envbuild.port.edits import Edit, Span, items_of, span_of, statement_break

_COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension")
_SCOPES = ("module", "class_definition", "function_definition", "lambda", "generator_expression")
# The field of each kind of node that holds the names which it binds.
_TARGETS = {
    "assignment": "left",
    "augmented_assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
    "function_definition": "name",
    "class_definition": "name",
    "as_pattern": "alias",
}
_LABELLED = ("keyword_argument", "default_parameter", "typed_default_parameter")


@dataclass(frozen=True)
class Import:
    """One entry of an import statement."""

    statement: SgNode
    node: SgNode
    # The module or attribute that it imports. A relative one starts with a dot.
    dotted: str
    alias: str | None

    @property
    def is_from(self) -> bool:
        return self.statement.kind() == "import_from_statement"

    @property
    def variable(self) -> str:
        return self.alias or self.dotted.split(".")[-1 if self.is_from else 0]

    @property
    def value(self) -> str:
        """Return what the variable refers to, which for `import a.b` is `a`."""
        return self.dotted if self.alias or self.is_from else self.variable


@dataclass(frozen=True)
class Use:
    """A chain of attributes that starts at an imported name."""

    # The chain's first name, then each longer part of it.
    nodes: tuple[SgNode, ...]
    dotted: str
    origin: Import

    def node_for(self, prefix: str) -> SgNode | None:
        """Return the part that refers to a prefix of the name, or None if that lies within the import."""
        index = prefix.count(".") - self.origin.value.count(".")
        return self.nodes[index] if index >= 0 else None


def dotted_name(target: str) -> str:
    """Return a rule's name without the colon that marks the end of its module."""
    return re.sub(r":\.?", ".", target).rstrip(".")


def is_within(name: str, prefix: str) -> bool:
    return name == prefix or name.startswith(f"{prefix}.")


def is_field(node: SgNode, field: str) -> bool:
    parent = node.parent()
    child = parent.field(field) if parent else None
    return child is not None and span_of(child) == span_of(node)


class Module:
    def __init__(self, text: str, starred: Callable[[str], list[Import]] = lambda _: []) -> None:
        """Parse a file. `starred` returns the imports that `from NAME import *` brings from the project."""
        self.text = text
        self.root = SgRoot(text, "python").root()
        self._starred = starred

    def nodes(self, *kinds: str) -> list[SgNode]:
        return self.root.find_all(any=[{"kind": kind} for kind in kinds])

    @cached_property
    def imports(self) -> list[Import]:
        imports = []
        for statement in self.nodes("import_statement", "import_from_statement"):
            module = statement.field("module_name")
            for node in statement.field_children("name"):
                name = (node.field("name") or node).text()
                alias = node.field("alias")
                dotted = f"{module.text()}.{name}" if module else name
                imports.append(Import(statement, node, dotted, alias.text() if alias else None))
        return imports

    @cached_property
    def _star_imports(self) -> list[Import]:
        imports = []
        for star in self.nodes("wildcard_import"):
            statement = star.ancestors()[0]
            for entry in self._starred(items_of(statement)[0].text()):
                imports.append(Import(statement, star, entry.value, entry.variable))
        return imports

    @cached_property
    def uses(self) -> list[Use]:
        variables = {re.escape(entry.variable) for entry in (*self.imports, *self._star_imports)}
        names = self.root.find_all(kind="identifier", regex=f"^({'|'.join(variables)})$")
        return [use for name in names if _is_read(name) and (use := self._use_from(name))]

    def _use_from(self, name: SgNode) -> Use | None:
        origin = self.import_of(name.text(), name)
        if origin is None:
            return None
        nodes = [name]
        dotted = origin.value
        while (parent := nodes[-1].parent()) and parent.kind() == "attribute":
            nodes.append(parent)
            dotted += f".{items_of(parent)[-1].text()}"
        return Use(tuple(nodes), dotted, origin)

    def dotted(self, node: SgNode) -> str:
        """Return the full name of an imported or built-in thing, or "" for any other expression."""
        if node.kind() == "attribute":
            owner = self.dotted(items_of(node)[0])
            return owner and f"{owner}.{items_of(node)[-1].text()}"
        if node.kind() != "identifier":
            return ""
        if origin := self.import_of(node.text(), node):
            return origin.value
        is_builtin = hasattr(builtins, node.text()) and not self._bindings_of(node.text(), node)
        return f"builtins.{node.text()}" if is_builtin else ""

    def import_of(self, variable: str, place: SgNode) -> Import | None:
        """Return the import behind a variable, or None if the variable may hold anything else."""
        bindings = self._bindings_of(variable, place)
        values = {binding.value if binding else None for binding in bindings}
        return bindings[0] if len(values) == 1 else None

    def spell(self, target: str, place: SgNode, near: Import | None) -> tuple[str, list[Edit]] | None:
        """Return how to write a name at a place, with any import to add, or None if its variable is taken.

        In `target`, a colon ends a submodule that must be imported by name. A new import goes beside `near`.
        """
        dotted = dotted_name(target)
        top = dotted.partition(".")[0]
        module = target.partition(":")[0] if ":" in target else top
        if top == "builtins" and not self._bindings_of(dotted.split(".")[1], place):
            return dotted.removeprefix("builtins."), []
        usable = [
            entry
            for entry in ([near] if near else []) + self.imports
            if is_within(dotted, entry.value)
            and is_within(entry.dotted, module)
            and self._is_in_effect(entry, place, near)
        ]
        if usable:
            best = max(usable, key=lambda entry: len(entry.value))
            return best.variable + dotted.removeprefix(best.value), []
        same_package = self.import_of(top, place)
        if self._bindings_of(top, place) and not (same_package and same_package.value == top):
            return None
        neighbour = same_package or near
        start = span_of(neighbour.statement if neighbour else self._first_import_before(place))[0]
        return dotted, [Edit(start, start, f"import {module}{statement_break(self.text, start)}")]

    def _is_in_effect(self, entry: Import, place: SgNode, near: Import | None) -> bool:
        """Return whether an import is sure to have run at a place, and its variable holds nothing else."""
        current = self.import_of(entry.variable, place)
        if current is None or current.value != entry.value:
            return False
        start, end = span_of(entry.statement.ancestors()[0])
        position = span_of(place)[0]
        return entry is near or (start <= position < end and span_of(entry.statement)[0] < position)

    def _first_import_before(self, place: SgNode) -> SgNode:
        """Return the first top-level import, or else the top-level statement that holds the place."""
        outermost = [place, *place.ancestors()][-2]
        statements = (entry.statement for entry in self.imports if len(entry.statement.ancestors()) == 1)
        return min([outermost, *statements], key=span_of)

    def _bindings_of(self, variable: str, place: SgNode) -> list[Import | None]:
        for depth, scope in enumerate(_scopes_of(place)):
            # The functions of a class do not see the names in its body.
            is_visible = depth == 0 or scope.kind() != "class_definition"
            if is_visible and (bindings := self._bindings.get((span_of(scope), scope.kind(), variable))):
                return bindings
        return [entry for entry in self._star_imports if entry.variable == variable]

    @cached_property
    def _bindings(self) -> dict[tuple[Span, str, str], list[Import | None]]:
        """Map each scope and variable to its imports, with None for any other way in which it gets a value."""
        bindings: dict[tuple[Span, str, str], list[Import | None]] = defaultdict(list)

        def bind(scope: SgNode, variable: str, origin: Import | None = None) -> None:
            bindings[span_of(scope), scope.kind(), variable].append(origin)

        for entry in self.imports:
            bind(next(_scopes_of(entry.statement)), entry.variable, entry)
        for node in self.nodes(*_TARGETS):
            target = node.field(_TARGETS[str(node.kind())])
            value = node.field("right")
            # An optional import is often set to None when it fails.
            is_none = value is not None and value.kind() == "none"
            is_placeholder = is_none and any(outer.kind() == "except_clause" for outer in node.ancestors())
            for variable in _variables_in(target) if target and not is_placeholder else ():
                bind(next(_scopes_of(node)), variable)
        for node in self.nodes("parameters", "lambda_parameters"):
            for variable in _variables_in(node):
                bind(node.ancestors()[0], variable)
        return bindings


def _scopes_of(node: SgNode) -> Iterator[SgNode]:
    """Yield the scopes around a node, innermost first. Defaults and annotations lie outside their function."""
    for child, parent in pairwise([node, *node.ancestors()]):
        has_header = parent.kind() in ("function_definition", "class_definition", "lambda")
        if parent.kind() in (*_SCOPES, *_COMPREHENSIONS) and (not has_header or is_field(child, "body")):
            yield parent


def _variables_in(target: SgNode) -> Iterator[str]:
    if target.kind() == "identifier":
        yield target.text()
    elif target.kind() in ("default_parameter", "typed_default_parameter", "typed_parameter"):
        yield from _variables_in(items_of(target)[0])
    elif target.kind() not in ("attribute", "subscript"):
        for child in items_of(target):
            yield from _variables_in(child)


def _is_read(name: SgNode) -> bool:
    """Return whether an identifier stands for a variable, and not for an attribute, a keyword or a module."""
    kind = name.ancestors()[0].kind()
    if kind == "attribute":
        return is_field(name, "object")
    return kind not in ("dotted_name", "aliased_import") and not (
        kind in _LABELLED and is_field(name, "name")
    )
