"""Times the audit's reader against `cuobjdump -lelf -lptx`, on the libraries of real wheels."""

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


def has_gpu_code(path: Path) -> bool:
    return any(code["section"] == ".nv_fatbin" for code in read_library(path).get("code", ()))


def main() -> None:
    print("times as fast  heap MB  files MB  wheel")
    cuobjdump = partial(list_code, conda_programs(["cuda-cuobjdump=12.9"]) / "cuobjdump")
    for requirement in WHEELS:
        with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
            with zipfile.ZipFile(download_wheel(requirement, "3.10", Path(folder))) as wheel:
                names = filter(LIBRARY.match, wheel.namelist())
                paths = [Path(wheel.extract(name, folder)) for name in names]
            tracemalloc.start()
            files = list(filter(has_gpu_code, paths))
            heap = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            ratios = [seconds(cuobjdump, files) / seconds(read_library, files) for _ in range(ROUNDS)]
            ratio = statistics.median(ratios)
            size = sum(file.stat().st_size for file in files)
            print(f"{ratio:13.1f} {heap / 2**20:8.1f} {size / 2**20:9.0f}  {requirement}", flush=True)


if __name__ == "__main__":
    main()
