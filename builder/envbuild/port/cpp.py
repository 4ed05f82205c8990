"""Finds the places in a C++ or CUDA file that the rules apply to.

The steps are regular expressions, because much of this code is in macros and kernel launches, which the parser
does not take apart. The parser only says where the comments, strings and version checks are.
"""

import re
from collections.abc import Iterator

from ast_grep_py import SgRoot

from envbuild.port.codebase import Codebase
from envbuild.port.edits import Edit, Match, Span, line_break, removing, span_of
from envbuild.port.schema import Rule

_TESTS_RELEASE = re.compile(r"TORCH_VERSION|VERSION_GE|__has_include|\b(AT|TORCH)_CHECK\b")
_STRING_OR_COMMENT = re.compile(r'"(\\.|[^"\\])*"|//.*')


def matches_in_cpp(file: str, text: str, rules: list[Rule], codebase: Codebase) -> Iterator[Match]:
    steps = [(rule, step) for rule in rules for step in rule.steps if re.search(step.text, text)]
    skipped = list(_skipped_spans(text)) if steps else []
    for rule, step in steps:
        if step.project_lacks and codebase.has(step.project_lacks):
            continue
        for found in re.finditer(step.text, text):
            if any(start <= found.start() < end for start, end in skipped):
                continue
            edits = []
            if step.new is not None:
                new = found.expand(step.new.replace("\n", line_break(text, found.start())))
                edits = [Edit(*found.span(), new) if new else removing(found.span(), text)]
            if step.include and step.include not in text:
                edits.append(_including(step.include, text, found.start(), skipped))
            yield Match(rule, step, found.span(), tuple(edits), found[0] if step.advice else "")


def _skipped_spans(text: str) -> Iterator[Span]:
    root = SgRoot(text, "cpp").root()
    kinds = ("comment", "string_literal", "raw_string_literal")
    yield from map(span_of, root.find_all(any=[{"kind": kind} for kind in kinds]))
    for body in root.find_all(kind="preproc_arg"):
        yield from (found.span() for found in _STRING_OR_COMMENT.finditer(text, *span_of(body)))
    for block in root.find_all(any=[{"kind": "preproc_if"}, {"kind": "preproc_ifdef"}]):
        if _TESTS_RELEASE.search(block.text().partition("\n")[0]):
            yield span_of(block)


def _including(header: str, text: str, use: int, skipped: list[Span]) -> Edit:
    """Add a header in front of the first one that the file includes, or else at its start."""
    starts = (found.start() for found in re.finditer(r"(?m)^#\s*include", text[:use]))
    usable = (position for position in starts if not any(start <= position < end for start, end in skipped))
    position = next(usable, int(text.startswith("\ufeff")))
    return Edit(position, position, f"#include <{header}>{line_break(text, position)}")
