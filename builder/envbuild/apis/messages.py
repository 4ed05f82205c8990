"""Looks up which releases of common libraries contain an error message.

scripts/message_history.py writes the table.
A row holds a digest of the message's first few fixed words, the distribution, and the releases.
"""

import hashlib
import re
from dataclasses import dataclass

from envbuild.apis.tables import Span, parse_spans, search

TABLE = "messages"
FEWEST_WORDS = 4
MOST_WORDS = 6
# Names and values may stand before a message's first fixed words.
_LATEST_START = 12


@dataclass(frozen=True)
class Raised:
    distribution: str
    spans: list[Span]
    # How many of the message's words were compared.
    length: int


def words_of(text: str) -> list[str]:
    return re.findall(r"[a-z_]+", text.lower())


def digest(words: list[str]) -> str:
    return hashlib.blake2s(" ".join(words).encode(), digest_size=5).hexdigest()


def libraries_raising(message: str) -> list[Raised]:
    """Return the libraries whose sources have this message, the longest match first."""
    words = words_of(message)
    lengths = {
        digest(words[start : start + length]): length
        for length in range(FEWEST_WORDS, MOST_WORDS + 1)
        for start in range(min(_LATEST_START, len(words) - length + 1))
    }
    if not lengths:
        return []
    rows = search(TABLE, rf"({'|'.join(lengths)}) (\S+) (\S+)")
    matches = [Raised(distribution, parse_spans(spans), lengths[key]) for key, distribution, spans in rows]
    return sorted(matches, key=lambda match: -match.length)
