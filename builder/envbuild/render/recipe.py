"""Turns a profile and its lock into the steps that build the image, and into the image's tag."""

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
from envbuild.render.editable_wheels import import_folders
from envbuild.render.layers import WheelLayer, apt_layers, wheel_layers
from envbuild.render.steps import Recipe, Step, Toolkit

# This is hashed into every image tag. Increase it when the same inputs give a different image. A test checks.
RECIPE_VERSION = 3

# The program that runs a command in the folder with the user's code. See dockerfiles/scripts/start.py.
START = "envbuild-start"

# Google Kubernetes Engine mounts the driver here, but does not add the folder to the library search path.
_DRIVER_FOLDER = "/usr/local/nvidia"
_FOR_BUILDING = re.compile(
    r".*-dev|build-essential|cmake|gfortran|git|make|ninja-build|patchelf|pkg-config|swig"
)
# The profile keys that are hashed into the tag. Others affect it only through the lock or the files they name.
_IMAGE_KEYS = {"apt", "setup", "env", "command"}
_HOME = {"HOME": "/home/envbuild"}


def recipe_for(name: str, profile: Profile, lock: Lock) -> Recipe:
    """Return the recipe, whose steps run from least to most often changed."""
    plan = lock.plan
    layers = wheel_layers(profile, lock)
    early_apt, late_apt = apt_layers(profile, lock)
    result = _framework_steps(lock, layers, early_apt)
    if plan.cuda:
        keeps_compat = needs_forward_compatibility(plan, request_for(profile).host)
        result.append(steps.LinkCuda(plan.cuda_from, plan.cuda, _toolkit(plan.toolkit_image), keeps_compat))
    if lock.extensions:
        result.append(_compiling(lock, late_apt))
    if late_apt:
        result.append(steps.InstallSystemPackages(late_apt))
    result += _package_steps([layer for layer in layers if not layer.is_shared])
    if lock.extensions:
        result.append(steps.InstallExtensions([extension.package.name for extension in lock.extensions]))
    if lock.editables:
        result.append(steps.InstallEditables())
    result += _profile_steps(profile, lock)
    annotations = {"title": " ".join(name.split()), "base.name": plan.base_image}
    labels = {f"org.opencontainers.image.{key}": text for key, text in annotations.items() if text}
    command = [START, *profile.command] if profile.source and profile.command else profile.command
    entrypoint = [START, "--entrypoint"] if profile.source else []
    return Recipe(lock, [*result, steps.AddProbe()], command or ["/bin/bash"], labels, entrypoint)


def resolver_recipe(profile: Profile, lock: Lock) -> Recipe:
    """Return a recipe for only the image's first layers, in which the resolver may run setup scripts."""
    early_apt, late_apt = apt_layers(profile, lock)
    late = [steps.InstallSystemPackages(late_apt)] if late_apt else []
    return Recipe(lock, [*_framework_steps(lock, wheel_layers(profile, lock), early_apt), *late])


def image_keys(profile: Profile) -> dict[str, object]:
    """Return the profile keys that change the image. For `source`, `patches` and `smoke`, the files are hashed."""
    return profile.model_dump(mode="json", exclude_defaults=True, include=_IMAGE_KEYS)


def image_tag(name: str, profile: Profile, own_files: Context) -> str:
    """Return a tag that depends on the inputs, and not on mirrors or the builder. `own_files` holds the lock."""
    places = [entry.into for entry in profile.source]
    return tag_for(name, [image_keys(profile), places, own_files.digest()])


def tag_for(name: str, inputs: object) -> str:
    repository = re.sub(r"[^a-z0-9]{2,}|[^a-z0-9.-]", "-", name.lower()).strip(".-") or "profile"
    return f"envbuild/{repository[:100]}:{digest([RECIPE_VERSION, inputs])[:12]}"


