"""Drafts the profile of an existing environment, at its exact versions, and says what could not be kept."""

import contextlib
from dataclasses import replace
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from envbuild.adopt.draft import stack_entries
from envbuild.adopt.environment import Environment, Installed
from envbuild.adopt.layout import Origin, env_entry
from envbuild.adopt.notes import some_of
from envbuild.adopt.options import Draft, InitOptions
from envbuild.catalog import distributions
from envbuild.core.errors import BadValueError, InputError
from envbuild.core.findings import Finding
from envbuild.core.versions import minor, v
from envbuild.lock.wholeness import applies
from envbuild.plan import advice
from envbuild.plan.choose import choose
from envbuild.plan.describe import plan_for
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan
from envbuild.plan.request import Request, request_from_flags
from envbuild.profile import values
from envbuild.profile.write import Commented, Entry
from envbuild.usercode.lines import is_one_of

_FRAMEWORK_PACKAGES = {
    "jax": ("jax",),
    "torch": ("torch",),
    "tensorflow": ("tensorflow", "tensorflow-gpu", "tensorflow-cpu", "tensorflow-macos"),
}
# Every image has its own.
_INSTALLERS = ("pip", "wheel", "uv", "pkg-resources")
# The plan supplies these where it needs them.
_OF_THE_PLAN = ("nvidia-*", "cuda-toolkit", "jax-cuda*", "triton")


def frozen_draft(env: Environment, origin: Origin, options: InitOptions) -> Draft:
    request = _request(env, options)
    stack = choose(request).stack
    plan = plan_for(request, stack)
    own = {*_FRAMEWORK_PACKAGES[request.framework], FRAMEWORKS[request.framework].binary_package}
    others = [each for name, each in env.packages.items() if name not in (*own, *_INSTALLERS)]
    local = [each for each in others if each.path and each.path.is_dir()]
    lost = {each.name: why for each in others if each not in local and (why := _why_lost(each))}
    kept = [each for each in others if each not in local and each.name not in lost]
    needs = {name: _needs(each, plan) for name, each in env.packages.items() if name not in lost}
    listed = _first_hand([each.name for each in kept], own, needs)
    wanted = [each for name in needs if name not in _INSTALLERS for each in needs[name]]
    forced = _contradicted(kept, [*wanted, *map(Requirement, plan.bounds)])
    lacking = {_name(each) for each in wanted} - {*env.packages, *own}
    excluded = {name for name in lacking if not is_one_of(name, _OF_THE_PLAN)} | lost.keys()
    conda, unpinned = _conda_specs(env)
    binary = env.packages.get(FRAMEWORKS[request.framework].binary_package)
    packages = [f"jaxlib=={_version(binary)}"] if binary and binary.name == "jaxlib" else []
    optional: list[Entry] = [
        ("packages", [*packages, *(_pin(each) for each in kept if each.name in listed or each.url)], ""),
        (
            "constraints",
            [_pin(each) for each in kept if each.name not in {*listed, *forced} and not each.url],
            "what those need, at the versions that the environment has",
        ),
        (
            "overrides",
            [_pin(env.packages[name]) for name in forced],
            "installed against another package's bounds",
        ),
        ("exclude", sorted(excluded), "required, but not in the environment or not to be had"),
        ("conda", conda, ""),
        *_source_entries(local, origin),
    ]
    reasons = dict.fromkeys(("framework", "python"), f"as in {env.prefix}")
    stated = stack_entries(request, plan.model_copy(update={"python": request.python}), reasons)
    findings = [*advice.check_stack(stack, options.host), *_remarks(env, plan, lost, unpinned)]
    return Draft(findings, plan, stated + [entry for entry in optional if entry[1]])


def _request(env: Environment, options: InitOptions) -> Request:
    asked = values.framework_name(options.framework) if options.framework else None
    present = {
        framework: env.packages[name]
        for framework, names in _FRAMEWORK_PACKAGES.items()
        for name in reversed(names)
        if name in env.packages and asked in (None, framework)
    }
    if not present:
        raise InputError(
            f"{env.prefix} has no {asked or 'jax, torch or tensorflow'}", "Name the environment that trains."
        )
    # The one that can use a GPU trains. Among several, TensorFlow mostly reads the data, and so does torch beside JAX.
    with_cuda = [name for name in present if _is_built_for_cuda(env, name)]
    framework = next(iter(with_cuda or present))
    installed = present[framework]
    cuda = _cuda(env, framework)
    may_use_gpu = cuda or options.host.is_known or installed.name in ("tensorflow", "tensorflow-gpu")
    version = v(installed.version).base_version if installed.is_from_conda else _version(installed)
    try:
        python = values.python_version(options.python or env.python)
    except BadValueError as error:
        raise InputError(f"{env.prefix}: {error.problem}", "Name another with --python.") from error
    request = request_from_flags(
        f"{framework}=={version}",
        options.host,
        cuda=options.cuda or (cuda if may_use_gpu else "none"),
        python=python,
    )
    binary = _version(env.packages["jaxlib"]) if framework == "jax" and "jaxlib" in env.packages else None
    return replace(request, binary=binary, stated_platform=options.platform)


def _is_built_for_cuda(env: Environment, framework: str) -> bool:
    if framework == "torch":
        return bool(env.torch_cuda)
    if framework == "jax":
        jaxlib = env.packages.get("jaxlib")
        has_plugin = any(name.startswith("jax-cuda") for name in env.packages)
        # conda's record of the build is not among the package's files.
        return has_plugin or bool(
            jaxlib and ("cuda" in jaxlib.version or (jaxlib.is_from_conda and _cuda(env, "jax")))
        )
    return "tensorflow-gpu" in env.packages or ("tensorflow" in env.packages and bool(_cuda(env, framework)))


