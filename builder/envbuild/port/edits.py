"""Edits to a text, and the matches that ask for them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ast_grep_py import SgNode

from envbuild.port.schema import Rule, Step

Span = tuple[int, int]


@dataclass(frozen=True, order=True)
class Edit:
    start: int
    end: int
    text: str

    def overlaps(self, span: Span) -> bool:
        return self.start < span[1] and span[0] < self.end


@dataclass(frozen=True)
class Match:
    rule: Rule
    step: Step
    span: Span
    # These are made together. There are none if the step gives advice, or only needs a package.
    edits: tuple[Edit, ...] = ()
    # The dotted name that was found, if the step looks for names.
    name: str = ""


def span_of(node: SgNode) -> Span:
    extent = node.range()
    return extent.start.index, extent.end.index


def replacing(node: SgNode, text: str) -> Edit:
    return Edit(*span_of(node), text)


def items_of(node: SgNode) -> list[SgNode]:
    """Return the arguments of an argument list, the elements of a list, or the statements of a block."""
    return [child for child in node.named_children() if child.kind() not in ("comment", "line_continuation")]


def removing_item(node: SgNode, text: str) -> Edit:
    """Remove an argument or an element with its comma, and with its line if nothing else is on that."""
    start, end = span_of(node)
    if comma := re.compile(r"\s*,[ \t]*").match(text, end):
        end = comma.end()
    elif (previous := node.prev()) and previous.kind() == ",":
        return Edit(span_of(previous)[0], end, "")
    if text[end] in "\r\n" and not starts_line(text, start):
        start = len(text[:start].rstrip(" \t"))
    return removing((start, end), text)


def removing(span: Span, text: str) -> Edit:
    """Remove a span, and its line if nothing else is on that."""
    start, end = span
    rest = re.compile(r"[ \t]*\r?\n").match(text, end)
    if rest and starts_line(text, start):
        return Edit(start - len(indentation(text, start)), rest.end(), "")
    return Edit(start, end, "")


def _line_before(text: str, position: int) -> str:
    return text[text.rfind("\n", 0, position) + 1 : position].removeprefix("\ufeff")


def starts_line(text: str, position: int) -> bool:
    return not _line_before(text, position).strip()


def indentation(text: str, position: int) -> str:
    line = _line_before(text, position)
    return line.removesuffix(line.lstrip())


def line_break(text: str, position: int) -> str:
    """Return the line end and the indentation with which to continue the line at a position."""
    end = text.find("\n", position)
    end = text.rfind("\n") if end < 0 else end
    return ("\r\n" if end > 0 and text[end - 1] == "\r" else "\n") + indentation(text, position)


def statement_break(text: str, position: int) -> str:
    """Return what separates a Python statement at a position from another one in the same block."""
    return line_break(text, position) if starts_line(text, position) else "; "


def applied(text: str, edits: Iterable[Edit]) -> str:
    for edit in sorted(edits, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def position_before(position: int, edits: Iterable[Edit]) -> int:
    """Return where a position was before the edits. One in new text maps to the text that it replaced."""
    for edit in sorted(edits):
        if position < edit.start:
            break
        if position < edit.start + len(edit.text):
            return min(position, max(edit.start, edit.end - 1))
        position += edit.end - edit.start - len(edit.text)
    return position
