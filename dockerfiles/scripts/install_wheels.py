"""Installs one layer's wheels inside the image."""

from __future__ import annotations

import argparse
import compileall
import csv
import filecmp
import json
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

SITE = Path(sysconfig.get_path("purelib"))
READS = Path("/opt/envbuild/reads")
DOWNLOADS = 8
LARGE_BYTES = 4 * 2**20
REFUSED_BOUNDS = re.compile(
    r"Failed to parse metadata from built wheel|error in \S+ setup command: '\w+_requires?'"
)
COMPILERS = ("c++", "g++", "clang++", "nvcc")

# `online` sets this. A key is a site's URL, or `prebuilt` for all the sites of prebuilt extensions.
MIRRORS = dict(word.partition("=")[::2] for word in os.environ.get("ENVBUILD_MIRRORS", "").split())
PREBUILT = "  # prebuilt"


def run(*command: str | Path) -> None:
    exit_unless_zero(subprocess.call(command))


def exit_unless_zero(status: int) -> None:
    if status:
        # A signal is reported as a shell would report it.
        sys.exit(status if status > 0 else 128 - status)


def uv_pip(verb: str, *arguments: str | Path) -> list[str]:
    return ["uv", "pip", verb, "--python", sys.executable, "--no-config", *map(str, arguments)]


def site_under(prefix: Path) -> Path:
    return prefix / SITE.relative_to(sys.prefix)


def mirrored(line: str) -> str:
    if line.endswith(PREBUILT):
        mirror = MIRRORS.get("prebuilt")
        return re.sub(r"https?://", lambda _: f"{mirror}/", line, count=1) if mirror else line
    for site, mirror in MIRRORS.items():
        line = line.replace(f" {site}/", f" {mirror}/")
    return line


def through_mirrors(lists: list[Path], scratch: Path) -> list[Path]:
    """Return copies of the lists that name this machine's mirrors. Only the originals stay in the image."""
    for requirements in lists:
        for path in requirements.parent.glob(f"{requirements.stem}.*"):
            lines = map(mirrored, path.read_text("utf-8").splitlines())
            (scratch / path.name).write_text("\n".join(lines), "utf-8")
    return [scratch / requirements.name for requirements in lists]


def restore_origins(lists: list[Path], site: Path) -> None:
    """Put the lock's URL in place of a mirror's, where the installer has recorded one."""
    lines = (line for requirements in lists for line in requirements.read_text("utf-8").splitlines())
    urls = {words[0]: words[2] for words in map(str.split, lines) if words[1:2] == ["@"]}
    for record in site.glob("*.dist-info/direct_url.json"):
        url = urls.get(re.sub(r"[_.]+", "-", record.parent.name.partition("-")[0].lower()), "")
        if url.startswith("file:") and "/archives/" in url:
            # It came from an index, so `pip freeze` should give its version.
            record.unlink()
        elif url.startswith("http"):
            origin = {**json.loads(record.read_bytes()), "url": url}
            record.unlink()
            record.write_text(json.dumps(origin))


def install_in_sequence(lists: list[Path], prefix: Path | None) -> None:
    for requirements in lists:
        more = requirements.with_suffix(".flags")
        flags = more.read_text().split() if more.exists() else []
        if prefix:
            flags.append(f"--prefix={prefix}")
        command = uv_pip("install", "--no-deps", "--requirements", requirements, *flags)
        status, stderr = run_and_capture(command)
        if status and REFUSED_BOUNDS.search(stderr):
            status = run_with_fixed_bounds(command)
        exit_unless_zero(status)


def run_and_capture(command: list[str]) -> tuple[int, str]:
    lines = []
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace") as process:
        for line in process.stderr or ():
            lines.append(line)
            print(line, end="", file=sys.stderr, flush=True)
    return process.returncode, "".join(lines)


