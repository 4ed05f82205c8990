"""Measures the memory of `explain` on large and awkward logs, and how its time grows with their size."""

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
# One line with the start of every phrase, but never its end.
NEAR_MISSES = " ".join(phrase[:-2].replace("{...}", " ") for row in signatures() for phrase in row.match)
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
        tenth_seconds, _ = explain(texts(), size // 10)
        seconds, memory = explain(texts(), size)
        megabytes = size / 1e6
        figures = f"{megabytes:5.0f} {megabytes / seconds:5.1f} {memory:8.0f} {seconds / tenth_seconds:5.1f}"
        print(f"{figures}  {name}", flush=True)


if __name__ == "__main__":
    main()
