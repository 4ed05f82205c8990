"""Edits YAML in place. Everything else keeps its bytes, including comments and layout."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from envbuild.core.errors import InputError
from envbuild.core.remedies import Value, in_yaml
from envbuild.profile.write import comment

_NEXT_COMMA = re.compile(r"(?:\s|#[^\r\n]*[\r\n])*(?P<comma>, *)")


class YamlText:
    """YAML text that is edited at the positions that the parser reports, because a dump would reformat it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._newline = next((end for end in ("\r\n", "\r") if end in text), "\n")

    @property
    def data(self) -> dict[str, Any]:
        return _plain(self._root()) or {}

    def put(self, path: tuple[str] | tuple[str, str | int], value: object, why: str) -> None:
        parent = self._editable_root(path[0], is_merged=isinstance(value, dict))
        if len(path) == 2:
            parent = _child(parent, path[0])
        node = _child(parent, path[-1])
        if node is None:
            self._add(parent, f"{path[-1]}: {in_yaml(value)}", why)
            return
        start = node.start_mark.index
        end = self._end(node)
        self._write(start, end, in_yaml(value) if start < end else f" {in_yaml(value)}")
        self._add_comment(start, why)

    def append(self, key: str, item: Value, why: str) -> None:
        root = self._editable_root(key)
        node = _child(root, key)
        if isinstance(node, yaml.SequenceNode):
            self._add(node, in_yaml(item), why)
        elif root and root.flow_style:
            self.put((key,), [item], why)
        elif node is None:
            self._add(root, f"{key}:", "")
            self.append(key, item, why)
        else:
            self._write(node.start_mark.index, node.end_mark.index, "")
            dash = re.search(r"(?m)^ *- ", self.text)
            indent = dash[0] if dash else f"{self._margin(root)}  - "
            self._add_line(node.start_mark.index, indent + in_yaml(item), why)

    def remove(self, key: str, index: int) -> None:
        entries = _child(self._editable_root(key), key)
        is_map = isinstance(entries, yaml.MappingNode)
        first, last = entries.value[index] if is_map else [entries.value[index]] * 2
        start = first.start_mark.index
        end = self._end(last)
        if entries.flow_style:
            previous_end = self._end(_children(entries)[index - 1]) if index else None
            self._remove_from_flow(start, end, previous_end)
        else:
            self._remove_lines(start if is_map else self.text.rindex("-", 0, start), end)

    def _remove_from_flow(self, start: int, end: int, previous_end: int | None) -> None:
        """Remove an entry between brackets with one of its commas, which may lead the next line."""
        after = _NEXT_COMMA.match(self._spaced, end)
        before = None if previous_end is None else _NEXT_COMMA.match(self._spaced, previous_end)
        is_after_on_its_line = after and after.end() <= self._line_end(end)
        if after and (is_after_on_its_line or not before):
            self._write(*after.span("comma"), "")
        elif before and before.start("comma") >= self._line_start(start):
            start = before.start("comma")
        elif before and after:
            self._write(*after.span("comma"), "")
        # A comma on an earlier line may stay, since YAML allows one after the last entry.
        self._write(start, end, "")
        if re.fullmatch(r"\s*(#.*)?", self.text[self._line_start(start) : self._line_end(start)]):
            self._remove_lines(start, start)

    def _remove_lines(self, start: int, end: int) -> None:
        end = self._line_end(end)
        self._write(self._line_start(start), end + (2 if self.text.startswith("\r\n", end) else 1), "")

    @property
    def _spaced(self) -> str:
        """Return the text with spaces for what only the loader accepts: tabs, no-break spaces and stray bytes."""
        return re.sub("[\t\xa0\udc80-\udcff]", " ", self.text)

    def _root(self) -> Any:
        root = yaml.compose(self._spaced, yaml.SafeLoader)
        return root if isinstance(root, yaml.MappingNode) else None

    def _editable_root(self, key: str, is_merged: bool = True) -> Any:
        """Expand all aliases, so that a change to one key cannot reach another, and return the root."""
        nodes = {node.start_mark.index: node for node in _nodes(self._root())}
        events: list[Any] = [event for event in yaml.parse(self._spaced) if getattr(event, "anchor", None)]
        aliases: list[Any] = [event for event in events if isinstance(event, yaml.AliasEvent)]
        anchored = {
            event.anchor: event.start_mark.index for event in events if type(event) is not yaml.AliasEvent
        }
        for alias in reversed(aliases):
            value = _plain(nodes[anchored[alias.anchor]])
            self._write(alias.start_mark.index, alias.end_mark.index, in_yaml(value))
        root = self._root()
        node = _child(root, key)
        if node and node.value and _plain(node) is None and self.data.get("extends") and is_merged:
            problem = f"`{key}: {node.value}` drops what the profile inherits, and an edit would undo that"
            raise InputError(problem, f"Edit `{key}` by hand, or copy the profile that this one extends.")
        return root

    def _add(self, parent: Any, entry: str, why: str) -> None:
        """Add an entry to a list or a map, in the style that it already has."""
        if parent is None:
            self._add_line(len(self.text.rstrip()), entry, why)
        elif parent.flow_style:
            last = _children(parent)[-1:]
            offset = self._end(last[0]) if last else parent.end_mark.index - 1
            self._write(offset, offset, f", {entry}" if last else entry)
            self._add_comment(offset, why, is_above=True)
        elif isinstance(parent, yaml.SequenceNode):
            dash = self.text.rindex("-", 0, parent.value[0].start_mark.index)
            self._add_line(self._end(parent), f"{' ' * (dash - self._line_start(dash))}- {entry}", why)
        else:
            self._add_line(self._end(parent), self._margin(parent) + entry, why)

    def _add_line(self, after: int, line: str, why: str) -> None:
        offset = self._line_end(after)
        line = f"{line}  {comment(why)}" if why else line
        self._write(offset, offset, (self._newline if offset else "") + line)
        if not self.text.endswith(("\n", "\r")):
            self.text += self._newline

    def _add_comment(self, offset: int, why: str, is_above: bool = False) -> None:
        """Put a comment beside the change, or above it if the line is shared or already has a comment."""
        start = self._line_start(offset)
        end = self._line_end(offset)
        line = self.text[start:end]
        if why and (is_above or "#" in line):
            indent = line[: len(line) - len(line.lstrip())]
            self._write(start, start, f"{indent}{comment(why)}{self._newline}")
        elif why:
            self._write(end, end, f"  {comment(why)}")

    def _end(self, node: Any) -> int:
        """Return where a node's text ends. The parser's own mark lies beyond the next key's comments."""
        if isinstance(node, yaml.CollectionNode) and not node.flow_style:
            return self._end(_children(node)[-1])
        return max(node.start_mark.index, len(self.text[: node.end_mark.index].rstrip()))

    def _margin(self, mapping: Any) -> str:
        return " " * int(mapping.value[0][0].start_mark.column)

    def _line_start(self, offset: int) -> int:
        line_break = max(self.text.rfind(end, 0, offset) for end in "\r\n")
        return line_break + 1 or int(self.text.startswith("\ufeff"))

    def _line_end(self, offset: int) -> int:
        return offset + len(re.split(r"[\r\n]", self.text[offset:], maxsplit=1)[0])

    def _write(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]


def _children(node: Any) -> list[Any]:
    if isinstance(node, yaml.MappingNode):
        return [value for _, value in node.value]
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _child(parent: Any, key: str | int) -> Any:
    if isinstance(key, int):
        return parent.value[key]
    return next((value for name, value in (parent.value if parent else []) if name.value == key), None)


def _nodes(node: Any) -> Iterator[Any]:
    for child in _children(node):
        yield from _nodes(child)
        yield child


def _plain(node: Any) -> Any:
    """Return a node's value with every scalar as a string, so that 3.10 stays "3.10"."""
    if isinstance(node, yaml.MappingNode):
        return {name.value: _plain(value) for name, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item) for item in node.value]
    return None if node is None or node.tag.endswith(":null") else node.value
