"""From a profile and its lock to the steps that build the image, and to the image's name."""

import re
from dataclasses import replace

from envbuild import catalog
from envbuild.core.digests import digest
from envbuild.core.versions import minor
from envbuild.lock.model import Lock
from envbuild.plan.compat import needs_forward_compatibility
from envbuild.plan.package_needs import driver_capabilities
from envbuild.plan.request import request_for
from envbuild.profile.schema import Profile
from envbuild.render import steps
from envbuild.render.context import Context
from envbuild.render.layers import WheelLayer, apt_layers, wheel_layers
from envbuild.render.steps import Recipe, Step, Toolkit

# Part of every tag. Raise it when the same inputs would give another image; a test says when.
RECIPE_VERSION = 3

# Starts a command where it finds the image's code; see dockerfiles/scripts/start.py.
START = "envbuild-start"

# GKE mounts the driver here, and does not tell the loader.
_DRIVER_FOLDER = "/usr/local/nvidia"
_FOR_BUILDING = re.compile(
    r".*-dev|build-essential|cmake|gfortran|git|make|ninja-build|patchelf|pkg-config|swig"
)
# The other keys reach the image through the lock or through the files that they name, or not at all.
_IMAGE_KEYS = {"apt", "setup", "env", "command"}
_HOME = {"HOME": "/home/envbuild"}


def recipe_for(name: str, profile: Profile, lock: Lock) -> Recipe:
    """The steps run from least to most often changed."""
    plan, layers = lock.plan, wheel_layers(profile, lock)
    early_apt, late_apt = apt_layers(profile, lock)
    found = _framework_steps(lock, layers, early_apt)
    if plan.cuda:
        keeps_compat = needs_forward_compatibility(plan, request_for(profile).host)
        found.append(steps.LinkCuda(plan.cuda_from, plan.cuda, _toolkit(plan.toolkit_image), keeps_compat))
    if lock.extensions:
        found.append(_compiling(lock, late_apt))
    if late_apt:
        found.append(steps.InstallSystemPackages(late_apt))
    found += _package_steps([layer for layer in layers if not layer.is_shared])
    if lock.extensions:
        found.append(steps.InstallExtensions([each.package.name for each in lock.extensions]))
    found += _own_steps(profile, lock)
    described = {
        "title": " ".join(name.split()),
        "base.name": plan.base_image,
    }
    labels = {f"org.opencontainers.image.{key}": text for key, text in described.items() if text}
    command = [START, *profile.command] if profile.source and profile.command else profile.command
    entrypoint = [START, "--entrypoint"] if profile.source else []
    return Recipe(lock, [*found, steps.AddProbe()], command or ["/bin/bash"], labels, entrypoint)


def resolver_recipe(profile: Profile, lock: Lock) -> Recipe:
    """The image's first layers alone, in which the resolver may run setup scripts."""
    early_apt, late_apt = apt_layers(profile, lock)
    late = [steps.InstallSystemPackages(late_apt)] if late_apt else []
    return Recipe(lock, [*_framework_steps(lock, wheel_layers(profile, lock), early_apt), *late])


def image_keys(profile: Profile) -> dict[str, object]:
    """Return the keys that change the image. `source`, `patches` and `smoke` count through their files."""
    return profile.model_dump(mode="json", exclude_defaults=True, include=_IMAGE_KEYS)


def image_tag(name: str, profile: Profile, own_files: Context) -> str:
    """From the inputs alone, whatever the machine's mirrors and builder. `own_files` holds the lock."""
    places = [entry.into for entry in profile.source]
    return tag_for(name, [image_keys(profile), places, own_files.digest()])


def tag_for(name: str, inputs: object) -> str:
    repository = re.sub(r"[^a-z0-9]{2,}|[^a-z0-9.-]", "-", name.lower()).strip(".-") or "profile"
    return f"envbuild/{repository[:100]}:{digest([RECIPE_VERSION, inputs])[:12]}"


