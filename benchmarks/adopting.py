"""Times `init` on 5,000 Python files, against merely parsing them, and on a lock of 500 packages, against uv."""

import itertools
import shutil
import statistics
import sys
import sysconfig
import tempfile
from pathlib import Path

from uv import find_uv_bin

from startup import ENVBUILD, measure

FILES = 5000
PACKAGES = 500
ROUNDS = 3
PARSE = "import ast, pathlib, sys\nfor path in pathlib.Path(sys.argv[1]).rglob('*.py'): ast.parse(path.read_bytes())"


def time_lock() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_locked_project(Path(scratch))
        init = [*ENVBUILD, "init", scratch, "--gpu", "a100", "--json", "-o", "-"]
        export = [find_uv_bin(), "export", "--frozen", "--quiet", "--project", scratch]
        pairs = []
        for number in range(ROUNDS):
            # An edit keeps envbuild's cache of the parsed lock from answering.
            with Path(scratch, "uv.lock").open("a") as lock:
                lock.write(f"# {scratch} {number}\n")
            pairs.append((measure(init)[0], measure(export)[0]))
        size = Path(scratch, "uv.lock").stat().st_size / 2**20
    ours, floor = map(statistics.median, zip(*pairs, strict=True))
    print(
        f"init takes {ours:.2f} s on a uv.lock of {PACKAGES} packages ({size:.1f} MB); uv export takes {floor:.2f} s"
    )


def write_locked_project(folder: Path) -> None:
    """Write a project with a made-up lock, in which each package has three dependencies and twenty wheels."""
    names = ["torch", *(f"package{number}" for number in range(1, PACKAGES))]
    sha256 = "0" * 64

    def entry(name: str, source: str, needs: list[str], wheels: int) -> str:
        lines = ["[[package]]", f'name = "{name}"', 'version = "2.4.0"', f"source = {{ {source} }}"]
        lines += ["dependencies = [", *(f'    {{ name = "{need}" }},' for need in needs), "]", "wheels = ["]
        for build in range(wheels):
            url = f"https://files.example.org/packages/{sha256}/{name}-2.4.0-{build}-py3-none-any.whl"
            lines.append(f'    {{ url = "{url}", hash = "sha256:{sha256}", size = 1000 }},')
        return "\n".join([*lines, "]", ""])

    entries = ['version = 1\nrequires-python = ">=3.10"\n', entry("paper", 'virtual = "."', names, 0)]
    registry = 'registry = "https://index.example.org/simple"'
    entries += [entry(name, registry, names[after : after + 3], 20) for after, name in enumerate(names, 1)]
    (folder / "uv.lock").write_text("\n".join(entries))
    (folder / "pyproject.toml").write_text(
        f"[project]\nname = 'paper'\nversion = '2.4.0'\ndependencies = {names}\n"
    )
    (folder / "train.py").write_text("import torch\n")


def time_source() -> None:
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
    time_source()
    time_lock()
