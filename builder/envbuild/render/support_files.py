"""The files that a recipe's steps need from envbuild itself: scripts, the probe and lists of packages."""

from pathlib import Path

from envbuild.lock.model import CondaEnvironment
from envbuild.machine.files import shipped
from envbuild.render import steps
from envbuild.render.context import Context
from envbuild.render.dockerfile import templates
from envbuild.render.steps import Recipe
from envbuild.render.wheel_lists import add_wheel_list

PROBE = Path(__file__).resolve().parents[1] / "probe"


def support_files(recipe: Recipe, channel: str) -> Context:
    """`channel` is the usual URL of conda-forge. Nothing here depends on the machine's mirrors."""
    conda = recipe.lock.conda
    files = Context()
    files.add_text("bootstrap/online", templates().get_template("scripts/online.j2").render(channel=channel))
    _add_scripts(
        files,
        "bootstrap",
        "install_wheels.py",
        "mend_bounds.py",
        "link-cuda",
        "envbuild-smoke",
        "envbuild_user.py",
        "link_in_place.py",
        "link-graphics",
        "move-home",
        "forget_channel.py",
        "record_reads.py",
        "record_source.py",
        "envbuild-start",
        "start.py",
        "patched_checkout.py",
    )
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
            case steps.ApplyPatches():
                _add_scripts(files, "patches", "apply_patches.py")
            case steps.AddProbe():
                add_probe(files, "smoke/probe")
    return files


def add_probe(files: Context, folder: str) -> None:
    for module in PROBE.glob("*.py"):
        files.add_text(f"{folder}/{module.name}", module.read_text("utf-8"))


def _add_scripts(files: Context, folder: str, *names: str) -> None:
    for name in names:
        files.add_text(f"{folder}/{name}", (shipped("dockerfiles") / "scripts" / name).read_text("utf-8"))


def _conda_list(environment: CondaEnvironment) -> str:
    return "".join(f"{package.file}#sha256:{package.sha256}\n" for package in environment.packages)
