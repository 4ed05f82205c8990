"""YAML and JSON for people to edit."""

import json

import yaml


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # YAML takes these for line breaks too, and keeps them only as escapes.
        style = '"' if set(data) & set("\x85\u2028\u2029") else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=style)


_Dumper.add_representer(str, _Dumper.represent_str)


def yaml_text(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**16)


def json_text(data: object) -> str:
    return json.dumps(data, indent=2) + "\n"
