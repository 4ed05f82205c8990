"""Times `check` and `suggest`, against only importing the libraries that they use."""

import os
import statistics
import subprocess
import sys
import time

ROUNDS = 15
ENVBUILD = [sys.executable, "-m", "envbuild"]
FLOOR = [sys.executable, "-c", "import click, yaml; from pydantic import BaseModel"]
CASES = (
    "check k80-cuda11.4-tf2.11",
    "check --framework torch==2.1.0 --gpu 3090 --driver 550",
    "check --framework jax --cuda 12 --gpu k80 --driver 470",
    "suggest --gpu h100 --driver 580",
    "suggest --gpu k80 --driver 470",
)


def measure(command: list[str]) -> tuple[float, float]:
    """Return a command's time in seconds, and its peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode > 1:
        sys.exit(f"{command} ended with status {process.returncode}")
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    print("ratio    MB  command")
    for case in CASES:
        # The two take turns, so that both run under the same load.
        pairs = [(measure([*ENVBUILD, *case.split()]), measure(FLOOR)) for _ in range(ROUNDS)]
        ratio = statistics.median(ours[0] / floor[0] for ours, floor in pairs)
        print(f"{ratio:5.2f} {max(ours[1] for ours, _ in pairs):5.0f}  envbuild {case}")


if __name__ == "__main__":
    main()
