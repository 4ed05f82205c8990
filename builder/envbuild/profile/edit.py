"""Changes a profile's text. Keys that are not touched keep every byte, and the changed one its comments."""

import io
import re
from collections.abc import Callable
from typing import Any

from packaging.requirements import Requirement
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from envbuild.profile import values
from envbuild.profile.write import comment
from envbuild.remedies import Value


class ProfileEditor:
    """Takes the text of a profile that loads."""

    def __init__(self, text: str) -> None:
        self.text = text if text.endswith("\n") or not text else f"{text}\n"

    def add(self, key: str, item: Value, why: str) -> None:
        self._change(key, lambda data: _append(data, key, item, why))

    def put(self, key: str, value: Value, why: str) -> None:
        outer, _, inner = key.partition(".")

        def change(data: CommentedMap) -> None:
            if inner and not isinstance(data.get(outer), CommentedMap):
                data[outer] = _written_out(outer, data.get(outer))
            section, name = (data[outer], inner) if inner else (data, outer)
            section[name] = value
            _explain(section, name, why)

        self._change(outer, change, replaces_reason=not inner)

    def require(self, key: str, requirement: str, why: str) -> None:
        def change(data: CommentedMap) -> None:
            at = _index_of(requirement, data.get(key))
            if at is None:
                _append(data, key, requirement, why)
            else:
                data[key][at] = requirement
                _explain(data[key], at, why)

        self._change(key, change)

    def bound(self, requirement: str, why: str) -> None:
        """A constraint could only contradict the profile's own word on a version, so that word is replaced."""
        data, wanted = _yaml().load(self.text) or {}, Requirement(requirement)
        if data.get("framework") and values.framework_name(data["framework"]) == wanted.name:
            return self.put("framework", requirement, why)
        for key in ("overrides", "packages"):
            at = _index_of(requirement, data.get(key))
            if at is not None and (stated := Requirement(values.requirement(data[key][at]))).specifier:
                stated.specifier = wanted.specifier
                return self.require(key, str(stated), why)
        return self.add("constraints", requirement, why)

    def _change(
        self, key: str, change: Callable[[CommentedMap], None], replaces_reason: bool = False
    ) -> None:
        """Only the key's own lines pass through the YAML library, which would reflow the others."""
        lines = self.text.splitlines(keepends=True)
        start, end = _span(self.text, key)
        block = "".join(lines[start:end])
        dash = re.search(r"(?m)^( *)- ", block) or re.search(r"(?m)^( *)- ", self.text)
        yaml = _yaml(dash_indent=len(dash[1]) if dash else 2)
        data = yaml.load(block) or CommentedMap()
        if replaces_reason:
            data.ca.items.pop(key, None)
        change(data)
        written = io.StringIO()
        yaml.dump(data, written)
        newline = "\r\n" if "\r\n" in self.text else "\n"
        changed = re.sub(r"\r?\n", newline, written.getvalue())
        self.text = "".join([*lines[:start], changed, *lines[end:]])


def _yaml(dash_indent: int = 2) -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 2**16
    yaml.indent(mapping=2, sequence=dash_indent + 2, offset=dash_indent)
    return yaml


def _span(text: str, key: str) -> tuple[int, int]:
    """The lines of a top-level key, less the comments on the next one. A new key goes at the end."""
    data, lines = _yaml().load(text) or CommentedMap(), text.splitlines()
    # In JSON's style all keys share their lines, and an alias may refer to any other key.
    if data.fa.flow_style() or re.search(r"[\s\[,][*]\w", text):
        return 0, len(lines)
    starts = {name: data.lc.key(name)[0] for name in data}
    last = next((at for at, line in enumerate(lines) if line.rstrip() == "..."), len(lines))
    if key not in starts:
        return last, last
    end = min((at for at in starts.values() if at > starts[key]), default=last)
    while not lines[end - 1].strip() or lines[end - 1].startswith("#"):
        end -= 1
    return starts[key], end


def _written_out(key: str, shorthand: Any) -> CommentedMap:
    if key != "cuda" or shorthand is None:
        return CommentedMap()
    return CommentedMap({"from" if shorthand == "none" else "version": shorthand})


def _index_of(requirement: str, entries: list[str] | None) -> int | None:
    names = [values.requirement_name(values.requirement(each)) for each in entries or []]
    wanted = values.requirement_name(requirement)
    return names.index(wanted) if wanted in names else None


def _append(data: CommentedMap, key: str, item: Value, why: str) -> None:
    if data.get(key) is None:
        data[key] = CommentedSeq()
    if item not in data[key]:
        data[key].append(item)
        if isinstance(item, dict):
            data[key][-1] = CommentedMap(item)
            data[key][-1].fa.set_flow_style()
        _explain(data[key], len(data[key]) - 1, why)


def _explain(collection: CommentedMap | CommentedSeq, at: str | int, why: str) -> None:
    if why:
        # Only with one entry on each line can an entry have a comment of its own.
        collection.fa.set_block_style()
        collection.yaml_add_eol_comment(comment(why), at, column=0)
