"""A real Slurm cluster on loopback: one controller, and two nodes that are both this machine."""

import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from rig.system import RigError, free_port, is_root, program, service


@contextmanager
def local_slurm() -> Iterator[dict[str, str]]:
    """Start the cluster, and yield the variables that point Slurm's commands at it."""
    if not is_root():
        raise RigError("Only root can start Slurm's node daemon.")
    munged = program("munged", "munge")
    controller = program("slurmctld", "slurmctld")
    worker = program("slurmd", "slurmd")
    program("sbatch", "slurm-client")
    # A job's processes find each other by these names, so both must lead here.
    nodes = ("127.0.0.2", "127.0.0.3")
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as running:
        root = Path(scratch)
        # Other users submit jobs too.
        root.chmod(0o755)
        (root / "key").write_bytes(os.urandom(64))
        (root / "key").chmod(0o600)
        (root / "slurm.conf").write_text(_configuration(root, nodes))
        # Slurm wants a device file for each GPU, and never opens it.
        (root / "gres.conf").write_text("Name=gpu Type=a100 File=/dev/null\n")
        env = {"SLURM_CONF": str(root / "slurm.conf")}

        def are_idle(count: int) -> bool:
            command = ["sinfo", "--noheader", "--Node", "--format=%t"]
            states = subprocess.run(command, env=os.environ | env, capture_output=True, text=True).stdout
            return states.split().count("idle") >= count

        files = {"socket": "munge", "key-file": "key", "pid-file": "munge.pid", "seed-file": "seed"}
        munge = [munged, "--foreground", "--force"]
        munge += [f"--{flag}={root / name}" for flag, name in files.items()]
        running.enter_context(service(munge, root / "munge.log", (root / "munge").exists))
        daemon = ["-D", "-f", env["SLURM_CONF"]]
        has_started = (root / "controller.pid").exists
        running.enter_context(service([controller, *daemon], root / "controller.log", has_started))
        for count, node in enumerate(nodes, 1):
            ready = partial(are_idle, count)
            running.enter_context(service([worker, *daemon, "-N", node], root / f"{node}.log", ready))
        yield env


def _configuration(root: Path, nodes: tuple[str, ...]) -> str:
    settings = {
        "ClusterName": "rig",
        "SlurmctldHost": f"{socket.gethostname().partition('.')[0]}(127.0.0.1)",
        "SlurmctldPort": free_port(),
        "CommunicationParameters": "NoInAddrAny,NoCtldInAddrAny",
        "AuthInfo": f"socket={root}/munge",
        "StateSaveLocation": root / "state",
        "SlurmdSpoolDir": root / "spool-%n",
        "SlurmctldPidFile": root / "controller.pid",
        "SlurmdPidFile": root / "%n.pid",
        "ProctrackType": "proctrack/linuxproc",
        "TaskPlugin": "task/none",
        "GresTypes": "gpu",
        "MpiDefault": "none",
        "SlurmdParameters": "config_overrides",
    }
    lines = [f"{name}={value}" for name, value in settings.items()]
    lines += [
        f"NodeName={node} NodeAddr=127.0.0.1 Port={free_port()} CPUs=2 Gres=gpu:a100:1" for node in nodes
    ]
    return "\n".join([*lines, "PartitionName=all Nodes=ALL Default=YES State=UP", ""])
