"""`make reference`: writes the parts of the docs that come from the code. A test fails when they are behind."""

import json
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel

from command_reference import command_reference, table
from envbuild.explain.glossary import meanings
from envbuild.machine.files import write_text
from envbuild.machine.settings import USUAL_VARIABLES, Settings
from envbuild.profile.json_schema import json_schema
from envbuild.profile.schema import Profile

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"


def generated() -> dict[Path, str]:
    """Return the current text of each file that has generated parts."""
    pages = (ROOT / "README.md", *DOCS.glob("*.md"))
    texts = {page: _with_output(_with_tables(page.read_text("utf-8"))) for page in pages}
    return texts | {DOCS / "profile.schema.json": json.dumps(json_schema(), indent=1) + "\n"}


def _with_tables(page: str) -> str:
    """Fill in each part that lies between `<!-- make reference: NAME -->` and `<!-- end -->`."""
    writers: dict[str, Callable[[], str]] = {
        "keys": lambda: table(("Key", "Meaning"), _keys(Profile)),
        "commands": command_reference,
        "settings": _settings,
        "causes": _causes,
    }
    pattern = r"(?s)(<!-- make reference: (\w+) -->\n).*?(?=<!-- end -->)"
    return re.sub(pattern, lambda part: part[1] + writers[part[2]](), page)


def _keys(model: type[BaseModel], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, field in model.model_fields.items():
        key = prefix + (field.alias or name)
        yield f"`{key}`", field.description or ""
        inner: Any = next(iter(get_args(field.annotation)), field.annotation)
        if isinstance(inner, type) and issubclass(inner, BaseModel):
            yield from _keys(inner, f"{key}{'' if inner is field.annotation else '[]'}.")


def _settings() -> str:
    rows = []
    for name, field in Settings.model_fields.items():
        variables = ", ".join(f"`{variable}`" for variable in USUAL_VARIABLES.get(name, ()))
        rows.append((f"`{name}`", field.description or "", variables))
    return table(("Setting", "Meaning", "Falls back on"), rows)


def _causes() -> str:
    groups: dict[str, list[tuple[str, str]]] = {}
    for cause, entry in meanings().items():
        groups.setdefault(entry.group, []).append((f"`{cause}`", entry.meaning))
    return "\n".join(f"### {group}\n\n{table(('Cause', 'Meaning'), rows)}" for group, rows in groups.items())


def _with_output(page: str) -> str:
    """Run the command of each `console` block, and show its output. It may be piped one line from `echo`."""

    def run(block: re.Match[str]) -> str:
        command = [sys.executable, "-m", *shlex.split(block["command"])]
        result = subprocess.run(
            command, input=block["echoed"] or "", capture_output=True, text=True, check=False
        )
        if not result.stdout:
            raise RuntimeError(f"`{block['command']}` printed no result: {result.stderr}")
        return f"{block['start']}{result.stdout}```"

    start = r'```console\n\$ (?:echo "(?P<echoed>.*)" \| )?(?P<command>envbuild .*)\n'
    return re.sub(rf"(?P<start>{start})(?s:.*?)```", run, page)


if __name__ == "__main__":
    for path, content in generated().items():
        write_text(path, content)
