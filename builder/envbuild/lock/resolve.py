"""Makes a lock from a profile and its plan."""

import tempfile
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.core.errors import InputError
from envbuild.core.progress import Progress
from envbuild.core.versions import minor, v
from envbuild.lock import conda, git, model
from envbuild.lock.built.own_projects import OwnProjects
from envbuild.lock.context import LockContext
from envbuild.lock.editables import lock_editables, source_folders
from envbuild.lock.layers import with_additions
from envbuild.lock.model import Checkout, CondaEnvironment, EnvironmentName, Lock, Wheel
from envbuild.lock.moves import moves_in
from envbuild.lock.project_pins import ProjectPins
from envbuild.lock.wheels import PackageLocker, Sandbox
from envbuild.machine.settings import Settings
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan
from envbuild.plan.package_needs import library_conda_specs
from envbuild.plan.recipe import cuda_conda_specs, cuda_wheels
from envbuild.plan.request import request_for
from envbuild.plan.toolchain import toolchain_for
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name
from envbuild.source.folders import LocalFolders


def resolve(
    profile: Profile,
    plan: Plan,
    previous: Lock | None,
    settings: Settings,
    progress: Progress,
    sandbox: Sandbox,
) -> Lock:
    """Return a new lock, which keeps the versions of `previous` wherever the profile still allows them."""
    # A lock for another platform can supply Python package versions, but not conda files, which are per platform.
    same_platform = previous if previous and previous.platform is plan.platform else None
    # If `as_of` has changed, the previous versions are not kept.
    same_date = previous if previous and previous.as_of == profile.as_of else None
    checkouts = _checkouts(profile, same_date, settings)
    has_project = profile.project_lock or profile.editable
    folders = source_folders(profile, checkouts, settings) if has_project else LocalFolders(())
    project = ProjectPins.of(profile, plan, folders)
    editables = lock_editables(OwnProjects(profile, folders), list(project.packages.values()))
    progress.step("Locking Python and the conda packages")
    with progress.waiting_for("the conda-forge channel"):
        environments = {
            name: _environment(name, specs, project, plan, same_platform, settings)
            for name, specs in _conda_specs(profile, plan, project).items()
            if specs
        }
    draft = Lock(
        format=model.format_for(plan.platform),
        platform=plan.platform,
        plan_inputs=model.plan_inputs(profile),
        inputs=model.inputs(profile),
        as_of=profile.as_of,
        plan=_with_conda_versions(plan, environments),
        micromamba=same_platform.micromamba
        if same_platform
        else conda.solve([conda.MICROMAMBA], plan, settings).packages[0],
        conda=environments,
        wheels=[],
        source=checkouts,
        editables=editables,
    )
    progress.step("Locking the Python packages")
    context = LockContext(profile, draft, same_date, settings, progress)
    with tempfile.TemporaryDirectory(prefix="envbuild-") as folder:
        wheels, extensions = PackageLocker(context, project, sandbox, Path(folder).resolve()).lock()
    wheels = with_additions(wheels, same_date.wheels if same_date else [])
    _require_gpu_build(profile, draft.plan, wheels)
    plan = _with_wheel_versions(draft.plan, wheels)
    lock = draft.model_copy(update={"wheels": wheels, "extensions": extensions, "plan": plan})
    lock = lock.model_copy(update={"moved": moves_in(lock, project)})
    if specs := library_conda_specs(plan, lock.versions):
        toolkit = _environment("cuda", specs, project, plan, same_platform, settings)
        lock = lock.model_copy(update={"conda": lock.conda | {"cuda": toolkit}})
    return _with_toolchain(lock, same_platform, settings, progress)


def _checkouts(profile: Profile, previous: Lock | None, settings: Settings) -> list[Checkout]:
    pinned = {(checkout.url, checkout.rev): checkout for checkout in (previous.source if previous else [])}
    return [
        pinned.get((entry.git, entry.rev)) or git.pin(entry.git, entry.rev, profile.as_of, settings)
        for entry in profile.source
        if entry.git
    ]


