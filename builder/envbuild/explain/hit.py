"""Defines Hit, one occurrence of a known error message in a log, with the text and the traceback around it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from envbuild.explain.frames import Frame, frames_in
from envbuild.explain.phrase import letters

# Enough for the inner frames of a traceback, and for the package that an installer is busy with.
_BEFORE = 5000
_AFTER = 600
_SHOWN = 80
_WARNING = re.compile(r"[Ww]arning|WARN|\bINFO\b|(?:^|: )[WI](?:\d{4})? \S")
_QUALIFIED_CLASS = re.compile(r"([a-z]\w+)\.[\w.]+:")
_RAISED = re.compile(r"(?:Error|Exception)\b:")


@dataclass(frozen=True)
class Hit:
    # The fields that the signature's pattern captured, such as `module` and `name`.
    values: dict[str, str]
    # The offset of the chunk in the log, and of the message in the chunk.
    place: tuple[int, int]
    before: str
    text: str
    after: str
    # The chunk of the log before its whitespace was collapsed, which still has the code's own spacing.
    untidied: str = field(default="", repr=False, compare=False)

    @classmethod
    def of(cls, match: re.Match[str], values: dict[str, str], chunk_start: int, untidied: str) -> "Hit":
        start, end = match.span()
        before = match.string[max(start - _BEFORE, 0) : start]
        after = match.string[end : end + _AFTER]
        return cls(values, (chunk_start, start), before, match[0], after, untidied)

    @property
    def lead(self) -> str:
        """Return the part of the line before the message."""
        return self.before.rpartition("\n")[2]

    @property
    def rest(self) -> str:
        """Return the part of the line after the message."""
        return "" if self.text.endswith("\n") else self.after.partition("\n")[0]

    @cached_property
    def line(self) -> str:
        """Return the message's line, shortened and safe to print."""
        lead = self.lead if len(self.lead) <= _SHOWN else "… " + self.lead[-_SHOWN:].partition(" ")[2]
        rest = self.rest if len(self.rest) < _SHOWN else f"{self.rest[:_SHOWN]} …"
        return "".join(filter(str.isprintable, " ".join((lead + self.text + rest).split())))

    @cached_property
    def frames(self) -> tuple[Frame, ...]:
        return frames_in(self.before)

    @property
    def packages(self) -> list[str]:
        """Return the installed packages in the traceback, innermost first."""
        return list(dict.fromkeys(frame.package for frame in reversed(self.frames) if frame.package))

    @property
    def raising_package(self) -> str:
        """Return the installed package that raised the error, or nothing for the user's own code."""
        return self.frames[-1].package if self.frames else ""

    @property
    def package_of_class(self) -> str:
        """Return the package that defines the exception, if its class is printed with its module."""
        qualified = _QUALIFIED_CLASS.match(self.text)
        return qualified[1] if qualified else ""

    @property
    def code(self) -> str:
        """Return the line of code that raised the error, if the log shows it."""
        return self.frames[-1].code if self.frames else ""

    @cached_property
    def caller(self) -> Frame | None:
        """Return the innermost frame that does more than forward a call or a look-up."""
        return next((frame for frame in reversed(self.frames) if not frame.only_forwards), None)

    @property
    def calling_package(self) -> str:
        return self.caller.package if self.caller else ""

    @property
    def calling_code(self) -> str:
        return self.caller.code if self.caller else ""

    @cached_property
    def is_warning(self) -> bool:
        """Return whether the program printed the message and kept running."""
        previous = self.before[: -len(self.lead) - 1].rpartition("\n")[2]
        if _WARNING.search(self.lead + self.text):
            return True
        return previous.rstrip().endswith("Warning:") and not _RAISED.search(self.lead + self.text)

    def as_written(self, code: str) -> str:
        """Return a frame's line of code with the spacing that it has in the log."""
        spellings: list[str] = re.findall(r"[ \t]+".join(map(re.escape, code.split(" "))), self.untidied)
        return spellings[-1] if spellings else code

    def is_near(self, words: str) -> bool:
        """Look for words around the message. Only letters are compared, so wrapping makes no difference."""
        return letters(words) in self._surroundings

    def has_in_context(self, phrases: Iterable[str]) -> bool:
        """Look for any of the phrases in the message or in its traceback. Only letters are compared."""
        context = letters(self.before.rpartition("Traceback (most")[2] + self.text + self.after)
        return any(letters(phrase) in context for phrase in phrases)

    @cached_property
    def _surroundings(self) -> bytes:
        return letters(max(self.before[-130:], self.lead[-600:], key=len) + self.text + self.after[:160])
