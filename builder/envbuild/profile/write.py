"""Writes a new profile for a person to keep, with the reason beside each choice."""

import datetime
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

# An entry is a key, its value, and the reason for that value.
Entry = tuple[str, object, str]
WIDTH = 110


@dataclass(frozen=True)
class Commented:
    """An item of a list, with a reason of its own."""

    value: object
    why: str


def profile_text(entries: Sequence[Entry]) -> str:
    lines = []
    for key, value, why in entries:
        lines += [comment(why)] if why else []
        lines += _lines(key, value) if value is not None else []
    return "\n".join(lines) + "\n"


def _lines(key: str, value: object) -> list[str]:
    elements = value if isinstance(value, list) else []
    items = [item if isinstance(item, Commented) else Commented(item, "") for item in elements]
    line = f"{key}: {_flow([item.value for item in items] if items else value)}"
    # An item with a reason gets its own line, so that the reason stays beside it when others are added.
    if not items or (not any(item.why for item in items) and len(line) <= WIDTH):
        return [line]
    return [
        f"{key}:",
        *(f"  - {_flow(item.value)}{'  ' + comment(item.why) if item.why else ''}" for item in items),
    ]


def comment(text: str) -> str:
    return "# " + " ".join("".join(char if char.isprintable() else " " for char in text).split())


def _flow(value: object) -> str:
    if isinstance(value, bool | int):
        return json.dumps(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(item)}" for key, item in value.items() if item) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, datetime.date) or re.fullmatch(
        r"(?!(?i:null|true|false|yes|no|on|off)$)[A-Za-z][\w .<>=+()-]*\w", str(value)
    ):
        return str(value)
    return _quoted(str(value))


def _quoted(text: str) -> str:
    """Quote text with JSON's escapes. YAML shares them, except for surrogate pairs."""
    return '"' + "".join(char if ord(char) > 0xFFFF else json.dumps(char)[1:-1] for char in text) + '"'
