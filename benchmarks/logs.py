"""`explain` on large and awkward logs: its memory, and its time for ten times the bytes."""

import itertools
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from envbuild.explain.signature import signatures
from startup import ENVBUILD, measure

STEP = (
    "2026-01-02 03:04:05 [rank0]: epoch 3 step {0} loss {1:.4f} lr 3e-4 gpu mem 31.2 GB | torch.compile on\n"
)
FAILURE = "ImportError: cannot import name 'AdamW' from 'transformers'\n"
# Every phrase begun and never ended, on one line.
NEAR_MISSES = " ".join(phrase[:-2].replace("{...}", " ") for each in signatures() for phrase in each.match)
LOGS: dict[str, tuple[int, Callable[[], Iterable[str]]]] = {
    "a training log": (10**9, lambda: (STEP.format(step, 1 / step) for step in itertools.count(1))),
    "a training log with failures": (
        2 * 10**8,
        lambda: (
            FAILURE if step % 10**5 == 0 else STEP.format(step, 1 / step) for step in itertools.count(1)
        ),
    ),
    "one line of near misses": (10**7, lambda: itertools.repeat(NEAR_MISSES)),
    "one word": (
        10**7,
        lambda: itertools.chain(
            ["has no attribute cannot open shared object file "], itertools.repeat("lib" * 999)
        ),
    ),
}


def explain(texts: Iterable[str], size: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        path = Path(scratch, "log")
        with path.open("w") as file:
            for text in texts:
                size -= file.write(text)
                if size <= 0:
                    break
        return measure([*ENVBUILD, "explain", str(path)])


def main() -> None:
    print("   MB  MB/s  peak MB  x the time of a tenth")
    for name, (size, texts) in LOGS.items():
        (tenth, _), (whole, memory) = explain(texts(), size // 10), explain(texts(), size)
        print(
            f"{size / 1e6:5.0f} {size / 1e6 / whole:5.1f} {memory:8.0f} {whole / tenth:5.1f}  {name}",
            flush=True,
        )


if __name__ == "__main__":
    main()
