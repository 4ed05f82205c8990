"""Builds an image by running a recipe's steps in a writable copy of the base image, without root."""

import secrets
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from envbuild.core.digests import digest
from envbuild.core.errors import OutsideError
from envbuild.core.platforms import Platform
from envbuild.core.progress import Progress
from envbuild.engine.apptainer import node
from envbuild.engine.apptainer.client import SCRIPT_FOLDER, Client, Execution, make_mount_point
from envbuild.engine.apptainer.images import ApptainerImages, Unpacked
from envbuild.engine.apptainer.scratch import remove_tree, require_room
from envbuild.engine.credentials import SECRETS_FOLDER
from envbuild.engine.failures import StepOutput, step_failure
from envbuild.engine.protocols import BuildRequest
from envbuild.engine.run_command import Mount
from envbuild.engine.stages import Stages
from envbuild.machine.files import staged
from envbuild.machine.settings import Settings
from envbuild.render.mirrors import download_variables
from envbuild.render.shell_steps import (
    CONTEXT,
    Compilation,
    ShellStep,
    shell_files,
    shell_recipe,
    toolkit_step,
)
from envbuild.render.steps import Recipe
from envbuild.source.entries import File, Link, entries_under
from envbuild.source.snapshot import sha256_of

_DOWNLOADS = "/var/cache/envbuild"
_SECRETS = f"/{SECRETS_FOLDER}"
_REMARKS = "/.envbuild/remarks"
# These are the sizes of the smallest images, with CUDA and without. A lock does not record package sizes.
_MINIMUM_GB = {True: 3.5, False: 0.7}
# Apptainer's status when it could not start the container.
_NOT_STARTED = 255


class ApptainerBuilder:
    def __init__(self, client: Client, images: ApptainerImages, settings: Settings) -> None:
        self._client = client
        self._images = images
        self._settings = settings
        self._has_suggested_sbatch = False

    def relabel(self, tag: str, platform: Platform, labels: dict[str, str]) -> None:
        """Do nothing. Changing labels would rewrite the whole .sif, which queued jobs may be about to use."""

    def build(self, request: BuildRequest, progress: Progress) -> None:
        if request.recipe.command:
            # Delete earlier unpacked images, or each attempt of `fix` would leave gigabytes in the scratch folder.
            self._images.drop_unpacked()
        self._require_room(request.recipe)
        if node.is_login_node() and not self._has_suggested_sbatch:
            self._has_suggested_sbatch = True
            progress.result(
                f"This is a login node, so the build uses only {len(self._client.processors)} processors. "
                f"If compute nodes have network access, submit it as a job instead: {node.sbatch_command()}"
            )
        tree = self._client.scratch.new_folder("image") / "tree"
        try:
            with self._client.scratch.folder_for("build") as folder:
                _Build(self._client, self._images, self._settings, request, folder, progress).run(tree)
        except BaseException:
            remove_tree(tree.parent)
            raise
        image = self._images.describe(tree, request.recipe.labels | request.labels)
        self._images.hold(request.tag, Unpacked(tree, replace(image, id=secrets.token_hex(8))))

    def _require_room(self, recipe: Recipe) -> None:
        size = _MINIMUM_GB[bool(recipe.lock.plan.cuda and recipe.lock.wheels)]
        scratch = self._client.scratch
        # Count the image, its packed copy, the copy that compiles extensions, and the downloads.
        copies = 1.6 + bool(recipe.compiling) + (not (scratch.kept / "downloads").exists())
        fix = "Name a folder with more space on this node's local disk with --scratch-dir, or run `envbuild prune`."
        require_room(scratch.root, size * copies, "the build", fix)
        if recipe.command:
            self._images.require_room(size)


