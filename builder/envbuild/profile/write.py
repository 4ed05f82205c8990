"""Writes a new profile for a person to keep, with the reason beside each choice."""

import datetime
import json
import re
from collections.abc import Sequence

# A key, its value, and why.
Entry = tuple[str, object, str]


def profile_text(entries: Sequence[Entry]) -> str:
    lines = []
    for key, value, why in entries:
        lines += [f"# {' '.join(why.split())}"] if why else []
        lines += [f"{key}: {_flow(value)}"] if value is not None else []
    return "\n".join(lines) + "\n"


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(item)}" for key, item in value.items() if item) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, datetime.date) or re.fullmatch(r"(?!null$)[A-Za-z][\w .=+()-]*\w", str(value)):
        return str(value)
    return json.dumps(str(value))
