"""Times making a .sif with Apptainer alone, against a Docker build followed by `export apptainer`."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from rig.bases import PLAIN_BASE, SYSTEM_PATH, plain_base_archive
from rig.downloads import conda_programs
from rig.engine import private_engine
from rig.registry import local_registry, publish_system
from startup import ENVBUILD

ROUNDS = 2
PROFILE = f"""framework: jax==0.4.23
cuda: none
python: "3.10"
as_of: 2024-01-31
base_image: {PLAIN_BASE}
packages: [flax, matplotlib]
"""


def seconds_to_sif(engine: str, folder: Path, mirror: str) -> float:
    """Time a cold build, in which the engine has no base, download or layer yet."""
    work = folder / "work"
    work.mkdir()
    env = os.environ | {
        "PATH": f"{conda_programs(['apptainer'])}{os.pathsep}{os.environ['PATH']}",
        "ENVBUILD_ENGINE": engine,
        "ENVBUILD_BASE_MIRROR": mirror,
        "ENVBUILD_CACHE_DIR": str(work / "cache"),
        "ENVBUILD_SCRATCH_DIR": str(work / "scratch"),
        "APPTAINER_CACHEDIR": str(work / "apptainer"),
    }
    start = time.perf_counter()
    for command in (["build", "--no-verify"], ["export", "apptainer", "-o", str(work / "p.sif")]):
        words = [*ENVBUILD, *command, "--locked"]
        subprocess.run(words, cwd=folder, env=env, check=True, capture_output=True)
    taken = time.perf_counter() - start
    print(f"{engine}: {taken:.0f} s, {(work / 'p.sif').stat().st_size / 1e6:.0f} MB", flush=True)
    shutil.rmtree(work)
    return taken


def main() -> None:
    conda_programs(["apptainer"])
    with local_registry() as mirror, tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        folder = Path(scratch)
        ratios = []
        publish_system(plain_base_archive(), f"{mirror}/{PLAIN_BASE}", [f"PATH={SYSTEM_PATH}"])
        (folder / "envbuild.yaml").write_text(PROFILE)
        subprocess.run([*ENVBUILD, "lock"], cwd=folder, check=True, capture_output=True)
        for _ in range(ROUNDS):
            alone = seconds_to_sif("apptainer", folder, mirror)
            with private_engine():
                ratios.append(alone / seconds_to_sif("docker", folder, mirror))
    print(f"Apptainer alone takes {statistics.median(ratios):.2f} of the time through Docker")


if __name__ == "__main__":
    main()
