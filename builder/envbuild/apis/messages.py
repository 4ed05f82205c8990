"""Which releases of the common libraries raise a message. scripts/message_history.py writes the table.

A row holds a digest of the message's first few fixed words, the distribution, and the releases.
"""

import hashlib
import re
from dataclasses import dataclass

from envbuild.apis import Span, rows_of, spans_in

TABLE = "messages"
FEWEST_WORDS, MOST_WORDS = 4, 6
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


def raisers(message: str) -> list[Raised]:
    """The libraries whose sources have this message, those that share most words with it first."""
    words = words_of(message)
    lengths = {
        digest(words[start : start + length]): length
        for length in range(FEWEST_WORDS, MOST_WORDS + 1)
        for start in range(min(_LATEST_START, len(words) - length + 1))
    }
    if not lengths:
        return []
    rows = rows_of(TABLE, rf"({'|'.join(lengths)}) (\S+) (\S+)")
    found = [Raised(distribution, spans_in(spans), lengths[key]) for key, distribution, spans in rows]
    return sorted(found, key=lambda each: -each.length)