def _framework_steps(lock: Lock, layers: list[WheelLayer], apt: list[str]) -> list[Step]:
    plan, path = lock.plan, ["/opt/python/bin"]
    if plan.cuda and not catalog.image_tag(plan.base_image):
        path += [f"{_DRIVER_FOLDER}/bin", "/usr/local/cuda/bin"]
    found: list[Step] = [steps.InstallSystemPackages(apt)] if apt else []
    found.append(steps.InstallPython(plan.python, plan.glibc, path))
    if "cuda" in lock.conda and layers:
        found.append(steps.InstallCondaCuda())
    return [*found, *_package_steps([layer for layer in layers if layer.is_shared])]


def _package_steps(layers: list[WheelLayer]) -> list[Step]:
    """Downloading may need a login, and building runs a stranger's code, so they are separate steps."""
    found: list[Step] = []
    for layer in layers:
        if wheels := [wheel for wheel in layer.wheels if not wheel.is_built]:
            found.append(steps.InstallWheels(replace(layer, wheels=wheels)))
        if sources := [wheel for wheel in layer.wheels if wheel.is_built]:
            found.append(steps.BuildPackages(replace(layer, wheels=sources)))
    return found


def _toolkit(image: str | None) -> Toolkit | None:
    tag = catalog.image_tag(image) if image else None
    return Toolkit(image, f"/usr/local/cuda-{minor(tag['cuda'])}") if image and tag else None


def _compiling(lock: Lock, apt: list[str]) -> steps.CompileExtensions:
    # Only what a build can use, so that adding a library for run time compiles nothing.
    for_building = [name for name in apt if _FOR_BUILDING.fullmatch(name.partition("=")[0])]
    groups = []
    for cuda, packages in ((False, sorted({*for_building, "build-essential"})), (True, for_building)):
        if extensions := [each for each in lock.extensions if each.cuda == cuda]:
            groups.append(
                steps.CompilerGroup(
                    cuda, steps.InstallSystemPackages(packages) if packages else None, extensions
                )
            )
    return steps.CompileExtensions(groups, _toolkit(lock.nvcc_image))


def _own_steps(profile: Profile, lock: Lock) -> list[Step]:
    plan = lock.plan
    variables = _variables(profile, lock)
    sets_library_path = plan.cuda and "LD_LIBRARY_PATH" not in variables
    library_path = [steps.LinkCuda.graphics_folder, f"{_DRIVER_FOLDER}/lib64"] if sets_library_path else []
    # Setup commands run as root, whose files in that home no other user could change.
    found: list[Step] = [steps.SetVariables(variables if profile.setup else _HOME | variables, library_path)]
    if profile.source:
        found.append(steps.AddSource())
    if profile.patches:
        found.append(steps.ApplyPatches())
    if folders := {each.package.name: each.path for each in lock.extensions if each.path}:
        found.append(steps.LinkInPlace(folders))
    if profile.setup:
        found.append(steps.RunSetup(profile.setup))
    if profile.setup and "HOME" not in variables:
        found.append(steps.SetVariables(_HOME))
    if profile.source:
        found.append(steps.FillWorkspace())
    return found


def _variables(profile: Profile, lock: Lock) -> dict[str, str]:
    plan = lock.plan
    env: dict[str, str] = {}
    if plan.cuda:
        env |= {
            "NVIDIA_VISIBLE_DEVICES": "all",
            "NVIDIA_DRIVER_CAPABILITIES": driver_capabilities(lock.versions),
        }
    if profile.source:
        env["PYTHONPATH"] = "/src"
    env |= plan.env | profile.env
    if "XLA_FLAGS" in plan.env and "XLA_FLAGS" in profile.env:
        env["XLA_FLAGS"] = f"{plan.env['XLA_FLAGS']} {profile.env['XLA_FLAGS']}"
    return env