def _framework_steps(lock: Lock, layers: list[WheelLayer], apt: list[str]) -> list[Step]:
    plan = lock.plan
    path = ["/opt/python/bin"]
    if plan.cuda and not catalog.image_tag(plan.base_image):
        path += [f"{_DRIVER_FOLDER}/bin", "/usr/local/cuda/bin"]
    result: list[Step] = [steps.InstallSystemPackages(apt)] if apt else []
    result.append(steps.InstallPython(plan.python, plan.glibc, path))
    if "cuda" in lock.conda and layers:
        result.append(steps.InstallCondaCuda())
    return [*result, *_package_steps([layer for layer in layers if layer.is_shared])]


def _package_steps(layers: list[WheelLayer]) -> list[Step]:
    """Return separate steps to download, which may need credentials, and to build, which runs third-party code."""
    result: list[Step] = []
    for layer in layers:
        if wheels := [wheel for wheel in layer.wheels if not wheel.is_built]:
            result.append(steps.InstallWheels(replace(layer, wheels=wheels)))
        if sources := [wheel for wheel in layer.wheels if wheel.is_built]:
            result.append(steps.BuildPackages(replace(layer, wheels=sources)))
    return result


def _toolkit(image: str | None) -> Toolkit | None:
    tag = catalog.image_tag(image) if image else None
    return Toolkit(image, f"/usr/local/cuda-{minor(tag['cuda'])}") if image and tag else None


def _compiling(lock: Lock, apt: list[str]) -> steps.CompileExtensions:
    # Install only the apt packages needed for building, so that adding a run-time library recompiles nothing.
    for_building = [name for name in apt if _FOR_BUILDING.fullmatch(name.partition("=")[0])]
    groups = []
    for cuda, packages in ((False, sorted({*for_building, "build-essential"})), (True, for_building)):
        if extensions := [extension for extension in lock.extensions if extension.cuda == cuda]:
            apt_step = steps.InstallSystemPackages(packages) if packages else None
            groups.append(steps.CompilerGroup(cuda, apt_step, extensions))
    return steps.CompileExtensions(groups, _toolkit(lock.nvcc_image))


def _profile_steps(profile: Profile, lock: Lock) -> list[Step]:
    plan = lock.plan
    variables = _variables(profile, lock)
    sets_library_path = plan.cuda and "LD_LIBRARY_PATH" not in variables
    library_path = [steps.LinkCuda.graphics_folder, f"{_DRIVER_FOLDER}/lib64"] if sets_library_path else []
    # Set HOME only after the setup commands. They run as root, and would leave files that users cannot change.
    result: list[Step] = [steps.SetVariables(variables if profile.setup else _HOME | variables, library_path)]
    if profile.source:
        result.append(steps.AddSource())
    if profile.patches:
        result.append(steps.ApplyPatches())
    if folders := {extension.package.name: extension.path for extension in lock.extensions if extension.path}:
        result.append(steps.LinkInPlace(folders))
    if profile.setup:
        result.append(steps.RunSetup(profile.setup))
    if profile.setup and "HOME" not in variables:
        result.append(steps.SetVariables(_HOME))
    if profile.source:
        result.append(steps.FillWorkspace())
    return result


def _variables(profile: Profile, lock: Lock) -> dict[str, str]:
    plan = lock.plan
    env: dict[str, str] = {}
    if plan.cuda:
        env["NVIDIA_VISIBLE_DEVICES"] = "all"
        env["NVIDIA_DRIVER_CAPABILITIES"] = driver_capabilities(lock.versions)
    if profile.source:
        env["PYTHONPATH"] = "/src"
    env |= plan.env | profile.env
    # Use PYTHONPATH, because `envbuild-start` can redirect it to a mounted checkout, unlike a .pth file.
    if folders := [
        folder for package in lock.editables for folder in import_folders(package) if ":" not in folder
    ]:
        env["PYTHONPATH"] = ":".join(dict.fromkeys(filter(None, [*env["PYTHONPATH"].split(":"), *folders])))
    if "XLA_FLAGS" in plan.env and "XLA_FLAGS" in profile.env:
        env["XLA_FLAGS"] = f"{plan.env['XLA_FLAGS']} {profile.env['XLA_FLAGS']}"
    return env
