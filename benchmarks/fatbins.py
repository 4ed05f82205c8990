"""The audit's reader against `cuobjdump -lelf -lptx`, on the libraries of real wheels."""

import statistics
import subprocess
import tempfile
import time
import tracemalloc
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from envbuild.probe.survey import LIBRARY, read_library
from rig.downloads import conda_programs, download_wheel

ROUNDS = 3
WHEELS = (
    "tensorflow==2.11.0",
    "nvidia-cudnn-cu12==9.10.2.21",
    "nvidia-cublas-cu12==12.4.5.8",
    "torch==2.5.1",
)


def seconds(work: Callable[[Path], object], files: list[Path]) -> float:
    started = time.perf_counter()
    for file in files:
        work(file)
    return time.perf_counter() - started


def list_code(cuobjdump: Path, file: Path) -> None:
    subprocess.run([cuobjdump, "-lelf", "-lptx", file], capture_output=True, check=True)


def main() -> None:
    print("times as fast  heap MB  files MB  wheel")
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        theirs = partial(list_code, conda_programs(["cuda-cuobjdump=12.9"]) / "cuobjdump")
        for requirement in WHEELS:
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                with zipfile.ZipFile(download_wheel(requirement, "3.10", Path(folder))) as wheel:
                    paths = [
                        Path(wheel.extract(name, folder)) for name in filter(LIBRARY.match, wheel.namelist())
                    ]
                tracemalloc.start()
                # Only those that cuobjdump has something to list in.
                files = [
                    path
                    for path in paths
                    if any(code["section"] == ".nv_fatbin" for code in read_library(path).get("code", ()))
                ]
                heap = tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()
                ratio = statistics.median(
                    seconds(theirs, files) / seconds(read_library, files) for _ in range(ROUNDS)
                )
                size = sum(file.stat().st_size for file in files)
                print(f"{ratio:13.1f} {heap / 2**20:8.1f} {size / 2**20:9.0f}  {requirement}", flush=True)


if __name__ == "__main__":
    main()
