"""Times `run` on a built profile, against the `docker run` that it prints."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from envbuild.engine.docker.client import Client
from rig.bases import make_plain_base
from rig.engine import any_engine
from startup import ENVBUILD

ROUNDS = 9
PROFILE = """name: bench-running
framework: torch==2.1.2
python: "3.11"
as_of: 2024-01-31
base_image: {}
source: {{path: .}}
patches: [{{file: train.py, replace: old, with: new}}]
"""
RUN = [*ENVBUILD, "run", "--gpus=none", "--network=none"]
COMMAND = ["--", "python", "-c", "import torch"]


def seconds(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    return time.perf_counter() - start


def one_round(folder: Path, number: int) -> tuple[float, float]:
    (folder / "train.py").write_text(f"old = {number}\n")
    edited, again = (seconds([*RUN, *COMMAND], folder) for _ in range(2))
    printed = subprocess.check_output(
        [*RUN, "--print", *COMMAND], cwd=folder, stdin=subprocess.DEVNULL, text=True
    )
    plain = seconds(["sh", "-c", f"exec {printed}"], folder)
    return again / plain, edited / plain


def main() -> None:
    with any_engine(), tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "envbuild.yaml").write_text(PROFILE.format(make_plain_base()))
        try:
            # The first round builds the image.
            rounds = [one_round(Path(scratch), number) for number in range(ROUNDS + 1)][1:]
        finally:
            api = Client().api
            for image in api.images(name="envbuild/bench-running"):
                api.remove_image(image["Id"], force=True)
    for column, title in enumerate(("With nothing changed", "Just after an edit")):
        ratio = statistics.median(ratios[column] for ratios in rounds)
        print(f"{title}, `run` takes {ratio:.2f} times as long as the `docker run` that it prints")


if __name__ == "__main__":
    main()
