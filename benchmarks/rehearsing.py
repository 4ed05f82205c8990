"""Times a rehearsal against the same steps under `run`, and the scan against the imports.

The optional argument names a base image that the engine already has.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from envbuild.engine.docker.client import Client
from rig.bases import make_plain_base
from rig.engine import any_engine
from startup import ENVBUILD

ROUNDS = 3
PROFILE = """name: bench-rehearsing
framework: torch==2.1.0
python: "3.8"
as_of: 2023-11-03
base_image: {}
source: {{path: .}}
command: python train.py
smoke: {{entry: train.py}}
"""
TRAIN = """import torch

model = torch.nn.Sequential(*(torch.nn.Conv2d(32, 32, 3, padding=1) for _ in range(8)))
optimizer = torch.optim.Adam(model.parameters())
for images in torch.utils.data.DataLoader(torch.randn(160, 32, 64, 64), batch_size=32):
    optimizer.zero_grad()
    model(images).pow(2).mean().backward()
    optimizer.step()
torch.save(model.state_dict(), "model.pt")
"""


def timed(folder: Path, *arguments: str) -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.check_output(
        [*ENVBUILD, *arguments], cwd=folder, text=True, stderr=subprocess.DEVNULL
    )
    return time.perf_counter() - start, output


def one_round(folder: Path) -> tuple[float, float]:
    plain, _ = timed(folder, "run", "--gpus=none", "--network=none")
    (folder / "model.pt").unlink()
    rehearsal, _ = timed(folder, "rehearse", "--device=cpu")
    _, report = timed(folder, "smoke", "--only=entry", "--only=scan", "--json")
    seconds = {check["kind"]: check["seconds"] for check in json.loads(report)["checks"]}
    return rehearsal / plain, seconds["scan"] / seconds["entry"]


def main() -> None:
    with any_engine(), tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "envbuild.yaml").write_text(
            PROFILE.format(sys.argv[1] if sys.argv[1:] else make_plain_base())
        )
        (folder / "train.py").write_text(TRAIN)
        try:
            timed(folder, "build", "--no-verify")
            rounds = [one_round(folder) for _ in range(ROUNDS)]
        finally:
            api = Client().api
            for image in api.images(name="envbuild/bench-rehearsing"):
                api.remove_image(image["Id"], force=True)
    rehearsal, scan = (statistics.median(ratios) for ratios in zip(*rounds, strict=True))
    print(f"`rehearse` takes {rehearsal:.2f} times as long as `run` takes for the same steps")
    print(f"The scan takes {scan:.2f} times as long as loading the entry script's imports")


if __name__ == "__main__":
    main()
