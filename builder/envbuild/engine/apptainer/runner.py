"""Runs envbuild's own short-lived containers, and builds the command line for the user's container."""

import os
import posixpath
import re
import shlex
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

from envbuild.core.errors import InputError
from envbuild.core.progress import Progress
from envbuild.engine.apptainer import variables
from envbuild.engine.apptainer.client import SCRIPT_FOLDER, Client, Execution, make_mount_point
from envbuild.engine.apptainer.images import ApptainerImages
from envbuild.engine.protocols import Job, JobResult, NoShellError
from envbuild.engine.run_command import Mount, RunOptions, mount_option
from envbuild.render.shell_steps import HOME

_OFFLINE = ("--net", "--network=none")
_FILES = "/.envbuild/files"


class ApptainerRunner:
    shares_tmp = True

    def __init__(self, client: Client, images: ApptainerImages) -> None:
        self._client = client
        self._images = images
        self._can_go_offline = cache(self._try_offline)

    def run(self, job: Job, on_stderr: Callable[[str], None] | None = None) -> JobResult:
        with self._client.scratch.folder_for("job") as folder:
            # Apptainer always runs as the caller, with an init process and half of the memory for /dev/shm.
            mounts = job_mounts(job, folder)
            lines = ["set -e"]
            flags: list[str] = []
            if job.files:
                job.files.write_folder(folder / "files")
            if job.writable:
                image = folder / "tree"
                self._client.copy_tree(self._images.tree_of(job.image), image)
                for target in (SCRIPT_FOLDER, _FILES):
                    make_mount_point(image, target)
                _make_mount_points(image, "/", mounts)
                flags.append("--writable")
            else:
                image = self._images.runnable(job.image)
            if job.files and job.writable:
                # The files are moved, so that no copy of the credentials remains once the job deletes them.
                mounts.append(Mount(folder / "files", _FILES))
                lines += [f"cp -RP --preserve=mode {_FILES}/* /", f"rm -rf {_FILES}/*"]
            elif job.files:
                common = posixpath.commonpath([posixpath.dirname(name) for name in job.files.entries])
                mounts.append(Mount(folder / "files" / common, f"/{common}", read_only=True))
            env = {"HOME": HOME} | (_visible_gpus("all") if job.gpus else {}) | job.env
            if job.network == "none" and self._can_go_offline(self._images.runnable(job.image)):
                flags += _OFFLINE
            elif job.network == "none":
                # The probe then blocks sockets itself, in the checks that run the user's code.
                env["ENVBUILD_DENY_SOCKETS"] = "1"
            if job.gpus:
                flags.append("--nv")
            lines += [f"cd {shlex.quote(job.workdir or HOME)}", f"exec {shlex.join(job.command)}"]
            result = self._client.execute(Execution(image, "\n".join(lines), mounts, env, flags), on_stderr)
        if result.status == 255 and re.search("FATAL.*/bin/sh", result.stderr):
            raise NoShellError(f"{job.image} has no /bin/sh", "Use an image that has a shell.")
        return result

    def command_line(self, image: str, options: RunOptions) -> list[str]:
        _require_supported(options)
        file = self._images.keep(image, Progress()) or self._images.file_of(image)
        argv = [str(self._client.path), "--quiet", "exec", *self._client.user_flags]
        argv += ["--cleanenv", "--no-home", "--no-mount=cwd", "--pwd=/workspace"]
        if not self._images.packer.mounts_images and self._client.name == "Apptainer":
            argv.append("--unsquash")
        if options.gpus != "none":
            argv.append("--nv")
        if options.network == "none":
            argv += _OFFLINE
        argv += [f"--mount={mount_option(self._on_disk(mount))}" for mount in options.mounts]
        # `env` sets these inside the container, since Apptainer would expand a $ in them.
        env = {text.partition("=")[0]: text for text in options.env}.values()
        gpus = [f"{name}={value}" for name, value in _visible_gpus(options.gpus).items()]
        argv += [str(file), "env", f"HOME={HOME}", *gpus, *(text for text in env if "=" in text)]
        argv += options.command or ["/.singularity.d/runscript"]
        self._client.scratch.close()
        variable_flags = [f"--env-file={path}" for path in options.env_files]
        variable_flags += [f"--env={name}" for name in env if "=" not in name]
        return (
            [sys.executable, "-m", variables.__name__, *variable_flags, "--", *argv]
            if variable_flags
            else argv
        )

    def _on_disk(self, mount: Mount) -> Mount:
        """Give a mount without a source a new folder in scratch, since Apptainer has no volumes."""
        if mount.source is not None:
            return mount
        return replace(mount, source=tempfile.mkdtemp(prefix="unkept-", dir=self._client.scratch.root))

    def _try_offline(self, image: Path) -> bool:
        """Check whether a container can start without a network. Many sites disable network namespaces."""
        return self._client.execute(Execution(image, "", flags=_OFFLINE)).status == 0


