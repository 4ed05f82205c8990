"""Reads a log of any size and encoding, in overlapping chunks, and strips the formatting that loggers add."""

import codecs
import re
from collections.abc import Iterator
from typing import IO

from envbuild.machine.files import encoding_of

PIECE_BYTES = 2**17
# Longer than any phrase, and than the table of nvidia-smi for eight GPUs.
OVERLAP = 2**13

_COLOURS = re.compile(r"(?:\x1b|\\x1b|\\033|\^\[|\ufffd)\[[0-9;?]{0,20}[A-Za-z]")
# Colab's tracebacks have each path as a Markdown link when they are copied.
_COLAB_LINK = re.compile(r"\[(\S{1,300})\]\(https://localhost:\d+/#\)")
_PREFIXES = re.compile(
    r"^(?:(?:"
    r"\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,]{0,10}Z?\]?:?"  # a time
    r"|\[(?:rank|default)?[\d,]{1,9}\](?:<std...>)?:|\d{1,4}:(?= )"  # torchrun, mpirun, srun
    r"|\([\w-]{1,40} pid=[^)\n]{1,40}\)"  # Ray, vLLM
    r"|#\d{1,3} [\d.]{1,8}(?= )|[\w.-]{1,40}[-_]\d{1,2} \|"  # BuildKit, Compose
    r"|>(?= )|\u2502|E(?= )"  # a quotation, a box, pytest
    r") ?){1,4}",
    re.MULTILINE,
)


def chunks(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Yield each chunk with its offset in the log, in characters."""
    data = stream.read(PIECE_BYTES)
    decoder = codecs.getincrementaldecoder(encoding_of(data))(errors="replace")
    start = 0
    text = ""
    while data:
        kept = text[-OVERLAP:]
        # Start at the beginning of a line if possible, so that a version number is never cut in half.
        kept = kept[kept.find("\n", 0, OVERLAP // 2) + 1 :] if len(text) > OVERLAP else kept
        start += len(text) - len(kept)
        text = kept + decoder.decode(data)
        data = stream.read(PIECE_BYTES)
        last_line_end = text.rfind("\n", -OVERLAP // 2) + 1 if data else 0
        yield start, _COLOURS.sub("", text[: last_line_end or None])


def tidy(text: str) -> str:
    """Collapse whitespace, and remove the prefixes that loggers put before each line."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\\n", "\n").replace("\xa0", " ")
    text = _COLAB_LINK.sub(r"\1", text) if "/#)" in text else text
    text = re.sub(r"[ \t]+", " ", text).replace("\n ", "\n")
    return re.sub(r"\s{2,}", "\n", _PREFIXES.sub("", text))
