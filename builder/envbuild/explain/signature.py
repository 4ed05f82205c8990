"""Loads the signatures, which are patterns of known error messages with their causes and fixes.

docs/development.md describes their fields.
"""

from functools import cache
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

from envbuild.core.causes import Cause

# Findings are reported in this order.
Level = Literal["root", "own-code", "likely", "symptom", "possible", "maybe-own-code", "notice", "harmless"]


class Signature(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    cause: Cause
    level: Level = "root"
    match: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    installed: str | None = None
    # The name of a function in `envbuild.explain.decide`.
    decide: str | None = None
    # The extension that `decide: rebuild` is about, if the message does not name it.
    module: str | None = None
    says: str = ""
    detail: str = ""
    # Each maps one action, or one key of a profile, to a value that may use the captured fields.
    remedies: tuple[dict[str, str], ...] = ()
    fix: str = ""
    example: str
    source: str

    def __hash__(self) -> int:
        return hash(self.example)


@cache
def signatures() -> tuple[Signature, ...]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    files = sorted(Path(__file__).with_name("signatures").glob("*.yaml"))
    return tuple(
        Signature.model_validate(row) for file in files for row in yaml.load(file.read_bytes(), loader)
    )
