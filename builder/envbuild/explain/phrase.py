"""Turns the template of a known error message into a regex that finds it in a log, even across wrapped lines.

Every quantifier has an upper limit, so matching takes linear time.
"""

import re
import string
from dataclasses import dataclass
from functools import cached_property

_NUMBER = r"\d(?:\n?\d){0,7}"
_VERSION = rf"{_NUMBER}(?:\n?[.,]\s?{_NUMBER}){{0,3}}"
_FIELDS = {
    "...": r"[\s\S]{0,160}?",
    "library": r"l\n?i\n?b[\w+.\n-]{1,60}?\.\n?s\n?o(?:\n?\.\n?\d{1,3}){0,4}",
    "module": r"[A-Za-z_][\w.\n]{0,99}",
    "name": r"\w[\w./+\n-]{0,79}",
    "requirement": r"[A-Za-z][\w.+=<>!~,*\[\]-]{0,99}",
    "gpu": r"[A-Za-z][\w ()\n-]{1,50}?",
    "sms": r"(?:\s{0,2}[a-z\n]{2,8}_\n?\d\n?\d\n?\d?[af]?){1,30}",
    "number": _NUMBER,
    "sm": _NUMBER,
    "version": _VERSION,
    "other": _VERSION,
    "capability": r"\d\n?\d?\n?\.\n?\d",
}
# Web pages and word processors change quotes, and people leave them out.
_QUOTES = "'\"`\u2018\u2019\u201c\u201d"
_ENDS_WITH_QUOTED_NAME = re.compile(rf"\w[{_QUOTES}]$")
_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_NOT_LETTERS = bytes(set(range(256)) - set(f"{string.ascii_letters}\n".encode()))
# The most lines that a phrase may be wrapped over, in a log that repeats itself.
_SPAN = 6


def letters(text: str) -> bytes:
    """Return only the letters, so that neither a line break nor a timestamp can hide a phrase."""
    return text.encode("ascii", errors="ignore").translate(_LOWER, _NOT_LETTERS).replace(b"\n", b"")


def distinct_letters(text: str) -> bytes:
    """Return a log's letters, for a quick search. If it is repetitive, keep each run of `_SPAN` lines once.

    Apart from numbers, most lines of a training log are alike.
    """
    lines = text.replace("\r", "\n").encode("ascii", errors="ignore").translate(_LOWER, _NOT_LETTERS).split()
    runs = set(zip(*(lines[start:] for start in range(_SPAN)), strict=False))
    if not runs or len(runs) * _SPAN > len(lines):
        return b"".join(lines)
    return b" ".join(sorted(map(b"".join, runs)))


@dataclass(frozen=True)
class Phrase:
    template: str

    @cached_property
    def _parts(self) -> list[str]:
        """Return the template's literal texts and field names, alternating."""
        return re.split(r"\{([a-z.]+)\}", self.template)

    @cached_property
    def anchor(self) -> bytes:
        """Return letters that every match contains. Looking for them is much quicker than matching."""
        return max(map(letters, self._parts[::2]), key=len)

    @property
    def fields(self) -> set[str]:
        return set(self._parts[1::2]) - {"..."}

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        pieces: list[str] = []
        for index, part in enumerate(self._parts):
            if index % 2 == 0:
                pieces += map(_character, part)
            else:
                pieces.append(_field(part, "".join(self._parts[:index]), "".join(self._parts[index + 1 :])))
        if _ENDS_WITH_QUOTED_NAME.search(self.template):
            # The quote may be left out, but a longer name is another name.
            pieces[-1] = rf"(?:[{_QUOTES}]\n?|(?!\w))"
        return re.compile("".join(pieces), re.IGNORECASE)


def _field(name: str, before: str, after: str) -> str:
    shape = _FIELDS[name]
    if name == "...":
        return shape
    # Where nothing marks a field's end, a line break ends the field instead of counting as a wrap.
    unwrapped = shape.replace(r"\n?\d", r"\d").replace(r"\n-]", "-]").replace(r"\n]", "]")
    if name != "library" and before.endswith(tuple(_QUOTES)) and after.startswith(tuple(_QUOTES)):
        shape = rf"(?:(?<=[{_QUOTES}])|(?<=[{_QUOTES}]\n)){shape}(?=\n?[{_QUOTES}])|{unwrapped}"
    elif not after:
        shape = unwrapped
    starts_word = "" if before.strip(_QUOTES) else r"(?<![\w.])"
    return rf"{starts_word}(?P<{name}>{shape})\n?"


def _character(character: str) -> str:
    if character in _QUOTES:
        return rf"(?:[{_QUOTES}]\n?)?"
    return r"\s{0,3}" if character == " " else rf"{re.escape(character)}\n?"


def captured(match: re.Match[str]) -> dict[str, str]:
    """Return the fields without line breaks. Only in a GPU's name does a line break stand for a space."""
    return {name: text.replace("\n", " " * (name == "gpu")) for name, text in match.groupdict().items()}
