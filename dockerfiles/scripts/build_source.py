"""Builds the source beside this script: build_source.py describe|describe-isolated|compile|compile-cuda.

`describe` prints its metadata. `compile` leaves its wheel in /wheels, and needs `online tools` to have run.
Only the installation of the build tools may use credentials. The source's own code never sees them.
"""

from __future__ import annotations

import importlib
import json
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from typing import Any

from build_environment import environment

HERE = Path(__file__).parent
JOB = json.loads((HERE / "job.json").read_bytes())
# The image has the source here too, so that a patch and a compiler's message name the same files.
SOURCE = Path("/src")
SECRETS = Path("/run/secrets")
BOOTSTRAP = "/opt/envbuild/bootstrap"
ONLINE = f"{BOOTSTRAP}/online"
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
_ERROR = re.compile(
    r"\b(fatal )?error( #[\w-]+)?: (?!command|subprocess|metadata|failed)|^\s*\w+(Error|Exception)\b|nvcc fatal"
    r"|undefined reference|ld: cannot find|Killed|^\s*Error compiling Cython"
)


def unpacked(project: str) -> Path:
    path = HERE / "source" / project
    if path.is_dir():
        shutil.rmtree(SOURCE, ignore_errors=True)
        shutil.copytree(HERE / "source", SOURCE, symlinks=True)
        return SOURCE / project
    archive: Any = zipfile.ZipFile(path) if zipfile.is_zipfile(path) else tarfile.open(path)  # noqa: SIM115
    with archive:
        archive.extractall(SOURCE)
    inside = list(SOURCE.iterdir())
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else SOURCE


def run(command: list[Any], env: dict[str, str] | None = None) -> None:
    """Run a command. If it fails, repeat its first real error, since the user is shown only the last lines."""
    lines = []
    with subprocess.Popen(
        list(map(str, command)), env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    ) as process:
        for line in process.stdout or ():
            lines.append(line.rstrip()[:400])
            print(lines[-1], file=sys.stderr, flush=True)
    if process.returncode:
        sys.exit("\n".join([f"Failed to build `{JOB['name']}`", *first_error(lines)]))


def first_error(lines: list[str]) -> list[str]:
    index = next((index for index, line in enumerate(lines) if _ERROR.search(line)), None)
    if index is None:
        return ["The build failed."]
    # Python prints the offending code before an error, and a compiler prints it after.
    is_exception = re.match(r"\s*\w+(Error|Exception)\b", lines[index])
    shown = lines[max(index - 4, 0) : index + 2] if is_exception else lines[index : index + 8]
    return ["The first error:", *(line for line in shown if line.strip())]


def secrets() -> list[Path]:
    return [path for path in (SECRETS / "netrc", SECRETS / "mirrors") if path.exists()]


def remove_secrets() -> None:
    for path in secrets():
        path.unlink()


def build_requirements(project: Path) -> list[str]:
    """Return the build tools that pyproject.toml asks for, or the defaults for a bare setup.py."""
    toml = importlib.import_module("tomllib" if sys.version_info >= (3, 11) else "pip._vendor.tomli")
    file = project / "pyproject.toml"
    pyproject = toml.loads(file.read_text("utf-8")) if file.exists() else {}
    return [*pyproject.get("build-system", {}).get("requires", ["setuptools>=40.8.0"]), "wheel"]


def describe_isolated(project: Path) -> None:
    dated = [f"--exclude-newer={JOB['as_of']}T23:59:59Z"] if JOB["as_of"] else []
    install = ["uv", "pip", "install", "--no-config", "--python", sys.executable, *dated]
    if secrets():
        # In an isolated build, the uv that fetches the tools also starts the script.
        run(
            [
                ONLINE,
                "download",
                *install,
                "--upgrade",
                "--only-binary=:all:",
                "--",
                *build_requirements(project),
            ]
        )
        install.append("--no-build-isolation")
    remove_secrets()
    run([*install, "--no-deps", "--target=/described", project])
    sys.stdout.buffer.write(next(Path("/described").glob("*-info/METADATA")).read_bytes())


def describe(project: Path, env: dict[str, str]) -> None:
    flags = ["--dry-run", "--report=/report.json", "--no-deps", "--no-build-isolation"]
    run([*PIP, "install", *flags, project], env)
    metadata = json.loads(Path("/report.json").read_bytes())["install"][0]["metadata"]
    print(f"Name: {metadata['name']}\nVersion: {metadata['version']}")
    for key, field in (("requires_dist", "Requires-Dist"), ("provides_extra", "Provides-Extra")):
        print("".join(f"{field}: {value}\n" for value in metadata.get(key, [])), end="")


def main(verb: str) -> None:
    project = unpacked(JOB["project"])
    if verb == "describe-isolated":
        return describe_isolated(project)
    if verb == "describe":
        run([ONLINE, "tools"])
        remove_secrets()
        return describe(project, environment(JOB, with_cuda=JOB["cuda"] is not None))
    if (HERE / "patches.json").exists():
        run([sys.executable, HERE / "apply_patches.py", HERE / "patches.json", SOURCE])
    # An earlier build on the user's machine may have left files for another Python or GPU.
    for stale in project.glob("build/*.linux-*"):
        shutil.rmtree(stale, ignore_errors=True)
    env = environment(JOB, with_cuda=verb == "compile-cuda")
    print(f"Compiling with {env['MAX_JOBS']} jobs", file=sys.stderr, flush=True)
    recording = [sys.executable, f"{BOOTSTRAP}/record_reads.py", f"/wheels/reads-{JOB['name']}.json"]
    flags = ["--verbose", "--no-deps", "--no-build-isolation", "--wheel-dir=/wheels"]
    return run([*recording, *PIP, "wheel", *flags, project], env)


if __name__ == "__main__":
    main(sys.argv[1])
