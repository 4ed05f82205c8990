"""Times a round of repair against uv and the command alone, and a whole `revive` against one cold build."""

import json
import os
import statistics
import subprocess
import time
from pathlib import Path

from uv import find_uv_bin

from building import empty_engine, workplace
from envbuild.checks.rehearsal.model import RehearsalOptions
from envbuild.core.remedies import Constrain
from envbuild.engine.docker.client import Client
from envbuild.engine.tools import Tools
from envbuild.environment.project import Project
from envbuild.environment.trial import Trial
from envbuild.environment.variant import Variant
from envbuild.machine.settings import load_settings
from envbuild.repair.loop import Change
from envbuild.repair.workbench import LadderWorkbench, RepairOptions
from rehearsing import TRAIN
from rig.bases import make_plain_base
from startup import ENVBUILD

REQUIREMENTS = "torch==2.1.0\nnumpy\n"
# No scan can see these two imports, so each costs a round.
LATE_IMPORTS = 'for name in ["tabulate", "termcolor"]:\n    __import__(name)\n'
RELEASES = ["0.8.10", "0.8.9", "0.8.8"]


def timed(folder: Path, *command: str) -> tuple[float, str]:
    os.sync()
    start = time.perf_counter()
    output = subprocess.check_output(command, cwd=folder, text=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start, output


def revive_over_build(folder: Path) -> float:
    base = make_plain_base()
    bases = {image["Id"] for image in Client().api.images()}
    flags = ["--as-of=2023-11-03", "--python=3.11", "--gpu=h100", "--driver=580", f"--base-image={base}"]
    revive, report = timed(folder, *ENVBUILD, "revive", "paper", "--entry=train.py", "--json", *flags)
    result = json.loads(report)
    if (len(result["rounds"]), result["rehearsal"]["reached"]) != (3, "checkpoint"):
        raise SystemExit(f"`revive` did not reach a checkpoint in three rounds:\n{report}")
    empty_engine(bases)
    build, _ = timed(folder, *ENVBUILD, "build")
    print(f"revive: {revive:.0f} s; build: {build:.0f} s")
    return revive / build


def round_over_uv(folder: Path) -> float:
    uv = find_uv_bin()
    python = str(folder / "venv/bin/python")
    install = [uv, "pip", "install", "--no-cache", f"--python={python}"]
    timed(folder, *ENVBUILD, "export", "requirements", "-o", "locked.txt")
    timed(folder, uv, "venv", "--python=3.11", "venv")
    timed(folder, *install, "--compile-bytecode", "--requirements=locked.txt")

    # As in a real round, the last attempt has failed in its rehearsal.
    script = folder / "paper/train.py"
    script.write_text(f"{script.read_text()}assert __import__('tabulate').__version__ < '0.9'\n")
    trial = Trial.of(Project.named(str(folder / "envbuild.yaml"), Variant()))
    bench = LadderWorkbench(trial, RepairOptions(10, rehearsal=RehearsalOptions()), Tools(load_settings({})))
    bench.attempt([])
    bench.keep()
    ratios = []
    for release in RELEASES:
        pin = f"tabulate=={release}"
        plain = timed(folder, *install, pin)[0] + timed(folder, python, str(script))[0]
        start = time.perf_counter()
        attempt = bench.attempt([Change((Constrain(pin),), "benchmark")])
        seconds = time.perf_counter() - start
        if attempt.obstacles:
            raise SystemExit(f"The round with {pin} failed: {attempt.obstacles[0].finding.message}")
        print(f"round: {seconds:.1f} s; uv and the command: {plain:.1f} s")
        ratios.append(seconds / plain)
    return statistics.median(ratios)


def main() -> None:
    with workplace(containerd_store=False) as folder:
        # The plain base is in the engine under its own name, and needs no mirror.
        (folder / "config.yaml").write_text("")
        (folder / "paper").mkdir()
        (folder / "paper/requirements.txt").write_text(REQUIREMENTS)
        (folder / "paper/train.py").write_text(TRAIN + LATE_IMPORTS)
        whole = revive_over_build(folder)
        print(f"A `revive` of three rounds takes {whole:.2f} times as long as one cold build of its result")
        single = round_over_uv(folder)
        print(f"A round takes {single:.2f} times as long as uv and the command take with no container")


if __name__ == "__main__":
    main()
