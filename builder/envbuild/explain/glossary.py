"""Says what each cause means, and what to do about it."""

from dataclasses import dataclass
from pathlib import Path

import yaml


@dataclass(frozen=True)
class Meaning:
    group: str
    meaning: str
    advice: str


def meanings() -> dict[str, Meaning]:
    """Return the entry of every cause, in the order of their groups."""
    groups = yaml.safe_load(Path(__file__).with_name("glossary.yaml").read_bytes())
    return {cause: Meaning(group, **entry) for group in groups for cause, entry in groups[group].items()}
