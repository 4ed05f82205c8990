"""Writes a new profile for a person to keep, with the reason beside each choice."""

import datetime
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

# A key, its value, and why.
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
    items = (
        [item if isinstance(item, Commented) else Commented(item, "") for item in value]
        if isinstance(value, list)
        else []
    )
    reasons = {item.why for item in items}
    line = f"{key}: {_flow([item.value for item in items] if items else value)}"
    if not items or (len(reasons) == 1 and len(line) <= WIDTH):
        return [*(comment(why) for why in reasons if why), line]
    return [
        f"{key}:",
        *(f"  - {_flow(item.value)}{'  ' + comment(item.why) if item.why else ''}" for item in items),
    ]


def comment(text: str) -> str:
    return "# " + " ".join("".join(each if each.isprintable() else " " for each in text).split())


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
    """JSON's escapes are YAML's too, except for the surrogate pairs that it makes of rare characters."""
    return '"' + "".join(each if ord(each) > 0xFFFF else json.dumps(each)[1:-1] for each in text) + '"'
