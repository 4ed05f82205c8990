"""The files that a recipe's steps need from envbuild itself: scripts, the probe and lists of packages."""

from pathlib import Path

from envbuild.lock.model import CondaEnvironment
from envbuild.render import steps
from envbuild.render.context import Context
from envbuild.render.dockerfile import template
from envbuild.render.editable_wheels import add_editable_wheel
from envbuild.render.steps import Recipe
from envbuild.render.wheel_lists import add_wheel_list

PROBE = Path(__file__).resolve().parents[1] / "probe"

_INSTALLING = ("install_wheels.py", "fix_bounds.py", "forget_channel.py")
_LINKING = ("link-cuda", "link-graphics", "link_in_place.py", "move-home")
_RECORDING = ("record_reads.py", "record_source.py")
_STARTING = (
    "envbuild-smoke",
    "envbuild-notebook",
    "envbuild-start",
    "start.py",
    "patched_checkout.py",
    "envbuild_user.py",
)


def support_files(recipe: Recipe, channel: str) -> Context:
    """Return the files, none of which depends on mirrors. `channel` is the public URL of conda-forge."""
    conda = recipe.lock.conda
    files = Context()
    files.add_text("bootstrap/online", template("scripts/online").render(channel=channel))
    files.add_scripts("bootstrap", *_INSTALLING, *_LINKING, *_RECORDING, *_STARTING)
    files.add_text("bootstrap/tools.txt", _conda_list(conda["tools"]))
    files.add_text("bootstrap/python.txt", _conda_list(conda["python"]))
    for step in recipe.steps:
        match step:
            case steps.InstallCondaCuda():
                files.add_text("cuda.txt", _conda_list(conda["cuda"]))
            case steps.InstallWheels():
                add_wheel_list(files, step.layer, f"wheels/{step.layer.name}")
            case steps.CompileExtensions() if "toolchain" in conda:
                files.add_text("toolchain.txt", _conda_list(conda["toolchain"]))
            case steps.InstallEditables():
                for package in recipe.lock.editables:
                    add_editable_wheel(files, package, "editables")
            case steps.ApplyPatches():
                files.add_scripts("patches", "apply_patches.py")
            case steps.AddProbe():
                add_probe(files, "smoke/probe")
    return files


def add_probe(files: Context, folder: str) -> None:
    # The rehearsal's hooks, which redirect CUDA calls to the CPU, are left out so that no image contains them.
    for module in (*PROBE.glob("*.py"), *PROBE.glob("scan/*.py")):
        files.add_text(f"{folder}/{module.relative_to(PROBE).as_posix()}", module.read_text("utf-8"))


def _conda_list(environment: CondaEnvironment) -> str:
    return "".join(f"{package.file}#sha256:{package.sha256}\n" for package in environment.packages)