def job_mounts(job: Job, folder: Path) -> list[Mount]:
    """Return the job's mounts and its home, outermost first. Their empty folders are created in `folder`.

    Apptainer's own /tmp and /var/tmp need no special handling, because these mounts cover them.
    """
    by_target = {PurePosixPath(mount.target): mount for mount in (Mount(None, HOME), *job.mounts)}
    mounts = [by_target[target] for target in sorted(by_target)]
    for index, mount in enumerate(mounts):
        if mount.source is None:
            source = Path(tempfile.mkdtemp(prefix="empty-", dir=folder))
            _make_mount_points(source, mount.target, mounts)
            mounts[index] = replace(mount, source=source)
    return mounts


def _make_mount_points(tree: Path, root: str, mounts: list[Mount]) -> None:
    """Create mount points for the mounts under `root`. The folder `tree` appears at `root` in the container."""
    for mount in mounts:
        if PurePosixPath(root) in PurePosixPath(mount.target).parents:
            is_file = mount.source is not None and Path(mount.source).is_file()
            make_mount_point(tree, posixpath.relpath(mount.target, root), is_file)


def _visible_gpus(wanted: str) -> dict[str, str]:
    """Return CUDA_VISIBLE_DEVICES for the container, within any value that Slurm set. Apptainer exposes all GPUs."""
    granted = os.environ.get("CUDA_VISIBLE_DEVICES")
    if wanted == "all":
        return {} if granted is None else {"CUDA_VISIBLE_DEVICES": granted}
    chosen = [] if wanted == "none" else wanted.split(",")
    if granted is not None:
        by_index = dict(enumerate(filter(None, granted.split(","))))
        if missing := [gpu for gpu in chosen if gpu.isdecimal() and int(gpu) not in by_index]:
            fix = "--gpus takes positions in that list, starting at 0. Correct --gpus, or leave it out."
            raise InputError(f"there is no GPU {missing[0]}, since CUDA_VISIBLE_DEVICES is '{granted}'", fix)
        chosen = [by_index[int(gpu)] if gpu.isdecimal() else gpu for gpu in chosen]
    return {"CUDA_VISIBLE_DEVICES": ",".join(chosen)}


def _require_supported(options: RunOptions) -> None:
    if options.detach or options.name:
        raise InputError(
            "--detach and --name need Docker, and the engine is Apptainer",
            "On a cluster, submit the command with `envbuild export slurm` and sbatch.",
        )
    if options.network not in (None, "host", "none"):
        raise InputError(f"Apptainer cannot join the network {options.network}", "Use `host` or `none`.")
    for port in options.ports:
        numbers = port.partition("/")[0].split(":")[-2:]
        if len(set(numbers)) > 1:
            raise InputError(
                f"Apptainer shares this machine's network, and cannot publish {port}",
                "Have the program listen on the port that you want, and leave out -p.",
            )
