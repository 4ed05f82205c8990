"""Reads files of variables in Docker's format: NAME=VALUE on each line, taken literally."""

import codecs
import os
import re
from pathlib import Path

from envbuild.core.errors import InputError
from envbuild.machine.files import read_bytes


def read_env_file(path: Path) -> dict[str, str]:
    """Return a file's variables, and refuse lines that Docker would misread. No error shows a value."""
    data = read_bytes(path, "--env-file").removeprefix(codecs.BOM_UTF8)
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not in UTF-8", "Save it as UTF-8.") from error
    if "\0" in text or re.search(r"\r(?!\n|\Z)", text):
        fix = "Save it as UTF-8, with LF or CRLF line endings."
        raise InputError(f"{path} contains a null byte or a stray carriage return", fix)
    variables = {}
    for number, line in enumerate(text.split("\n"), 1):
        line = line.lstrip().removesuffix("\r")
        if not line or line.startswith("#"):
            continue
        name, has_value, value = line.partition("=")
        if not re.fullmatch(r"[\w.-]+", name, re.ASCII):
            fix = "Write NAME=VALUE, with no `export` and no spaces around the name."
            raise InputError(f"{path}:{number}: this line does not start with a variable's name", fix)
        if re.fullmatch(r"""(["']).*\1\s*""", value):
            fix = "Remove them: spaces need none. For a value that has quotes of its own, use --env."
            raise InputError(f"{path}:{number}: the quotes would become part of {name}'s value", fix)
        if re.search(r"\s(?:#\s|$)", value):
            problem = f"{path}:{number}: the comment or spaces at the end would become part of {name}'s value"
            fix = "Remove the comment or trailing spaces. If they belong to the value, pass it with --env."
            raise InputError(problem, fix)
        if has_value or name in os.environ:
            variables[name] = value if has_value else os.environ[name]
    return variables