@dataclass
class _Build:
    _client: Client
    _images: ApptainerImages
    _settings: Settings
    _request: BuildRequest
    _folder: Path
    _progress: Progress

    def __post_init__(self) -> None:
        self._recipe = self._request.recipe
        self._context = self._folder / "context"
        self._scripts = shell_recipe(self._recipe)
        self._stages = Stages(self._recipe, self._progress)

    def run(self, tree: Path) -> None:
        (self._request.files | shell_files(self._recipe)).write_folder(self._context)
        for name in ("secrets", "remarks", "context/toolkit", "context/devel", "context/compiled"):
            (self._folder / name).mkdir()
        for name, text in self._request.secrets.items():
            (self._folder / "secrets" / name).write_text(text, "utf-8")
        if toolkit := self._recipe.toolkit:
            step = toolkit_step(self._recipe)
            mounts = [Mount(self._context / "toolkit", "/toolkit")]
            self._execute(step, Execution(self._tree_of(toolkit.image), step.script, mounts))
        self._client.copy_tree(self._tree_of(self._recipe.base_image), tree)
        for target in (CONTEXT, SCRIPT_FOLDER, _REMARKS, _DOWNLOADS, _SECRETS):
            make_mount_point(tree, target)
        self._apply(self._scripts.first, tree)
        if self._recipe.compiling:
            self._stages.enter(self._recipe.compiling.stage, "Step: Looking for compiled extensions")
        for compilation in self._scripts.compilations:
            self._compile(compilation, tree)
        self._apply(self._scripts.rest, tree)
        remove_tree(tree / ".envbuild")

    def _compile(self, compilation: Compilation, framework: Path) -> None:
        wheel_folders = {
            name: self._client.scratch.kept / "compiled" / self._identity(compilation, steps)
            for name, steps in compilation.extensions.items()
        }
        missing = [name for name, wheels in wheel_folders.items() if not wheels.is_dir()]
        if missing:
            nvcc = []
            if devel := compilation.toolkit:
                nvcc.append(Mount(f"{self._tree_of(devel.image)}{devel.folder}", f"{CONTEXT}/devel", True))
            with self._client.scratch.folder_for("compiling") as folder:
                self._client.copy_tree(framework, folder / "compilers")
                self._apply(compilation.compilers, folder / "compilers", nvcc)
                for name in missing:
                    if name == missing[-1]:
                        (folder / "compilers").rename(folder / "tree")
                    else:
                        self._client.copy_tree(folder / "compilers", folder / "tree")
                    self._apply(compilation.extensions[name], folder / "tree")
                    with staged(wheel_folders[name], shared=True) as scratch:
                        (folder / "tree/wheels").rename(scratch)
                    remove_tree(folder / "tree")
        for name, wheels in wheel_folders.items():
            shutil.copytree(wheels, self._context / "compiled" / name, symlinks=True)

    def _identity(self, compilation: Compilation, extension_steps: list[ShellStep]) -> str:
        """Return a digest of everything that an extension's wheel is made from."""
        steps = [*self._scripts.first, *compilation.compilers, *extension_steps]
        bases = [self._images.find(self._settings.image(image)) for image in self._recipe.images]
        contents = [_contents(self._context / name) for step in steps for name in step.copies]
        return digest([[base and base.id for base in bases], [step.script for step in steps], contents])

    def _apply(self, steps: list[ShellStep], tree: Path, extra_mounts: Sequence[Mount] = ()) -> None:
        downloads = self._client.scratch.kept / "downloads"
        downloads.mkdir(exist_ok=True)
        remarks = self._folder / "remarks/text"
        env = download_variables(self._settings)
        env["ENVBUILD_REMARKS"] = f"{_REMARKS}/{remarks.name}"
        for step in steps:
            mounts = [Mount(self._context, CONTEXT, True), Mount(remarks.parent, _REMARKS), *extra_mounts]
            if step.downloads:
                mounts += [Mount(downloads, _DOWNLOADS), Mount(self._folder / "secrets", _SECRETS, True)]
            self._execute(step, Execution(tree, step.script, mounts, env, ["--writable"]))
            if remarks.is_file() and not remarks.is_symlink():
                self._progress.result(remarks.read_text("utf-8", "replace").strip())
                remarks.unlink()

    def _execute(self, step: ShellStep, execution: Execution) -> None:
        self._stages.enter(step.stage, f"Step: {step.title}")
        recent = StepOutput()

        def on_line(line: str) -> None:
            recent.add(line)
            self._progress.output(line)

        result = self._client.execute(replace(execution, script=f"exec >&2\n{execution.script}"), on_line)
        is_fatal = any(line.startswith(("FATAL", "ERROR  :")) for line in recent.lines)
        if result.status == _NOT_STARTED and is_fatal:
            fix = (
                "Ask the cluster's administrators whether users may run a sandbox with --writable, in a user "
                "namespace or setuid. "
                "From Ubuntu 24.04 on, AppArmor forbids that to an Apptainer without a profile: an administrator "
                "can install Apptainer's own package, or set kernel.apparmor_restrict_unprivileged_userns to 0."
            )
            raise OutsideError(
                f"{self._client.name} could not start a container:", fix, tool_output="\n".join(recent.lines)
            )
        if result.status:
            raise step_failure(f"the step '{step.title}'", recent.lines, "", str(result.status))

    def _tree_of(self, image: str) -> Path:
        return self._images.tree_of(self._settings.image(image))


def _contents(path: Path) -> list[tuple[str, str | None]]:
    """Return the hash of each file, and the target of each link, at or under a path."""
    entries = entries_under(path) if path.is_dir() else [("", File(path, 0, False))]
    return [
        (name, entry.target if isinstance(entry, Link) else sha256_of(entry.path))
        for name, entry in entries
        if isinstance(entry, File | Link)
    ]
