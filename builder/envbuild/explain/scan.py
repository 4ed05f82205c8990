"""One pass over a log, for the known messages and for what it tells of the machine."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import IO

from envbuild.explain.clues import Clues
from envbuild.explain.phrase import Phrase, captured, distinct_letters, letters
from envbuild.explain.reader import pieces, tidy
from envbuild.explain.signature import Signature, signatures

# Distinct values for each phrase, so that memory does not grow with the log.
MOST_HITS = 40
_FAILURE_WORDS = (b"error", b"fatal", b"segmentation", b"aborted", b"exception", b"traceback")
_FAILURE = re.compile(
    r"Traceback \(most|Error\b[:(]|Exception:|\b(?:error|ERROR|fatal|FATAL):|Segmentation fault|Aborted"
)


@dataclass(frozen=True)
class Hit:
    signature: Signature
    values: dict[str, str]
    # Of the piece in the log, and within the piece.
    place: tuple[int, int]
    line: str
    # Whether the nearest frame of a traceback is in an installed package.
    is_in_package: bool
    # The letters around it, which do not depend on how the log was wrapped.
    surroundings: bytes

    def is_near(self, words: str) -> bool:
        return letters(words) in self.surroundings


@dataclass
class Scanned:
    hits: list[Hit] = field(default_factory=list)
    clues: Clues = field(default_factory=Clues)
    has_failure: bool = False
    is_empty: bool = True


@cache
def _phrases() -> list[tuple[Phrase, Signature]]:
    return [(Phrase(template), signature) for signature in signatures() for template in signature.match]


def scan(stream: IO[bytes]) -> Scanned:
    found = Scanned()
    seen: dict[Phrase, set[tuple[str, ...]]] = {phrase: set() for phrase, _ in _phrases()}
    previous = b""
    for start, piece in pieces(stream):
        found.is_empty &= not piece.strip()
        squeezed, text = distinct_letters(piece), cache(lambda piece=piece: tidy(piece))
        if not found.has_failure and any(word in squeezed for word in _FAILURE_WORDS):
            found.has_failure = bool(_FAILURE.search(piece))
        if squeezed != previous:
            found.clues.gather(squeezed, text)
        previous = squeezed
        for phrase, signature in _phrases():
            limit = MOST_HITS if phrase.fields else 1
            if len(seen[phrase]) >= limit or phrase.anchor not in squeezed:
                continue
            for match in phrase.pattern.finditer(text()):
                values = captured(match)
                if tuple(values.values()) not in seen[phrase] and len(seen[phrase]) < limit:
                    hit = _hit(signature, values, start, match)
                    if not any(map(hit.is_near, signature.unless)):
                        seen[phrase].add(tuple(values.values()))
                        found.hits.append(hit)
    found.hits.sort(key=lambda hit: hit.place)
    return found


def _hit(signature: Signature, values: dict[str, str], start: int, match: re.Match[str]) -> Hit:
    before = match.string[max(match.start() - 600, 0) : match.start()]
    after = "" if match[0].endswith("\n") else match.string[match.end() : match.end() + 80].partition("\n")[0]
    lead = before.rpartition("\n")[2]
    lead = lead if len(lead) <= 80 else "… " + lead[-80:].partition(" ")[2]
    line = " ".join((lead + match[0] + after + " …" * (len(after) == 80)).split())
    frame = before.rpartition('File "')[2] if 'File "' in before else ""
    shown = "".join(character for character in line if character.isprintable())
    around = letters(match.string[max(match.start() - 130, 0) : match.end() + 160])
    return Hit(
        signature, values, (start, match.start()), shown, "-packages/" in frame.partition("\n")[0], around
    )
