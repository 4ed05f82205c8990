"""Reads a log once, collecting the known error messages and the details of the machine."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from typing import IO

from envbuild.explain.clues import Clues
from envbuild.explain.hit import Hit
from envbuild.explain.phrase import Phrase, captured, distinct_letters
from envbuild.explain.reader import chunks, tidy
from envbuild.explain.signature import Signature, signatures

# The most distinct values that are kept for a phrase, so that memory does not grow with the log.
MOST_HITS = 40
_FAILURE_WORDS = (b"error", b"fatal", b"segmentation", b"aborted", b"exception", b"traceback")
_FAILURE = re.compile(
    r"Traceback \(most|Error\b[:(]|Exception:|\b(?:error|ERROR|fatal|FATAL):|Segmentation fault|Aborted"
)
_EXCEPTION = re.compile(
    r"^[\w.]{0,80}(?:Error|Exception|\.(?:errors?|exceptions?)\.[A-Z]\w{1,40}): ?"
    r"|^(?:Assertion|NotImplemented)Error$",
    re.MULTILINE,
)
# A launcher raises one of these after the training script has failed, and so hides the script's own exception.
_LAUNCHER_ERRORS = ("ChildFailedError", "CalledProcessError")
_EXCEPTION_ENDINGS = ("Error:", "Exception:", "AssertionError", "NotImplementedError")
_IN_MODULE_OF_ERRORS = re.compile(r"\.(?:errors?|exceptions?)\.[A-Z]\w{1,40}:")


@dataclass
class Scanned:
    hits: dict[Signature, list[Hit]] = field(default_factory=dict)
    clues: Clues = field(default_factory=Clues)
    # The last exception, whether or not its message is known.
    last_exception: Hit | None = None
    has_failure: bool = False
    is_empty: bool = True


@cache
def _phrases() -> list[tuple[Phrase, Signature]]:
    return [(Phrase(template), signature) for signature in signatures() for template in signature.match]


def scan(stream: IO[bytes]) -> Scanned:
    scanned = Scanned()
    seen: dict[Phrase, set[tuple[str, ...]]] = defaultdict(set)
    possible: list[tuple[Phrase, Signature]] = []
    previous = b""
    last_with_exception = (0, "")
    for start, chunk in chunks(stream):
        scanned.is_empty &= not chunk.strip()
        letters_only = distinct_letters(chunk)
        text = cache(partial(tidy, chunk))
        if any(word in letters_only for word in _FAILURE_WORDS):
            scanned.has_failure = scanned.has_failure or bool(_FAILURE.search(chunk))
            if any(ending in chunk for ending in _EXCEPTION_ENDINGS) or _IN_MODULE_OF_ERRORS.search(chunk):
                last_with_exception = start, chunk
        if letters_only != previous:
            scanned.clues.gather(letters_only, text)
            possible = [
                (phrase, signature) for phrase, signature in _phrases() if phrase.anchor in letters_only
            ]
        previous = letters_only
        for phrase, signature in possible:
            if room := (MOST_HITS if phrase.fields else 1) - len(seen[phrase]):
                new_hits = _new_hits(phrase, signature, chunk, text(), start, seen[phrase])
                for hit in itertools.islice(new_hits, room):
                    scanned.hits.setdefault(signature, []).append(hit)
    for hits in scanned.hits.values():
        hits.sort(key=lambda hit: hit.place)
    start, chunk = last_with_exception
    for match in _EXCEPTION.finditer(tidy(chunk)):
        if scanned.last_exception is None or not any(name in match[0] for name in _LAUNCHER_ERRORS):
            scanned.last_exception = Hit.of(match, {}, start, chunk)
    return scanned


def _new_hits(
    phrase: Phrase, signature: Signature, chunk: str, text: str, start: int, known: set[tuple[str, ...]]
) -> Iterator[Hit]:
    """Yield the hits whose values are not in `known`, and add their values to it."""
    for match in phrase.pattern.finditer(text):
        values = captured(match)
        if tuple(values.values()) not in known:
            hit = Hit.of(match, values, start, chunk)
            has_context = not signature.context or hit.has_in_context(signature.context)
            if has_context and not any(map(hit.is_near, signature.unless)):
                known.add(tuple(values.values()))
                yield hit
