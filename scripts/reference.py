"""`make reference`: writes the parts of the docs that come from the code. A test fails when they are behind."""

import json
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel

from command_reference import command_reference
from envbuild.machine.files import write_text
from envbuild.machine.settings import USUAL_VARIABLES, Settings
from envbuild.profile.json_schema import json_schema
from envbuild.profile.schema import Profile

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"


def generated() -> dict[Path, str]:
    pages = {page: _with_output(page.read_text("utf-8")) for page in (ROOT / "README.md", *DOCS.glob("*.md"))}
    settings = (
        (
            f"`{name}`",
            field.description or "",
            ", ".join(f"`{each}`" for each in USUAL_VARIABLES.get(name, ())),
        )
        for name, field in Settings.model_fields.items()
    )
    parts = {
        "profile.md": _table(("Key", "Meaning"), _keys(Profile)),
        "settings.md": _table(("Setting", "Meaning", "Falls back on"), settings),
        "reference.md": command_reference(),
    }
    for name, part in parts.items():
        before, start, rest = pages[DOCS / name].partition("<!-- make reference -->\n")
        pages[DOCS / name] = before + start + part + rest[rest.index("<!-- end -->") :]
    return pages | {DOCS / "profile.schema.json": json.dumps(json_schema(), indent=1) + "\n"}


def _keys(model: type[BaseModel], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, field in model.model_fields.items():
        key = prefix + (field.alias or name)
        yield f"`{key}`", field.description or ""
        inner: Any = next(iter(get_args(field.annotation)), field.annotation)
        if isinstance(inner, type) and issubclass(inner, BaseModel):
            yield from _keys(inner, f"{key}{'' if inner is field.annotation else '[]'}.")


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ("---",) * len(header), *rows))


def _with_output(page: str) -> str:
    """A `console` block shows what its command prints."""

    def run(block: re.Match[str]) -> str:
        command = [sys.executable, "-m", *shlex.split(block[2])]
        return f"{block[1]}{subprocess.run(command, capture_output=True, text=True, check=False).stdout}```"

    return re.sub(r"(```console\n\$ (envbuild .*)\n)(?s:.*?)```", run, page)


if __name__ == "__main__":
    for path, content in generated().items():
        write_text(path, content)
