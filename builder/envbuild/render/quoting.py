"""Quotes values for a Dockerfile. Every value passes through here, so that none is read as an instruction."""

import json
import re
import shlex


def word(value: object) -> str:
    """Check a value for a place with no quoting, such as FROM. Inputs are validated, so a failure is a bug."""
    if not re.fullmatch(r"[\w./:@+=-]+", str(value), re.ASCII):
        raise ValueError(f"{value!r} cannot stand unquoted in a Dockerfile")
    return str(value)


def string(value: str) -> str:
    """Quote a value of ENV or LABEL, so that nothing in it is expanded."""
    return '"' + re.sub(r'(["\\$])', r"\\\1", _on_one_line(value)) + '"'


def shell(value: str) -> str:
    return shlex.quote(_on_one_line(value))


def argv(arguments: list[str]) -> str:
    """Return the exec form of RUN or CMD, which can hold any text."""
    return json.dumps(arguments)


def _on_one_line(value: str) -> str:
    if "\n" in value or "\r" in value:
        raise ValueError(f"{value!r} cannot stand in a Dockerfile instruction")
    return value
