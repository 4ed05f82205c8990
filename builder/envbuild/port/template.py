"""Fills in a rule's new code, where `$x` stands for matched code and `${a.b}` for a name to import."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ast_grep_py import SgNode

from envbuild.port.edits import Edit, span_of, statement_break
from envbuild.port.module import Import, Module

Values = Mapping[str, SgNode | str]

_PLACEHOLDER = re.compile(r"\$(?:\{(?P<name>[\w.:]+)\}|(?P<variable>\w+))|\n")
_NEEDS_NO_PARENTHESES = ("identifier", "attribute", "subscript", "call", "parenthesized_expression", "list")


class UnsafeRewriteError(Exception):
    """The new code would not mean the same at this place."""


def text_of(value: SgNode | str) -> str:
    return value if isinstance(value, str) else value.text()


@dataclass
class Template:
    module: Module
    place: SgNode
    # The import that the old code relies on.
    origin: Import | None = None
    # The imports that the filled-in code needs.
    imports: list[Edit] = field(default_factory=list)

    def fill(self, template: str, values: Values) -> str:
        variables = [found["variable"] for found in _PLACEHOLDER.finditer(template) if found["variable"]]
        for variable in variables:
            value = values[variable]
            is_repeated_code = variables.count(variable) > 1 and not isinstance(value, str)
            if is_repeated_code and not re.fullmatch(r"[\w.]+", text_of(value)):
                raise UnsafeRewriteError(f"{variable} would be evaluated twice")
        return _PLACEHOLDER.sub(lambda found: self._replacement(found, values), template)

    def spell(self, target: str) -> str:
        spelling = self.module.spell(target, self.place, self.origin)
        if spelling is None:
            raise UnsafeRewriteError(f"a variable hides {target}")
        self.imports += spelling[1]
        return spelling[0]

    def _replacement(self, found: re.Match[str], values: Values) -> str:
        if found["name"]:
            return self.spell(found["name"])
        if not found["variable"]:
            return statement_break(self.module.text, span_of(self.place)[0])
        value = values[found["variable"]]
        if isinstance(value, str) or value.kind() in _NEEDS_NO_PARENTHESES:
            return text_of(value)
        is_operand = found.string[found.end() :].startswith((".", "["))
        return f"({value.text()})" if is_operand else value.text()
