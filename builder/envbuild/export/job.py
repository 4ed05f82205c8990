"""The job that every export describes: an image, its command and its resources."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from envbuild.lock.model import Lock
from envbuild.render.recipe import START

PORT = 29500
# These scripts run in the container, before the command in "$@", with NODES, NODE_RANK and HOSTS (names, with commas).
_MULTI_NODE_SETUP = {
    "torch": """\
export PET_NNODES="$NODES" PET_NODE_RANK="$NODE_RANK" PET_NPROC_PER_NODE={processes}
export PET_MASTER_ADDR="${{HOSTS%%,*}}" PET_MASTER_PORT="$PORT"
case "${{1##*/}}" in python*) set -- torchrun --no_python "$@" ;; esac
""",
    "jax": """\
export JAX_COORDINATOR_ADDRESS="${{HOSTS%%,*}}:$PORT"
export JAX_NUM_PROCESSES="${{SLURM_NTASKS:-$NODES}}" JAX_PROCESS_ID="${{SLURM_PROCID:-$NODE_RANK}}"
""",
    "tensorflow": """\
workers=
for host in $(echo "$HOSTS" | tr , " "); do workers="$workers,\\"$host:$PORT\\""; PORT=$((PORT + 1)); done
config='{{"cluster": {{"worker": [%s]}}, "task": {{"type": "worker", "index": %s}}}}'
export TF_CONFIG="$(printf "$config" "${{workers#,}}" "$NODE_RANK")"
""",
}


@dataclass(frozen=True)
class Folder:
    # Any ${VARIABLE} stays unexpanded, since the export is for another machine.
    source: str
    target: str
    read_only: bool

    def source_as(self, variable: str, quote: Callable[[str], str] = str) -> str:
        """Return the source in a platform's syntax. `variable` is its reference to a variable called NAME."""
        source = re.sub(r"^~(?=/|$)", "${HOME}", self.source).replace("$$", "\0")
        # The pieces alternate between plain text and the names of variables.
        pieces = re.split(r"\$\{?([A-Za-z_]\w*)\}?", source)
        return "".join(
            variable.replace("NAME", piece) if index % 2 else quote(piece.replace("\0", "$"))
            for index, piece in enumerate(pieces)
            if piece
        )


@dataclass(frozen=True)
class Job:
    name: str
    lock: Lock
    image: str
    command: tuple[str, ...]
    folders: tuple[Folder, ...]
    # The number of GPUs on each node.
    gpus: int
    nodes: int
    # The folder at /workspace, for the platforms that mount one. A relative path starts where the export is used.
    workspace: str = "."
    # The hashes of the files from which the patched and built ones among `folders` were made.
    originals: dict[Path, str] = field(default_factory=dict)
    # Whether the command must be started by the image's `envbuild-start`, which finds the image's code.
    needs_launcher: bool = False

    @property
    def label(self) -> str:
        """Return the name in the form of a host name, which every platform accepts."""
        return slug(self.name)

    @property
    def framework(self) -> str:
        return self.lock.plan.framework.name

    @property
    def smoke(self) -> str:
        return f"envbuild-smoke --device {'gpu' if self.gpus else 'cpu'}"

    @property
    def launcher(self) -> str:
        """Return shell text that connects the nodes, and then runs the command."""
        setup = _MULTI_NODE_SETUP[self.framework].format(processes=self.gpus or 1) if self.nodes > 1 else ""
        return f'{setup}exec {f"{START} " if self.needs_launcher else ""}"$@"\n'


def edit_check(job: Job, target: str, root: str = "") -> list[str]:
    """Return shell lines that stop the job if a mounted copy would hide an edit. `root` precedes each path."""
    lines = []
    for path, sha256 in job.originals.items():
        message = f"{path} was edited. Write this file again with `envbuild export {target} --force`."
        unchanged = f'[ "$(sha256sum < {shlex.quote(f"{root}{path}")})" = "{sha256}  -" ]'
        lines.append(f"{unchanged} || {{ echo {shlex.quote(message)} >&2; exit 2; }}")
    return lines


def slug(text: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "-", text.lower())[:48].strip("-")
    return name if name[:1].isalpha() else f"job-{name}".rstrip("-")
