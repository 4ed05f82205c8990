"""Times `init` on 5,000 Python files, against merely parsing them."""

import itertools
import shutil
import statistics
import sys
import sysconfig
import tempfile
from pathlib import Path

from startup import ENVBUILD, measure

FILES = 5000
ROUNDS = 3
PARSE = "import ast, pathlib, sys\nfor path in pathlib.Path(sys.argv[1]).rglob('*.py'): ast.parse(path.read_bytes())"


def main() -> None:
    # Real code, much of which uses NumPy, so that the search for removed APIs has work to do.
    installed = Path(sysconfig.get_path("purelib"))
    sources = [
        path
        for package in ("numpy", "pydantic", "rich")
        for path in sorted((installed / package).rglob("*.py"))
    ]
    with tempfile.TemporaryDirectory() as scratch:
        for number, source in zip(range(FILES), itertools.cycle(sources), strict=False):
            copy = Path(scratch, f"p{number // 100}", f"m{number}.py")
            copy.parent.mkdir(exist_ok=True)
            shutil.copy(source, copy)
        Path(scratch, "requirements.txt").write_text("torch==2.1.0\nnumpy\n")
        init = [*ENVBUILD, "init", scratch, "--gpu", "a100", "--json", "-o", "-"]
        pairs = [
            (measure(init), measure([sys.executable, "-W", "ignore", "-c", PARSE, scratch]))
            for _ in range(ROUNDS)
        ]
    ratio = statistics.median(ours[0] / floor[0] for ours, floor in pairs)
    print(f"init takes {ratio:.2f} times as long as parsing, with {max(ours[1] for ours, _ in pairs):.0f} MB")


if __name__ == "__main__":
    main()
