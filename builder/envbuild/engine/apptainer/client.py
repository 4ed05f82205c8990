"""Calls apptainer or singularity, and runs scripts in containers that see nothing of the host."""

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

# This is the first release with --mount. Every Apptainer has it.
OLDEST_SINGULARITY = "3.9"
SCRIPT_FOLDER = "/.envbuild/script"

# A cluster's `module load` or an outer container may set these variables. They are removed, because they would expose
# the host's files and settings to the container.
_HOST_VARIABLES = re.compile(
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
        program = apptainer_program()
        if program is None:
            raise OutsideError(
                "neither apptainer nor singularity is on PATH",
                "On a cluster, try `module load apptainer` or `module load singularity`.",
            )
        self.path = Path(program)
        self._settings = settings
        self.scratch = Scratch(settings.scratch_dir)
        self.processors = node.processors(settings.jobs)
        output = run_tethered([self.path, "--version"])
        match = re.search(r"(\S+) version (\d+\.\d+[\w.]*)", output.stdout)
        self.name = "Apptainer" if match and match[1] == "apptainer" else "SingularityCE"
        self.version = match[2] if match else "0.0"
        release = ".".join(self.version.split(".")[:2])
        if self.name != "Apptainer" and v(release) < v(OLDEST_SINGULARITY):
            raise OutsideError(
                f"{self.path} is neither Apptainer nor SingularityCE {OLDEST_SINGULARITY} or later",
                "Load a newer module, or install conda-forge's `apptainer`.",
                tool_output=(output.stdout + output.stderr).strip()[:200],
            )

    def call(self, *arguments: str | Path, on_stderr: Callable[[str], None] | None = None) -> JobResult:
        return run_tethered([self.path, *arguments], self._environment(), self.processors, on_stderr)

    def execute(self, execution: Execution, on_stderr: Callable[[str], None] | None = None) -> JobResult:
        with self.scratch.folder_for("container") as folder:
            # The script exports the variables. On the command line, anyone on the node could read their
            # values, and Apptainer would expand any `$` in them.
            exports = [f"export {name}={shlex.quote(value)}\n" for name, value in execution.env.items()]
            (folder / "script").mkdir()
            script = "".join([*exports, execution.script])
            (folder / "script/run").write_text(script, "utf-8", "surrogateescape")
            mounts = [Mount(folder / "script", SCRIPT_FOLDER, read_only=True), *execution.mounts]
            arguments = ["--silent", "exec", "--containall", "--no-home", "--no-mount=hostfs,/etc/localtime"]
            arguments += [f"--workdir={folder}", "--pwd=/", *self.user_flags, *execution.flags]
            arguments += [f"--mount={mount_option(mount)}" for mount in mounts]
            return self.call(
                *arguments, execution.image, "/bin/sh", f"{SCRIPT_FOLDER}/run", on_stderr=on_stderr
            )

    @property
    def user_flags(self) -> list[str]:
        # Drop root's capabilities. No step needs them, and a root user who lacks some could not start a container.
        return ["--no-privs"] if os.getuid() == 0 else []

    def copy_tree(self, source: Path, target: Path) -> None:
        self.require("copying the image", "cp", "--archive", "--reflink=auto", source, target)

    def require(self, action: str, *command: str | Path) -> JobResult:
        """Run a program on the host, and raise if it fails."""
        result = run_tethered(command, self._environment(), self.processors)
        if result.status:
            fix = f"Check the free space in {self.scratch.root}, or name another folder with --scratch-dir."
            raise OutsideError(f"{action} failed:", fix, tool_output=last_lines(result))
        return result

    def tool(self, name: str) -> str:
        """Find one of the squashfs tools. Apptainer needs them too, and may have its own copy."""
        if path := shutil.which(name, path=os.pathsep.join(self._tool_folders)):
            return path
        raise OutsideError(f"{name} is not installed", "Install squashfs-tools, such as conda-forge's.")

    @cached_property
    def _tool_folders(self) -> list[str]:
        libexec = re.findall(r"(?m)^LIBEXECDIR=(.+)", self.call("buildcfg").stdout)
        bundled = [*(f"{folder}/apptainer/bin" for folder in libexec), str(self.path.resolve().parent)]
        return [*bundled, os.environ.get("PATH", ""), "/usr/sbin", "/sbin"]

    def _environment(self) -> dict[str, str]:
        env = {name: value for name, value in os.environ.items() if not _HOST_VARIABLES.fullmatch(name)}
        prefix = "APPTAINER" if self.name == "Apptainer" else "SINGULARITY"
        # By default Apptainer would cache its downloads in the home folder.
        env[f"{prefix}_CACHEDIR"] = str(self.scratch.kept / "layers")
        env[f"{prefix}_TMPDIR"] = str(self.scratch.work)
        return env | self._settings.network_variables()


def make_mount_point(tree: Path, target: str, is_file: bool = False) -> None:
    """Create a mount point in the image, because Apptainer does not create them in a writable image."""
    path = tree / target.lstrip("/")
    if not path.resolve().is_relative_to(tree.resolve()):
        raise OutsideError(f"{target} is a link that leads out of the image", "Use another base image.")
    (path.parent if is_file else path).mkdir(parents=True, exist_ok=True)
    if is_file:
        path.touch()


def last_lines(result: JobResult) -> str:
    return "\n".join(f"  {line}" for line in (result.stderr or result.stdout).strip().splitlines()[-10:])
