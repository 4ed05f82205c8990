"""Times a lock that must run a setup script to learn its requirements, against a lock of only wheels."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from rig.bases import make_plain_base
from rig.engine import any_engine
from startup import ENVBUILD

ROUNDS = 5
PROFILE = """framework: jax==0.4.23
cuda: none
python: "3.10"
as_of: 2024-01-31
base_image: {}
packages: [flax, "{}"]
"""
# This script's requirements cannot be read without running it.
SETUP = "from setuptools import setup\nsetup(name='lab', version='{}', install_requires='six'.split())\n"


def repository(folder: Path, version: int) -> str:
    folder.mkdir()
    (folder / "setup.py").write_text(SETUP.format(version))
    dated = {**os.environ, "GIT_COMMITTER_DATE": "2024-01-01T00:00:00Z"}
    git = ["git", "-C", str(folder), "-c", "user.name=bench", "-c", "user.email=bench@localhost"]
    for arguments in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message", "Add"]):
        subprocess.run([*git, *arguments], check=True, env=dated)
    return f"git+{folder.as_uri()}"


def seconds_to_lock(base: str, package: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "p.yaml").write_text(PROFILE.format(base, package))
        start = time.perf_counter()
        subprocess.run([*ENVBUILD, "lock", "p.yaml"], cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start


def main() -> None:
    with any_engine(), tempfile.TemporaryDirectory() as scratch:
        base = make_plain_base()
        rounds = []
        for number in range(ROUNDS + 1):
            source = repository(Path(scratch, str(number)), time.time_ns())
            rounds.append([seconds_to_lock(base, package) for package in ("six", source, source)])
    # The first round makes the small image, and fills the caches.
    for title, column in (("a setup script that has not run before", 1), ("one that has", 2)):
        ratio = statistics.median(times[column] / times[0] for times in rounds[1:])
        print(f"With {title}, a lock takes {ratio:.2f} times as long as one of wheels alone")


if __name__ == "__main__":
    main()
