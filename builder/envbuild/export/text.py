"""Writes YAML and JSON for people to edit."""

import json
import re

import yaml

from envbuild.source.own_outputs import EXPORT_MARK

# Parsers disagree on which plain words are numbers or booleans: Go's take 1e-4, 08 and y, and Python's does not.
_ALWAYS_TEXT = re.compile(r"(?!(y|n|yes|no|on|off|true|false|null)$)([a-z/]|--?[a-z]).*", re.IGNORECASE)


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = "|" if "\n" in data else None if _ALWAYS_TEXT.fullmatch(data) else "'"
        # YAML takes these for line breaks too, and keeps them only as escapes.
        if set(data) & set("\x85\u2028\u2029"):
            style = '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=style)


_Dumper.add_representer(str, _Dumper.represent_str)


def yaml_text(*documents: object) -> str:
    text = yaml.dump_all(documents, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**16)
    return f"{EXPORT_MARK}\n{text}"


def json_text(data: object) -> str:
    return json.dumps(data, indent=2) + "\n"
