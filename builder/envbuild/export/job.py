"""What every export describes: an image, its command and its resources."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from envbuild.lock.model import Lock
from envbuild.render.recipe import START

PORT = 29500
# Each runs in the container, before the command in "$@", with NODES, NODE_RANK and HOSTS (names, with commas).
_WIRING = {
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
    # As the profile has it, with any ${VARIABLE}: the export is for another machine.
    source: str
    target: str
    read_only: bool

    def pieces(self) -> list[str]:
        """Plain text and the names of variables, in turns."""
        source = re.sub(r"^~(?=/|$)", "${HOME}", self.source).replace("$$", "\0")
        parts = re.split(r"\$\{?([A-Za-z_]\w*)\}?", source)
        return [part.replace("\0", "$") for part in parts]


@dataclass(frozen=True)
class Job:
    name: str
    lock: Lock
    image: str
    command: tuple[str, ...]
    folders: tuple[Folder, ...]
    # On each node.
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
        """The name as a host's, which suits every platform."""
        return slug(self.name)

    @property
    def framework(self) -> str:
        return self.lock.plan.framework.name

    @property
    def smoke(self) -> str:
        return f"envbuild-smoke --device {'gpu' if self.gpus else 'cpu'}"

    @property
    def launcher(self) -> str:
        """Shell text that joins the nodes, and then becomes the command."""
        wiring = _WIRING[self.framework].format(processes=self.gpus or 1) if self.nodes > 1 else ""
        return f'{wiring}exec {f"{START} " if self.needs_launcher else ""}"$@"\n'


def edit_check(job: Job, target: str, root: str = "") -> list[str]:
    """Return shell lines that stop the job if a mounted copy would hide an edit. `root` precedes each path."""
    lines = []
    for path, sha256 in job.originals.items():
        stale = shlex.quote(
            f"{path} was edited. Write this file again with `envbuild export {target} --force`."
        )
        unchanged = f'[ "$(sha256sum < {shlex.quote(f"{root}{path}")})" = "{sha256}  -" ]'
        lines.append(f"{unchanged} || {{ echo {stale} >&2; exit 2; }}")
    return lines


def slug(text: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "-", text.lower())[:48].strip("-")
    return name if name[:1].isalpha() else f"job-{name}".rstrip("-")
