"""Lists a cluster's GPUs with sinfo. Slurm knows the names that the site gave them, but not the driver."""

import re
import subprocess
from collections import Counter
from dataclasses import dataclass

TIME_LIMIT_S = 10

# Such as gpu:4, or gpu:a100:4(S:0-1).
_GPUS = re.compile(r"(?:^|,)(?:gres[:/])?gpu(?::([^:,(]+))?:(\d+)")


@dataclass(frozen=True)
class GpuNodes:
    partition: str
    # None where the site names no type.
    gpu: str | None
    per_node: int
    nodes: int


def gpus_in_slurm() -> list[GpuNodes]:
    """Return the GPU nodes, or an empty list if Slurm is not installed or does not answer."""
    command = ["sinfo", "--noheader", "--exact", "--format=%R|%D|%G"]
    try:
        result = subprocess.run(command, capture_output=True, text=True, timeout=TIME_LIMIT_S, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return []
    return read_sinfo(result.stdout)


def read_sinfo(text: str) -> list[GpuNodes]:
    counts: Counter[tuple[str, str | None, int]] = Counter()
    for partition, nodes, resources in re.findall(r"(?m)^(\S+)\|(\d+)\|(.*)", text):
        for gpu, per_node in _GPUS.findall(resources):
            counts[partition, gpu or None, int(per_node)] += int(nodes)
    return [GpuNodes(*kind, nodes) for kind, nodes in counts.items()]
