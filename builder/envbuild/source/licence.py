"""Finds the licence of a project's code, as an SPDX expression."""

import re
from contextlib import suppress
from pathlib import Path

from identify.identify import license_id
from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from envbuild.core.errors import InputError
from envbuild.machine.files import parse_toml, read_text

_LICENCE_FILE = re.compile(r"(?i)(licen[cs]e|copying)(\.(txt|md|rst))?")
# Research code often adds a restriction to a standard licence, and the text would still match that licence.
_RESTRICTION = re.compile(r"(?i)non-?commercial\b|commercial\s+use|(research|academic)\s+(purposes|use)")


def licence_of(files: dict[str, Path]) -> str | None:
    """Return the licence that pyproject.toml declares, or else the one that the LICENSE file holds.

    `files` are those at the top of the project, by name.
    """
    with suppress(KeyError, TypeError, ValueError, InputError):
        declared = parse_toml(read_text(files["pyproject.toml"]))["project"]["license"]
        if expression := spdx_expression(declared if isinstance(declared, str) else str(declared["text"])):
            return expression
    for path in (path for name, path in sorted(files.items()) if _LICENCE_FILE.fullmatch(name)):
        with suppress(UnicodeDecodeError, InputError):
            return None if _RESTRICTION.search(read_text(path)) else license_id(str(path))
    return None


def spdx_expression(text: str) -> str | None:
    with suppress(InvalidLicenseExpression):
        return canonicalize_license_expression(text)
    return None
