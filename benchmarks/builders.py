"""The ways to build one stack that `building.py` compares. Each installs the same files on the same base."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from uv import find_uv_bin

from envbuild.builds.context import bootstrap_files
from envbuild.core.progress import Progress
from envbuild.lock.conda import channel_url
from envbuild.lock.model import Lock
from envbuild.machine.settings import load_settings

INSTALL_PYTHON = (
    "/setup/micromamba create --yes --quiet --ssl-verify /setup/ca.pem --root-prefix /tmp/mamba"
    " --prefix /opt/python --file /setup/python.txt && rm -rf /tmp/mamba"
)
CAREFUL = """FROM {base}
RUN --mount=source=setup,target=/setup {python}
ENV PATH=/opt/python/bin:$PATH PIP_CERT=/ca.pem
COPY requirements.txt setup/ca.pem /
RUN --mount=type=cache,target=/root/.cache/pip pip install --no-deps -r /requirements.txt
"""


@dataclass(frozen=True)
class Job:
    """A profile that is ready to build, with the lock that it has or that the build will write."""

    profile: Path
    lock: Lock

    @property
    def pins(self) -> str:
        return "".join(f"{wheel.name}=={wheel.version}\n" for wheel in self.lock.wheels)


def timed(*command: object, cwd: Path | None = None, **variables: str) -> float:
    started = time.perf_counter()
    words = list(map(str, command))
    result = subprocess.run(words, cwd=cwd, env=os.environ | variables, capture_output=True, text=True)
    if result.returncode:
        output = result.stdout[-2000:] + result.stderr[-2000:]
        sys.exit(f"{command} failed with exit status {result.returncode}:\n{output}")
    return time.perf_counter() - started


def envbuild(*arguments: object) -> float:
    return timed(sys.executable, "-m", "envbuild", *arguments)


def with_envbuild(*flags: str) -> Callable[[Job], float]:
    return lambda job: envbuild("build", job.profile, "--no-verify", *flags)


def by_hand(job: Job) -> float:
    return _on_buildkit(job, "by-hand", CAREFUL.format(base=_base(job), python=INSTALL_PYTHON))


def with_hpccm(job: Job) -> float:
    import hpccm

    stage = hpccm.Stage()
    stage += hpccm.primitives.baseimage(image=_base(job), _distro="ubuntu22")
    # hpccm's own conda block downloads Miniconda, which would give it another Python than the others have.
    stage += hpccm.primitives.copy(src="setup", dest="/setup")
    stage += hpccm.primitives.shell(commands=[INSTALL_PYTHON])
    stage += hpccm.primitives.environment(
        variables={"PATH": "/opt/python/bin:$PATH", "PIP_CERT": "/setup/ca.pem"}
    )
    stage += hpccm.building_blocks.pip(
        requirements="requirements.txt", ospackages=[], install_args=["--no-deps"]
    )
    return _on_buildkit(job, "hpccm", f"{stage}\n")


BY_NAME = {
    "default": with_envbuild(),
    "sdk": with_envbuild("--builder", "sdk"),
    "buildx": with_envbuild("--builder", "buildx"),
    "by hand": by_hand,
    "hpccm": with_hpccm,
}


def without_container(job: Job) -> float:
    """Time the lower bound: Python, and then uv with bytecode, installed straight onto this machine's disk."""
    folder = _context(job, "floor")
    mamba = ["setup/micromamba", "create", "--yes", "--no-rc", "--ssl-verify", str(folder / "setup/ca.pem")]
    uv = [find_uv_bin(), "pip", "install", "--no-config", "--no-deps", "--compile-bytecode"]
    with tempfile.TemporaryDirectory(dir=job.profile.parent) as scratch:
        mamba += [f"--root-prefix={scratch}/mamba", f"--prefix={scratch}/python", "--file=setup/python.txt"]
        uv += [f"--cache-dir={scratch}/uv", f"--python={scratch}/python/bin/python", "-r", "requirements.txt"]
        return timed(*mamba, cwd=folder, HOME=scratch) + timed(*uv, cwd=folder)


def _base(job: Job) -> str:
    return load_settings({}).image(job.lock.plan.base_image)


def _on_buildkit(job: Job, name: str, dockerfile: str) -> float:
    folder = _context(job, name)
    (folder / "Dockerfile").write_text(dockerfile)
    flags = ["--load", "--network=host", f"--platform={job.lock.platform}"]
    return timed("docker-buildx", "build", *flags, f"--tag={name}/{job.profile.stem}", folder)


def _context(job: Job, name: str) -> Path:
    """Return a rival's build folder. It gets micromamba and the pinned lists without being timed for them."""
    folder = job.profile.with_suffix(f".{name}")
    settings = load_settings({})
    if not folder.exists():
        context = bootstrap_files("setup", job.lock, settings, Progress())
        urls = [f"{channel_url(settings)}/{package.file}" for package in job.lock.conda["python"].packages]
        context.add_text("setup/python.txt", "\n".join(["@EXPLICIT", *urls, ""]))
        context.write_folder(folder)
    requirements = folder / "requirements.txt"
    if not requirements.exists() or requirements.read_text() != job.pins:
        requirements.write_text(job.pins)
    return folder
