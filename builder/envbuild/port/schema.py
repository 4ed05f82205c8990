"""The shape of the porting rules, and their loader. docs/development.md explains the fields."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from packaging.requirements import Requirement
from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter

from envbuild.catalog.schema import Row

Language = Literal["python", "c++"]


def _alternatives(name: str) -> list[tuple[str, str]]:
    """Expand `a.{b, c}`, and return each full name with its last part."""
    if braces := re.fullmatch(r"(.*)\{(.*)\}", name, re.DOTALL):
        return [(braces[1] + last, last) for last in braces[2].replace(",", " ").split()]
    return [(name, name.rpartition(".")[2])]


def _expanded_names(names: str | list[str]) -> list[str]:
    listed = [names] if isinstance(names, str) else names
    return [full for name in listed for full, _ in _alternatives(name)]


def _expanded_renames(renames: dict[str, str]) -> dict[str, str]:
    return {full: new.replace("*", last) for old, new in renames.items() for full, last in _alternatives(old)}


Names = Annotated[tuple[str, ...], BeforeValidator(_expanded_names)]


class Step(Row):
    """One thing to look for, and what to do about it. A place belongs to the first step that accepts it."""

    when: str = ""

    # What to look for: one of these.
    renames: Annotated[dict[str, str], AfterValidator(_expanded_renames)] = {}
    uses: Names = ()
    calls: Names = ()
    match: dict[str, Any] = {}
    text: str = ""

    # The conditions that a place must meet.
    signature: str = ""
    has_keyword: str = ""
    lacks_keyword: str = ""
    first_result: str = ""
    where: dict[str, str] = {}
    maps: dict[str, dict[str, str]] = {}
    refers_to: dict[str, Names] = {}
    made_by: dict[str, Names] = {}
    unless: dict[str, Any] = {}
    file_has: str = ""
    file_lacks: str = ""
    project_lacks: str = ""
    project_uses: Names = ()

    # What to do.
    new: str | None = None
    keywords: dict[str, str | None] = {}
    add: str = ""
    include: str = ""
    advice: str = ""
    packages: tuple[str, ...] = ()
    env: dict[str, str] = {}


class Example(Row):
    # The old and the new environment of tests/porting. Empty if the code cannot be run without a GPU.
    runs_in: tuple[str, ...] = ()
    # The lines start with "- ", "+ " or "  ", as in a diff. Both forms leave the same value in `result`.
    code: str = ""
    # Code that is not rewritten. The lines that start with "! " get advice.
    kept: str = ""

    @property
    def old(self) -> str:
        return "".join(line[2:] + "\n" for line in self.code.splitlines() if not line.startswith("+"))

    @property
    def new(self) -> str:
        return "".join(line[2:] + "\n" for line in self.code.splitlines() if not line.startswith("-"))


class Rule(Row):
    name: str
    when: str
    summary: str
    language: Language = "python"
    steps: tuple[Step, ...]
    example: Example = Field(repr=False)

    @property
    def package(self) -> str:
        return Requirement(self.when).name


@cache
def all_rules() -> tuple[Rule, ...]:
    files = sorted((Path(__file__).parent / "rules").glob("*.yaml"))
    rows = [row for file in files for row in yaml.safe_load(file.read_bytes())]
    return TypeAdapter(tuple[Rule, ...]).validate_python(rows)


def rules_for(versions: Mapping[str, str]) -> list[Rule]:
    """Return the rules and steps that apply, given the version of each distribution and of `python`."""

    def holds(when: str) -> bool:
        wanted = Requirement(when)
        return wanted.name in versions and wanted.specifier.contains(versions[wanted.name], prereleases=True)

    return [
        rule.model_copy(update={"steps": tuple(step for step in rule.steps if holds(step.when or rule.when))})
        for rule in all_rules()
        if holds(rule.when)
    ]
