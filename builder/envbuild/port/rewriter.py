"""Applies the rules to the files of a source tree, and keeps each file's encoding and line ends."""

import contextlib
import io
import tokenize
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ast_grep_py import SgRoot

from envbuild.port.codebase import Codebase
from envbuild.port.cpp import matches_in_cpp
from envbuild.port.edits import Edit, Match, Span, applied, position_before
from envbuild.port.python import matches_in_python
from envbuild.port.schema import Rule, Step

SUFFIXES = (".py", ".c", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".h", ".hpp")
# A pass makes the edits that do not overlap, so nested calls and long import statements need several.
_MOST_PASSES = 50


@dataclass(frozen=True)
class Place:
    rule: Rule
    step: Step
    file: str
    # The lines as they were before the rewrite.
    lines: range
    name: str


@dataclass
class Rewrite:
    # The new content of each file that changed.
    files: dict[str, bytes] = field(default_factory=dict)
    rewritten: list[Place] = field(default_factory=list)
    # The places that stay as they are, although a step has advice for them or needs a package.
    remaining: list[Place] = field(default_factory=list)
    # The files that stay as they are because their rewrite would not be valid code.
    failed: list[str] = field(default_factory=list)


def rewrite(
    files: Mapping[str, bytes], rules: list[Rule], protected: Mapping[str, Sequence[str]] | None = None
) -> Rewrite:
    """Rewrite files, which are given by name. `protected` lists, for a file, texts that must stay in it."""
    decoded = {name: _Decoded.of(data) for name, data in files.items() if name.endswith(SUFFIXES)}
    codebase = Codebase({name: content.text for name, content in decoded.items()})
    result = Rewrite()
    for name, content in sorted(decoded.items()):
        file = _FileRewriter(name, content.text, codebase, rules, (protected or {}).get(name, ()))
        if not file.run():
            result.failed.append(name)
            continue
        result.rewritten += file.rewritten
        result.remaining += file.remaining
        if file.text != content.text:
            result.files[name] = content.encode(file.text)
    return result


@dataclass(frozen=True)
class _Decoded:
    text: str
    codec: str
    # The parser needs line feeds, which files from the classic Mac OS lack.
    has_only_returns: bool

    @classmethod
    def of(cls, data: bytes) -> "_Decoded":
        has_only_returns = b"\n" not in data and b"\r" in data
        data = data.replace(b"\r", b"\n") if has_only_returns else data
        with contextlib.suppress(SyntaxError, UnicodeError, LookupError):
            codec = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
            if data.decode(codec).encode(codec) == data:
                return cls(data.decode(codec), codec, has_only_returns)
        # Latin-1 keeps every byte, and the rules write only ASCII.
        return cls(data.decode("latin-1"), "latin-1", has_only_returns)

    def encode(self, text: str) -> bytes:
        return (text.replace("\n", "\r") if self.has_only_returns else text).encode(self.codec)


class _FileRewriter:
    def __init__(
        self, name: str, text: str, codebase: Codebase, rules: list[Rule], protected: Sequence[str]
    ) -> None:
        self._name = name
        self._original = self.text = text
        self._codebase = codebase
        self._is_python = name.endswith(".py")
        self._rules = [rule for rule in rules if (rule.language == "python") == self._is_python]
        self._protected = protected
        self._passes: list[set[Edit]] = []
        self.rewritten: list[Place] = []
        self.remaining: list[Place] = []

    def run(self) -> bool:
        """Rewrite until no rule asks for more, and return whether the result is as valid as the original."""
        for _ in range(_MOST_PASSES):
            matches = self._matches()
            edits: set[Edit] = set()
            # An outer match goes first. Those inside it are found again in the next pass.
            for match in sorted(matches, key=lambda match: (match.span[0], -match.span[1])):
                if match.edits and not any(
                    new.overlaps((old.start, old.end)) for new in match.edits for old in edits
                ):
                    edits.update(match.edits)
                    self.rewritten.append(self._place(match))
            if not edits:
                self.remaining = [self._place(match) for match in matches]
                return not (self._passes and self._is_python and _errors(self.text) > _errors(self._original))
            self.text = applied(self.text, edits)
            self._passes.append(edits)
        return False

    def _matches(self) -> list[Match]:
        search = matches_in_python if self._is_python else matches_in_cpp
        protected = list(self._protected_spans())
        first: dict[tuple[str, Span], Match] = {}
        for match in search(self._name, self.text, self._rules, self._codebase):
            extents = match.edits or (Edit(*match.span, ""),)
            if not any(extent.overlaps(span) for extent in extents for span in protected):
                earlier = first.setdefault((match.rule.name, match.span), match)
                # The entries of an import statement share its span, and any of them may need an edit.
                if match.edits and not earlier.edits and earlier.step is match.step:
                    first[match.rule.name, match.span] = match
        return list(first.values())

    def _protected_spans(self) -> Iterator[Span]:
        for text in self._protected:
            for spelling in {text, text.replace("\n", "\r\n")}:
                start = -1
                while (start := self.text.find(spelling, start + 1)) >= 0:
                    yield start, start + len(spelling)

    def _place(self, match: Match) -> Place:
        lines = range(self._line(match.span[0]), self._line(match.span[1] - 1) + 1)
        return Place(match.rule, match.step, self._name, lines, match.name)

    def _line(self, position: int) -> int:
        for edits in reversed(self._passes):
            position = position_before(position, edits)
        return self._original.count("\n", 0, position) + 1


def _errors(text: str) -> int:
    return len(SgRoot(text, "python").root().find_all(kind="ERROR"))
