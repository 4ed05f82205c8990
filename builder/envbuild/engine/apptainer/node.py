"""Decides how much of this machine a build may use."""

import os
import random
import shlex
import shutil
import sys

_LOGIN_NODE_CPUS = 4


def is_login_node() -> bool:
    return shutil.which("sbatch") is not None and "SLURM_JOB_ID" not in os.environ


def processors(jobs: int | None) -> list[int]:
    """Choose the processors to run on. uv, compilers and frameworks all start one thread for each."""
    allowed = sorted(os.sched_getaffinity(0))
    # Some clusters do not restrict a job's CPU affinity to its allocation, so also read Slurm's variables.
    granted = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE") or ""
    default = int(granted) if granted.isdecimal() else _LOGIN_NODE_CPUS if is_login_node() else len(allowed)
    # Choose at random, or all users of a node would crowd onto its first few.
    return random.sample(allowed, max(1, min(jobs or default, len(allowed))))


def sbatch_command() -> str:
    """Return the command that submits this process's own command line as a Slurm job."""
    command = shlex.join([sys.executable, "-m", "envbuild", *sys.argv[1:]])
    return f"sbatch --cpus-per-task=8 --mem=32G --time=2:00:00 --wrap {shlex.quote(command)}"
