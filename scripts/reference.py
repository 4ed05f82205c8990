"""`make reference`: writes the parts of the docs that come from the code. A test fails when they are behind."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel

from envbuild.files import write_text
from envbuild.profile.json_schema import json_schema
from envbuild.profile.schema import Profile
from envbuild.settings import USUAL_VARIABLES, Settings

DOCS = Path(__file__).resolve().parents[1] / "docs"


def generated() -> dict[Path, str]:
    settings = (
        (
            f"`{name}`",
            field.description or "",
            ", ".join(f"`{each}`" for each in USUAL_VARIABLES.get(name, ())),
        )
        for name, field in Settings.model_fields.items()
    )
    return {
        DOCS / "profile.schema.json": json.dumps(json_schema(), indent=1) + "\n",
        **_with_table(DOCS / "profile.md", ("Key", "Meaning"), _keys(Profile)),
        **_with_table(DOCS / "settings.md", ("Setting", "Meaning", "Falls back on"), settings),
    }


def _keys(model: type[BaseModel], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, field in model.model_fields.items():
        key = prefix + (field.alias or name)
        yield f"`{key}`", field.description or ""
        inner: Any = next(iter(get_args(field.annotation)), field.annotation)
        if isinstance(inner, type) and issubclass(inner, BaseModel):
            yield from _keys(inner, f"{key}{'' if inner is field.annotation else '[]'}.")


def _with_table(page: Path, header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> dict[Path, str]:
    table = "".join(f"| {' | '.join(row)} |\n" for row in (header, ("---",) * len(header), *rows))
    between = r"(?s)(?<=<!-- make reference -->\n).*?(?=<!-- end -->)"
    text, count = re.subn(between, lambda _: table, page.read_text("utf-8"))
    assert count == 1, f"{page} has lost its markers"
    return {page: text}


if __name__ == "__main__":
    for path, content in generated().items():
        write_text(path, content)
