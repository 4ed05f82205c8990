"""The ways to build one stack that `building.py` compares. Each installs the same files on the same base."""

import os
import subprocess
import sys
import tempfile
import time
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
    """A profile that is ready to build, and the lock that it has or will come to."""

    profile: Path
    lock: Lock

    @property
    def pins(self) -> str:
        return "".join(f"{wheel.name}=={wheel.version}\n" for wheel in self.lock.wheels)


def timed(*command: object, cwd: Path | None = None, **variables: str) -> float:
    started = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=os.environ | variables, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(
            f"{command} ended with status {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
        )
    return time.perf_counter() - started


def envbuild(*arguments: object) -> float:
    return timed(sys.executable, "-m", "envbuild", *arguments)


def with_defaults(job: Job) -> float:
    return envbuild("build", job.profile, "--no-verify")


def with_sdk(job: Job) -> float:
    return envbuild("build", job.profile, "--no-verify", "--builder", "sdk")


def with_buildx(job: Job) -> float:
    return envbuild("build", job.profile, "--no-verify", "--builder", "buildx")


def by_hand(job: Job) -> float:
    return _on_buildkit(job, "by-hand", CAREFUL.format(base=_base(job), python=INSTALL_PYTHON))


def with_hpccm(job: Job) -> float:
    import hpccm

    stage = hpccm.Stage()
    stage += hpccm.primitives.baseimage(image=_base(job), _distro="ubuntu22")
    # Its own conda block downloads Miniconda, which would give it another Python than the others have.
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
    "default": with_defaults,
    "sdk": with_sdk,
    "buildx": with_buildx,
    "by hand": by_hand,
    "hpccm": with_hpccm,
}


def without_container(job: Job) -> float:
    """The floor: Python, and then uv with bytecode, straight onto this machine's disk."""
    with tempfile.TemporaryDirectory(dir=job.profile.parent) as scratch:
        return _install_into(Path(scratch), job)


def _install_into(scratch: Path, job: Job) -> float:
    folder = _context(job, "floor")
    mamba = ["setup/micromamba", "create", "--yes", "--no-rc", "--ssl-verify", folder / "setup/ca.pem"]
    places = [
        "--root-prefix",
        scratch / "mamba",
        "--prefix",
        scratch / "python",
        "--file",
        "setup/python.txt",
    ]
    install = [find_uv_bin(), "pip", "install", "--no-config", "--no-deps", "--compile-bytecode"]
    wanted = [
        "--cache-dir",
        scratch / "uv",
        "--python",
        scratch / "python/bin/python",
        "-r",
        "requirements.txt",
    ]
    return timed(*mamba, *places, cwd=folder, HOME=str(scratch)) + timed(*install, *wanted, cwd=folder)


def _base(job: Job) -> str:
    return load_settings({}).image(job.lock.plan.base_image)


def _on_buildkit(job: Job, name: str, dockerfile: str) -> float:
    folder = _context(job, name)
    (folder / "Dockerfile").write_text(dockerfile)
    flags = [
        "--load",
        "--network=host",
        f"--platform={job.lock.platform}",
        f"--tag={name}/{job.profile.stem}",
    ]
    return timed("docker-buildx", "build", *flags, folder)


def _context(job: Job, name: str) -> Path:
    """A peer is handed micromamba and the pinned lists, and pays for neither."""
    folder, settings = job.profile.with_suffix(f".{name}"), load_settings({})
    if not folder.exists():
        context = bootstrap_files("setup", job.lock, settings, Progress())
        urls = [f"{channel_url(settings)}/{each.file}" for each in job.lock.conda["python"].packages]
        context.add_text("setup/python.txt", "\n".join(["@EXPLICIT", *urls, ""]))
        context.write_folder(folder)
    requirements = folder / "requirements.txt"
    if not requirements.exists() or requirements.read_text() != job.pins:
        requirements.write_text(job.pins)
    return folder
