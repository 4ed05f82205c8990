"""The known messages. docs/explain.md describes their fields."""

from functools import cache
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

from envbuild.core.causes import Cause

# In the order in which they are reported.
Level = Literal["root", "own-code", "likely", "symptom", "possible", "maybe-own-code", "notice", "harmless"]
Decider = Literal[
    "kernels",
    "architecture",
    "libraries",
    "headers",
    "programs",
    "names",
    "members",
    "keywords",
    "arguments",
    "jaxlib",
    "metadata",
    "fallback",
    "rebuild",
    "symbol",
    "unavailable",
    "requirement",
    "python",
    "ordinary",
    "data",
    "numpy",
    "glibc",
    "targets",
    "display",
    "model",
    "undeclared",
    "linker",
    "cmake",
    "syntax",
    "registered",
    "timm",
]
# One entry, from an action or a profile's key to its value, which may use what the message captured.
WrittenRemedy = dict[str, str]


class Signature(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    cause: Cause
    level: Level = "root"
    match: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    installed: str | None = None
    decide: Decider | None = None
    # For `decide: rebuild`, where the message does not show which extension it is about.
    module: str | None = None
    says: str = ""
    remedies: tuple[WrittenRemedy, ...] = ()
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
