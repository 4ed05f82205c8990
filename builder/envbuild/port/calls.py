"""Reads and edits the arguments of a Python call."""

from dataclasses import dataclass

from ast_grep_py import SgNode

from envbuild.port.edits import Edit, items_of, removing_item, replacing, span_of
from envbuild.port.module import is_field
from envbuild.port.schema import Step


@dataclass(frozen=True)
class Call:
    node: SgNode

    @property
    def _arguments(self) -> list[SgNode]:
        listed = items_of(self.node)[-1]
        return items_of(listed) if listed.kind() == "argument_list" else [listed]

    @property
    def _positional(self) -> list[SgNode]:
        return [
            node for node in self._arguments if node.kind() not in ("keyword_argument", "dictionary_splat")
        ]

    @property
    def keywords(self) -> dict[str, SgNode]:
        return {
            items_of(node)[0].text(): node for node in self._arguments if node.kind() == "keyword_argument"
        }

    @property
    def has_unpacking(self) -> bool:
        return any(node.kind() in ("list_splat", "dictionary_splat") for node in self._arguments)

    def bind(self, signature: str) -> dict[str, SgNode | str] | None:
        """Return each parameter's argument or default, or None if the call may not fit the signature.

        A signature that ends in `...` admits any other keywords.
        """
        parameters = _parameters(signature)
        is_open = signature.endswith("...")
        has_unknown_positions = any(node.kind() == "list_splat" for node in self._arguments)
        if has_unknown_positions or len(self._positional) > len(parameters):
            return None
        if not is_open and (self.has_unpacking or self.keywords.keys() - parameters.keys()):
            return None
        values: dict[str, SgNode | str] = {name: default for name, default in parameters.items() if default}
        values |= dict(zip(parameters, self._positional, strict=False))
        values |= {name: items_of(node)[-1] for name, node in self.keywords.items()}
        return values if is_open or values.keys() == parameters.keys() else None

    def argument_edits(self, step: Step, added: str, text: str) -> list[Edit]:
        """Return the edits that rename, drop and add keywords, and name what can no longer go by position."""
        edits = []
        for old, new in step.keywords.items():
            if (node := self.keywords.get(old)) and new not in self.keywords:
                edits.append(replacing(items_of(node)[0], new) if new else removing_item(node, text))
        keyword_only = _parameters(step.signature.partition("*")[2])
        for name, node in zip(_parameters(step.signature), self._positional, strict=False):
            if name in keyword_only:
                edits.append(Edit(span_of(node)[0], span_of(node)[0], f"{name}="))
        if added:
            end = span_of(self._arguments[-1])[1]
            edits.append(Edit(end, end, f", {added}"))
        return edits

    def first_result(self, field: str) -> tuple[SgNode, str] | None:
        """Return the code that takes only the first of the call's results, and the text to keep in front."""
        parent = self.node.ancestors()[0]
        first, *_, last = [*items_of(parent)[:1], *items_of(parent)]
        if parent.kind() == "subscript" and len(items_of(parent)) == 2 and last.text() == "0":
            return parent, ""
        if parent.kind() == "attribute" and last.text() == field:
            return parent, ""
        if parent.kind() == "assignment" and is_field(self.node, "right") and first.kind() == "pattern_list":
            wanted, *others = items_of(first)
            if [other.text() for other in others] == ["_"]:
                return parent, f"{wanted.text()} = "
        return None


def _parameters(signature: str) -> dict[str, str]:
    """Return the names in a signature, each with its default or ""."""
    parts = (part.strip().partition("=") for part in signature.split(","))
    return {name: default for name, _, default in parts if name.isidentifier()}
