"""Reads and validates YAML, with errors that name the file and line. Scalars stay text, so 3.10 is "3.10"."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from envbuild.core.errors import BadValueError, InputError, did_you_mean
from envbuild.machine.files import read_text

MAX_DEPTH = 20
MAX_VALUES = 100_000
_FAST_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_SYNTAX_FIX = "Check the indentation, put a space after each colon, and quote values that contain : # [ or {."

Key = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)

_EXPECTED = {
    "string_type": "a single value",
    "list_type": "a list, such as [a, b]",
    "dict_type": "a map, such as {key: value}",
    "model_type": "a map, such as {key: value}",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
}


@dataclass
class Document:
    path: Path
    data: dict[str, Any] = field(default_factory=dict)
    lines: dict[Key, int] = field(default_factory=dict)
    # Keys that are explicitly set to `null`, which `extends` takes as "remove".
    cleared: list[Key] = field(default_factory=list)

    def place(self, key: Key) -> str:
        """Return 'file:line' for a key, or for the nearest enclosing key that the file has."""
        # Validation treats a single value as a one-item list, so also try the key without its index 0.
        for candidate in (key, tuple(part for part in key if part != 0)):
            if candidate in self.lines:
                return f"{self.path}:{self.lines[candidate]}"
        return self.place(key[:-1]) if key else f"{self.path}:1"

    def validate(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.data)
        except ValidationError as invalid:
            # Report an unknown key first, because a misspelt key also causes a "missing key" error.
            first = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
            problem, fix = describe(first, model)
            raise InputError(f"{self.place(first['loc'])}: {problem}", fix) from invalid


def read(path: Path) -> Document:
    return parse(read_text(path), path)


def parse(text: str, path: Path) -> Document:
    """Parse text. `path` is only used in error messages."""
    document = Document(path)
    try:
        text = _with_plain_spaces(text)
        try:
            root = _compose(text, path, _FAST_LOADER)
        except yaml.YAMLError:
            # PyYAML's C parser is ten times as fast, but its Python parser explains errors better.
            root = _compose(text, path, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        fix = "Indent with spaces, not tabs." if "\\t" in str(error.problem) else _SYNTAX_FIX
        raise InputError(f"{path}:{line}: not valid YAML: {error.problem}", fix) from error
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not YAML text", "Check that this is the right file.") from error
    if root is not None:
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"{path}:{root.start_mark.line + 1}: expected `key: value` lines", _SYNTAX_FIX)
        document.data = _convert(root, (), document)
    return document


def _with_plain_spaces(text: str) -> str:
    """Replace the no-break spaces that come from copying off a web page, except in quoted and block values."""
    if "\xa0" not in text:
        return text
    characters = list(text.replace("\xa0", " "))
    for token in yaml.scan("".join(characters), _FAST_LOADER):
        if isinstance(token, yaml.ScalarToken) and token.style and token.start_mark and token.end_mark:
            span = slice(token.start_mark.index, token.end_mark.index)
            # A block's indentation is layout, and not part of the value.
            characters[span] = re.sub(r"\n[ \xa0]+", lambda gap: gap[0].replace("\xa0", " "), text[span])
    return "".join(characters)


def _compose(text: str, path: Path, loader: Any) -> Any:
    """Return the root node. The size is checked first, because composing is recursive."""
    depth = 0
    # A value takes up to three events: its key, its start and its end.
    for count, event in enumerate(yaml.parse(text, loader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH + 1 or count > 3 * MAX_VALUES:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise _too_large(f"{path}:{line}", "Check that this is the right file.")
    return yaml.compose(text, loader)


def _too_large(place: str, fix: str) -> InputError:
    return InputError(f"{place}: more than {MAX_DEPTH} levels or {MAX_VALUES:,} values", fix)


def _convert(node: yaml.Node, key: Key, document: Document) -> Any:
    document.lines.setdefault(key, node.start_mark.line + 1)
    if len(key) > MAX_DEPTH or len(document.lines) > MAX_VALUES:
        raise _too_large(document.place(key), "Remove the nested aliases, or split the file.")
    if isinstance(node, yaml.SequenceNode):
        return [_convert(item, (*key, index), document) for index, item in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        return node.value
    mapping = {}
    for name, value in node.value:
        line = name.start_mark.line + 1
        if not isinstance(name, yaml.ScalarNode):
            raise InputError(f"{document.path}:{line}: a key must be a plain name", _SYNTAX_FIX)
        inner = (*key, name.value)
        if inner in document.lines:
            raise InputError(
                f"{document.path}:{line}: duplicate key '{name.value}'",
                f"Merge it with the one on line {document.lines[inner]}.",
            )
        document.lines[inner] = line
        if not value.tag.endswith(":null"):
            mapping[name.value] = _convert(value, inner, document)
        elif value.value:
            document.cleared.append(inner)
    return mapping


def describe(error: ErrorDetails, model: type[BaseModel]) -> tuple[str, str]:
    names = [str(part) for part in error["loc"] if isinstance(part, str) and part != "[key]"]
    dotted = ".".join(names)
    kind = error["type"]
    if "<<" in names:
        return "YAML's merge key `<<` is not supported", "Write the keys out, or share them with `extends`."
    if kind == "extra_forbidden":
        keys = _keys_at(model, names[:-1])
        return f"unknown key '{dotted}'", f"{did_you_mean(names[-1], keys)}The keys here: {', '.join(keys)}."
    if kind == "missing":
        return f"'{dotted}' is missing", f"Add `{names[-1]}:`."
    actual = {"list": "a list", "dict": "a map"}.get(type(error["input"]).__name__, repr(error["input"]))
    if kind == "literal_error":
        choices = str(error.get("ctx", {}).get("expected"))
        hint = did_you_mean(str(error["input"]), choices.split("'")[1::2])
        return f"'{dotted}' cannot be {actual}", f"{hint}Use {choices}."
    if kind in _EXPECTED:
        lone = kind == "list_type" and isinstance(error["input"], str)
        hint = f"Did you mean `{names[-1]}: [{error['input']}]`? " if lone else ""
        return f"'{dotted}' cannot be {actual}", f"{hint}Write {_EXPECTED[kind]}."
    raised = error.get("ctx", {}).get("error")
    if isinstance(raised, BadValueError):
        return f"{dotted}: {raised.problem}", raised.fix
    return f"{dotted}: {raised or error['msg']}", "Correct the value."


def _keys_at(model: type[BaseModel], names: list[str]) -> list[str]:
    fields = {info.alias or name: info for name, info in model.model_fields.items()}
    if not names:
        return list(fields)
    pending = [fields[names[0]].annotation]
    while pending:
        inner = pending.pop()
        if isinstance(inner, type) and not get_args(inner) and issubclass(inner, BaseModel):
            return _keys_at(inner, names[1:])
        pending.extend(get_args(inner))
    return []