def _cuda(env: Environment, framework: str) -> str | None:
    if framework == "torch":
        return env.torch_cuda
    runtimes = [each.version for name, each in env.packages.items() if name.startswith("nvidia-cuda-runtime")]
    runtimes += [env.conda[name].version for name in ("cudatoolkit", "cuda-version") if name in env.conda]
    return minor(runtimes[0]) if runtimes else None


def _why_lost(package: Installed) -> str | None:
    if package.path:
        # The index may have a stranger's package under the same name.
        return f"it was installed from {package.path}, which is no folder of sources here"
    try:
        Version(package.version)
        values.requirement(_pin(package))
    except InvalidVersion:
        return f"{package.version} is no version that an index could have"
    except BadValueError as error:
        return error.problem
    return None


def _needs(package: Installed, plan: Plan) -> list[Requirement]:
    """Without those of its extras, since nothing records which extras were asked for."""
    found = []
    for text in package.requires:
        with contextlib.suppress(InvalidRequirement):
            found.append(Requirement(text))
    return [each for each in found if applies(each, plan)]


def _first_hand(names: list[str], own: set[str], needs: dict[str, list[Requirement]]) -> list[str]:
    """The fewest to list, so that all of `names` are installed."""
    reached: set[str] = set()

    def reach(name: str) -> None:
        if name not in reached:
            reached.add(name)
            for each in needs.get(name, []):
                reach(_name(each))

    for name in own:
        reach(name)
    needed, listed = {_name(each) for name in names for each in needs[name]}, []
    for name in sorted(names, key=needed.__contains__):
        if name not in reached and not (is_one_of(name, _OF_THE_PLAN) and name != "nvidia-ml-py"):
            listed.append(name)
            reach(name)
    return listed


def _contradicted(kept: list[Installed], wanted: list[Requirement]) -> list[str]:
    return [
        package.name
        for package in kept
        if any(
            _name(each) == package.name and not each.specifier.contains(_version(package), True)
            for each in wanted
        )
    ]


def _conda_specs(env: Environment) -> tuple[list[str], list[str]]:
    """The programs and libraries that were asked for, and those of them whose version is another channel's."""
    table = distributions.repositories()
    needed = {name for each in env.conda.values() for name in each.depends}
    asked = [
        each
        for name, each in env.conda.items()
        if name in table.conda_programs
        or not (
            name in needed
            or each.is_python_package
            or name.startswith(("_", "python"))
            or is_one_of(name, (*table.cuda, *table.conda_libraries))
        )
    ]
    specs = [f"{each.name}={each.version}" if each.is_from_conda_forge else each.name for each in asked]
    return specs, [each.name for each in asked if not each.is_from_conda_forge]


def _source_entries(local: list[Installed], origin: Origin) -> list[Entry]:
    sources, extensions, roots = [], [], []
    for package in local:
        assert package.path and package.import_root
        into = Path(package.name if len(local) > 1 else "")
        place = {"path": origin.path_to(package.path), "into": str(into) if into.parts else None}
        sources.append(Commented(place, f"{package.name} was installed from this folder"))
        roots.append(into / package.import_root.resolve().relative_to(package.path.resolve()))
        patterns = (pattern for name in package.modules for pattern in (f"{name}/**/*.so", f"{name}.*so"))
        if package.has_commands or any(any(package.import_root.glob(pattern)) for pattern in patterns):
            extensions.append(
                Commented({"path": str(into)}, f"for the commands and compiled parts of {package.name}")
            )
    return [
        ("source", sources, ""),
        ("extensions", extensions, ""),
        env_entry([root for root in roots if root.parts]),
    ]


def _remarks(env: Environment, plan: Plan, lost: dict[str, str], unpinned: list[str]) -> list[Finding]:
    fix = "Add it to `packages` by a URL, or its sources to `source`, and take it out of `exclude`."
    found = [
        Finding("line-dropped", "warning", f"{name} was not kept: {why}.", fix) for name, why in lost.items()
    ]
    if env.sees_system_packages:
        message = "The venv also sees the system's packages, which were not kept."
        found.append(
            Finding("line-dropped", "warning", message, "`envbuild add` those that the code imports.")
        )
    changed = {
        "were conda's builds, and are PyPI's of the same versions": [
            name for name, each in env.packages.items() if each.is_from_conda and name not in _INSTALLERS
        ],
        "came from another channel, and are conda-forge's in the version that fits": unpinned,
        "lose the build after the + in their versions, which the plan chooses": [
            name for name, each in env.packages.items() if "+" in each.version and not (each.url or each.path)
        ],
    }
    found += [
        Finding("line-changed", "info", f"{some_of(names)}: these {what}.")
        for what, names in changed.items()
        if names
    ]
    if plan.cuda is None:
        found.append(
            Finding(
                "line-changed",
                "info",
                "The profile is for the CPU, as the environment is.",
                "Name a GPU with --gpu.",
            )
        )
    return found


def _name(requirement: Requirement) -> str:
    return canonicalize_name(requirement.name)


def _version(package: Installed) -> str:
    public = package.version.partition("+")[0]
    # A release that conda builds from source may be stamped with that day: 0.4.23.dev20240522.
    return public.partition(".dev")[0] if package.is_from_conda else public


def _pin(package: Installed) -> str:
    return f"{package.name} @ {package.url}" if package.url else f"{package.name}=={_version(package)}"
