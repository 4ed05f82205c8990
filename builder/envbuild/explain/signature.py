"""The known messages. docs/explain.md describes their fields."""

from functools import cache
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

from envbuild.causes import Cause

# In the order in which they are reported.
Level = Literal["root", "own-code", "likely", "symptom", "maybe-own-code", "notice", "harmless"]


class Signature(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    cause: Cause
    level: Level = "root"
    match: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    installed: str | None = None
    decide: Literal["kernels", "libraries", "api"] | None = None
    says: str
    fix: str
    example: str
    source: str


@cache
def signatures() -> tuple[Signature, ...]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    files = sorted(Path(__file__).with_name("signatures").glob("*.yaml"))
    return tuple(
        Signature.model_validate(row) for file in files for row in yaml.load(file.read_bytes(), loader)
    )