def run_with_fixed_bounds(command: list[str]) -> int:
    print("Building again, with the setup script's invalid version bounds fixed", file=sys.stderr, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(Path(__file__).with_name("fix_bounds.py"), Path(folder, "sitecustomize.py"))
        # The cache holds the wheel that was refused.
        return subprocess.call(command, env={**os.environ, "PYTHONPATH": folder, "UV_NO_CACHE": "1"})


def install_side_by_side(lists: list[Path]) -> None:
    """Run one uv for each list, since uv hashes its downloads on one core. Each locks a prefix of its own."""

    def install(requirements: Path, prefix: Path) -> subprocess.CompletedProcess[str]:
        command = uv_pip("install", "--no-deps", "--requirements", requirements, f"--prefix={prefix}")
        return subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace")

    print(f"Downloading {len(lists)} wheels", flush=True)
    with tempfile.TemporaryDirectory(dir=sys.prefix) as scratch, ThreadPoolExecutor(DOWNLOADS) as pool:
        prefixes = [Path(scratch, requirements.stem) for requirements in lists]
        # Results are printed in order, so that an error is the step's last output.
        for result, prefix in zip(pool.map(install, lists, prefixes), prefixes):
            print(result.stderr, end="", flush=True)
            exit_unless_zero(result.returncode)
            adopt(prefix, "--link")


def added_files(site: Path, before: set[tuple[Path, int]]) -> list[Path]:
    lines = (line for record, _ in records(site) - before for line in record.read_text("utf-8").splitlines())
    return [site / row[0] for row in csv.reader(lines) if row and not row[0].startswith("..")]


def records(site: Path) -> set[tuple[Path, int]]:
    return {(path, path.stat().st_mtime_ns) for path in site.glob("*.dist-info/RECORD")}


def link_copies(files: list[Path]) -> None:
    """Replace identical libraries with hard links. A wheel cannot hold links, so some hold several copies."""
    # Link only within a folder: the loader takes two links for one library, whose $ORIGIN is the first's.
    alike: dict[tuple[Path, int], list[Path]] = {}
    # Two wheels may list the same file.
    for path in sorted(path for path in set(files) if {".so", ".bc"}.intersection(path.suffixes)):
        if path.is_file() and path.stat().st_size >= LARGE_BYTES:
            alike.setdefault((path.parent, path.stat().st_size), []).append(path)
    for first, *others in alike.values():
        for other in others:
            if filecmp.cmp(first, other, shallow=False):
                other.unlink()
                os.link(first, other)


def compile_modules(files: list[Path]) -> None:
    """Compile all modules but the packages' own tests, since a container cannot keep the bytecode that it makes."""
    modules = [str(path) for path in files if path.suffix == ".py" and "tests" not in path.parts]
    workers = min(len(os.sched_getaffinity(0)), 16)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        list(pool.map(partial(compileall.compile_file, quiet=2), modules, chunksize=16))
    print(f"Compiled {len(modules)} modules")


def adopt(prefix: Path, *flags: str) -> None:
    """Move a prefix's packages into Python, replacing any of the same name that came with Python."""

    def names(site: Path) -> set[str]:
        return {path.name.partition("-")[0].lower().replace(".", "_") for path in site.glob("*-info")}

    replaced = names(SITE) & names(site_under(prefix))
    if replaced:
        run(*uv_pip("uninstall", *sorted(replaced)))
    run("cp", "--archive", "--remove-destination", *flags, f"{prefix}/.", sys.prefix)


def drop_orphaned_hook() -> None:
    """An old setuptools that replaces conda's leaves this file behind, and every start of Python then complains."""
    hook = SITE / "distutils-precedence.pth"
    if hook.exists() and not (SITE / "_distutils_hack/__init__.py").exists():
        hook.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the layer's requirements files, or an extension's wheel")
    parser.add_argument("--headers", help="a folder in site-packages to drop, unless there is a compiler")
    parser.add_argument("--prefix", type=Path, help="install apart from Python, for --adopt")
    parser.add_argument("--adopt", action="store_true", help="the folder is such a prefix")
    parser.add_argument("--side-by-side", action="store_true", help="each file names one large wheel")
    arguments = parser.parse_args()
    if arguments.adopt:
        adopt(arguments.folder)
        return drop_orphaned_hook()
    site = site_under(arguments.prefix) if arguments.prefix else SITE
    lists = sorted(arguments.folder.glob("*.txt"))
    before = records(site)
    compiled = list(arguments.folder.glob("*.whl"))
    if compiled:
        run(*uv_pip("install", "--no-deps", *compiled))
        for record in arguments.folder.glob("reads-*.json"):
            READS.mkdir(exist_ok=True)
            shutil.copy(record, READS / record.name.replace("reads-", "extension-", 1))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            copies = through_mirrors(lists, Path(scratch))
            if arguments.side_by_side:
                install_side_by_side(copies)
            else:
                install_in_sequence(copies, arguments.prefix)
        restore_origins(lists, site)
    drop_orphaned_hook()
    files = added_files(site, before)
    if arguments.headers and not any(map(shutil.which, COMPILERS)):
        shutil.rmtree(SITE / arguments.headers, ignore_errors=True)
    link_copies(files)
    return compile_modules(files)


if __name__ == "__main__":
    main()
