"""Tells which parameters a function has in each release. scripts/parameter_history.py writes the table.

A row holds a key, the distribution, a list of parameters and the releases that have that list:

    Trainer#log transformers self,logs,start_time= 4.47-
    #mel librosa *,sr,n_fft,n_mels= 0.10-
    LightningModule#hparams pytorch-lightning @ 1.3-1.4

`=` marks a default, and `@` stands for a property without a setter. Apart from those properties, a function has
rows only if its parameters have changed.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import takewhile

from envbuild.apis.tables import Span, joined, parse_spans, search

TABLE = "parameters"
READ_ONLY = "@"


@dataclass(frozen=True)
class Parameters:
    """A function's parameters as the table spells them, such as ("self", "logs", "start_time=")."""

    words: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return [word.rstrip("=") for word in self.words if not word.startswith("*")]

    @property
    def positional(self) -> list[str]:
        return [word.rstrip("=") for word in takewhile(lambda word: not word.startswith("*"), self.words)]

    @property
    def required(self) -> list[str]:
        return [word for word in self.words if word.isidentifier()]

    @property
    def is_read_only(self) -> bool:
        return self.words == (READ_ONLY,)

    def has(self, name: str) -> bool:
        return name in self.names

    def takes(self, count: int) -> bool:
        return count <= len(self.positional) or "*args" in self.words


@dataclass(frozen=True)
class History:
    """The parameters of one function in each release of its library."""

    distribution: str
    # The class that defines the method, or "" for a function.
    owner: str
    # Each list of parameters with its releases, oldest first.
    stages: tuple[tuple[Span, Parameters], ...]


def histories(function: str) -> list[History]:
    """Return the history of each function, method or property of this name."""
    stages: dict[tuple[str, str], list[tuple[Span, Parameters]]] = defaultdict(list)
    rows = search(TABLE, rf"(\w*)#{re.escape(function)} (\S+) (\S*) (\S+)")
    for owner, distribution, words, releases in rows:
        parameters = Parameters(tuple(filter(None, words.split(","))))
        stages[distribution, owner] += [(span, parameters) for span in parse_spans(releases)]
    return [
        History(distribution, owner, tuple(sorted(unsorted, key=lambda stage: stage[0].start)))
        for (distribution, owner), unsorted in stages.items()
    ]


def releases_with_keyword(function_pattern: str, keyword: str) -> dict[str, list[Span]]:
    """Map each library to the releases in which a function whose name matches the pattern takes the keyword."""
    row = rf"\w*#{function_pattern} (\S+) (?:\S*,)?{re.escape(keyword)}=?(?:,\S*)? (\S+)"
    spans: dict[str, list[Span]] = defaultdict(list)
    for distribution, releases in search(TABLE, row):
        spans[distribution] += parse_spans(releases)
    return {distribution: joined(unsorted) for distribution, unsorted in spans.items()}