def _with_toolchain(lock: Lock, previous: Lock | None, settings: Settings, progress: Progress) -> Lock:
    if lock.plan.cuda is None or not any(extension.cuda for extension in lock.extensions):
        return lock
    has_headers = any(wheel.name.startswith("nvidia-cusparse") for wheel in lock.wheels)
    toolchain = toolchain_for(lock.plan, lock.plan.cuda, has_headers)
    environment = previous.conda.get("toolchain") if previous else None
    if environment is None or environment.specs != toolchain.conda_specs:
        progress.step("Locking the compilers")
        environment = conda.solve(toolchain.conda_specs, lock.plan, settings)
    environments = lock.conda | {"toolchain": environment}
    return lock.model_copy(update={"conda": environments, "nvcc_image": toolchain.image})


def _conda_specs(profile: Profile, plan: Plan, project: ProjectPins) -> dict[EnvironmentName, list[str]]:
    has_diffs = any(patch.diff for patch in profile.patches)
    python = profile.python or minor(plan.python)
    # A pixi.lock may already pin this library, possibly under its older name libstdcxx-ng.
    libstdcxx = [] if any(spec.startswith("libstdcxx") for spec in project.conda_specs) else ["libstdcxx"]
    return {
        # The tools are solved apart from Python, so that an old Python cannot hold uv back.
        "tools": [conda.UV[plan.platform], *(["patch"] if has_diffs else [])],
        # Wheels load this libstdc++ instead of the base image's copy, which may be too old for them.
        "python": [f"python={python}", "pip", *libstdcxx, *profile.conda, *project.conda_specs],
        "cuda": cuda_conda_specs(plan.stack(), request_for(profile)),
    }


def _environment(
    name: EnvironmentName,
    specs: list[str],
    project: ProjectPins,
    plan: Plan,
    previous: Lock | None,
    settings: Settings,
) -> CondaEnvironment:
    earlier = previous.conda.get(name) if previous else None
    pinned = project.conda_records if name == "python" else []
    if previous is None or earlier is None or v(previous.plan.glibc) > v(plan.glibc):
        return conda.solve(specs, plan, settings, pinned=pinned)
    if earlier.specs == specs or (
        name == "cuda" and previous.plan_inputs == model.plan_inputs(project.profile)
    ):
        return earlier
    # Do not keep the previous CUDA: its spec is a range, so the old version would stay when a newer is requested.
    return conda.solve(specs, plan, settings, keep=None if name == "cuda" else earlier, pinned=pinned)


def _with_conda_versions(plan: Plan, environments: dict[EnvironmentName, CondaEnvironment]) -> Plan:
    versions = {"python": environments["python"].version_of("python")}
    if plan.cuda_from == "conda":
        cuda = minor(environments["cuda"].version_of("cudatoolkit", "cuda-version") or "0")
        versions |= {"cuda": cuda, "cudnn": environments["cuda"].version_of("cudnn")}
        versions |= {"ptxas": cuda} if v(cuda).major >= 12 else {}
    return plan.model_copy(update=versions)


def _with_wheel_versions(plan: Plan, wheels: list[Wheel]) -> Plan:
    """Return the plan with the cuDNN that was resolved, in place of the one that the catalog expected."""
    name = f"nvidia-cudnn-cu{v(plan.cuda).major}" if plan.cuda and plan.cuda_from == "pip" else None
    cudnn = next((wheel.version for wheel in wheels if wheel.name == name), plan.cudnn)
    return plan.model_copy(update={"cudnn": cudnn})


def _require_gpu_build(profile: Profile, plan: Plan, wheels: list[Wheel]) -> None:
    if plan.cuda is None:
        return
    framework = FRAMEWORKS[plan.framework.name]
    stack = plan.stack()
    locked = {wheel.name: wheel.version for wheel in wheels}
    problems = [f"it has the CPU-only package {name}" for name in framework.cpu_twins if name in locked]
    for requirement in map(Requirement, framework.requirements(stack)):
        version = locked.get(canonicalize_name(requirement.name))
        if version is None or version.endswith("+cpu") or not requirement.specifier.contains(version, True):
            problems.append(f"it has {version or 'nothing'} in place of {requirement}")
    needed = map(requirement_name, cuda_wheels(stack, request_for(profile).host))
    problems += [f"it lacks {name}" for name in needed if name not in locked]
    if framework.brings_cuda:
        problems += [f"it lacks {name}" for name in profile.exclude if name.startswith("nvidia-")]
    if problems:
        raise InputError(
            f"the lock would be CPU-only, or not the planned GPU build: {'; '.join(problems)}",
            "Remove the entry that causes this from `packages`, `overrides`, `exclude` or `conda`. "
            "For an image without CUDA, set `cuda: none`.",
        )
