"""The apptainer or singularity program, and running a script in a container that sees nothing of the host."""

import os
import re
import shlex
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from envbuild.core.errors import OutsideError
from envbuild.core.versions import v
from envbuild.engine.apptainer import node
from envbuild.engine.apptainer.scratch import Scratch
from envbuild.engine.processes import run_tethered
from envbuild.engine.programs import apptainer_program
from envbuild.engine.protocols import JobResult
from envbuild.engine.run_command import Mount, mount_option
from envbuild.machine.settings import Settings

# The first release with --mount. Apptainer began after it, and counts from 1.0.
OLDEST_SINGULARITY = "3.9"
SCRIPT_FOLDER = "/.envbuild/script"

# A site's module, or a container that envbuild runs in, sets these to bring things of the host in.
_OF_THE_HOST = re.compile(
    r"(APPTAINER|SINGULARITY)(ENV_.*|_(BIND|BINDPATH|MOUNT|NV|ROCM|OVERLAY|OVERLAYIMAGE|HOME|CONTAINLIBS"
    r"|ENV_FILE|FAKEROOT|SCRATCH|SCRATCHDIR|WRITABLE_TMPFS|COMPAT|OCI|UNSQUASH))"
)


@dataclass(frozen=True)
class Execution:
    # A .sif, or an image's folder.
    image: Path
    script: str
    mounts: Sequence[Mount] = ()
    env: dict[str, str] = field(default_factory=dict)
    flags: Sequence[str] = ()


class Client:
    def __init__(self, settings: Settings) -> None:
        found = apptainer_program()
        if found is None:
            raise OutsideError(
                "neither apptainer nor singularity is on PATH",
                "On a cluster, try `module load apptainer` or `module load singularity`.",
            )
        self.path, self._settings = Path(found), settings
        self.scratch = Scratch(settings.scratch_dir)
        self.processors = node.processors(settings.jobs)
        said = run_tethered([self.path, "--version"])
        stated = re.search(r"(\S+) version (\d+\.\d+[\w.]*)", said.stdout)
        self.name = "Apptainer" if stated and stated[1] == "apptainer" else "SingularityCE"
        self.version = stated[2] if stated else "0.0"
        release = ".".join(self.version.split(".")[:2])
        if self.name != "Apptainer" and v(release) < v(OLDEST_SINGULARITY):
            raise OutsideError(
                f"{self.path} is neither Apptainer nor SingularityCE {OLDEST_SINGULARITY} or later",
                "Load a newer module, or install conda-forge's `apptainer`.",
                tool_output=(said.stdout + said.stderr).strip()[:200],
            )

    def call(self, *arguments: str | Path, on_stderr: Callable[[str], None] | None = None) -> JobResult:
        return run_tethered([self.path, *arguments], self._environment(), self.processors, on_stderr)

    def execute(self, execution: Execution, on_stderr: Callable[[str], None] | None = None) -> JobResult:
        with self.scratch.folder_for("container") as folder:
            # In a file, since everyone on a node can read a command line, and Apptainer evaluates variables.
            exports = [f"export {name}={shlex.quote(value)}\n" for name, value in execution.env.items()]
            (folder / "script").mkdir()
            (folder / "script/run").write_text(
                "".join([*exports, execution.script]), "utf-8", "surrogateescape"
            )
            mounts = [Mount(folder / "script", SCRIPT_FOLDER, read_only=True), *execution.mounts]
            words = ["--silent", "exec", "--containall", "--no-home", "--no-mount=hostfs,/etc/localtime"]
            words += [f"--workdir={folder}", "--pwd=/", *self.user_flags, *execution.flags]
            words += [f"--mount={mount_option(mount)}" for mount in mounts]
            return self.call(*words, execution.image, "/bin/sh", f"{SCRIPT_FOLDER}/run", on_stderr=on_stderr)

    @property
    def user_flags(self) -> list[str]:
        # No step needs root's powers, and a root that lacks some of them could start no container.
        return ["--no-privs"] if os.getuid() == 0 else []

    def copy_tree(self, source: Path, target: Path) -> None:
        self.require("copying the image", "cp", "--archive", "--reflink=auto", source, target)

    def require(self, doing: str, *command: str | Path) -> JobResult:
        """Runs a program on the host."""
        ended = run_tethered(command, self._environment(), self.processors)
        if ended.status:
            fix = f"Check the room in {self.scratch.root}, and name another folder with --scratch-dir."
            raise OutsideError(f"{doing} failed:", fix, tool_output=last_lines(ended))
        return ended

    def tool(self, name: str) -> str:
        """One of the squashfs tools, which Apptainer needs too and may bring along."""
        found = shutil.which(name, path=os.pathsep.join(self._tool_folders))
        if found is None:
            raise OutsideError(
                f"{name} is not installed", "Install squashfs-tools, which conda-forge has too."
            )
        return found

    @cached_property
    def _tool_folders(self) -> list[str]:
        libexec = re.findall(r"(?m)^LIBEXECDIR=(.+)", self.call("buildcfg").stdout)
        own = [*(f"{folder}/apptainer/bin" for folder in libexec), str(self.path.resolve().parent)]
        return [*own, os.environ.get("PATH", ""), "/usr/sbin", "/sbin"]

    def _environment(self) -> dict[str, str]:
        env = {name: value for name, value in os.environ.items() if not _OF_THE_HOST.fullmatch(name)}
        prefix = "APPTAINER" if self.name == "Apptainer" else "SINGULARITY"
        # By default its downloads would go into the home folder.
        places = {f"{prefix}_CACHEDIR": self.scratch.kept / "layers", f"{prefix}_TMPDIR": self.scratch.work}
        return env | self._settings.network_variables() | {name: str(at) for name, at in places.items()}


def make_mount_point(tree: Path, target: str, is_file: bool = False) -> None:
    """Create the file or folder that a mount covers. Apptainer adds none to a writable image."""
    path = tree / target.lstrip("/")
    if not path.resolve().is_relative_to(tree.resolve()):
        raise OutsideError(f"{target} is a link that leads out of the image", "Use another base image.")
    (path.parent if is_file else path).mkdir(parents=True, exist_ok=True)
    if is_file:
        path.touch()


def last_lines(ended: JobResult) -> str:
    return "\n".join(f"  {line}" for line in (ended.stderr or ended.stdout).strip().splitlines()[-10:])
