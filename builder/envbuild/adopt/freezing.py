"""Drafts the profile of an existing environment at its exact versions, and reports what could not be kept."""

import contextlib
from collections.abc import Iterator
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
from envbuild.plan import advice
from envbuild.plan.choose import choose
from envbuild.plan.describe import plan_for
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.markers import applies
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
# Every image has its own installers.
_INSTALLERS = ("pip", "wheel", "uv", "pkg-resources")
# The plan supplies these where it needs them.
_PLANNED = ("nvidia-*", "cuda-toolkit", "jax-cuda*", "triton")


def frozen_draft(env: Environment, origin: Origin, options: InitOptions) -> Draft:
    request = _request(env, options)
    stack = choose(request).stack
    plan = plan_for(request, stack)
    framework_names = {*_FRAMEWORK_PACKAGES[request.framework], FRAMEWORKS[request.framework].binary_package}
    others = [
        package for name, package in env.packages.items() if name not in (*framework_names, *_INSTALLERS)
    ]
    local = [package for package in others if package.path and package.path.is_dir()]
    lost = {package.name: why for package in others if package not in local and (why := _why_lost(package))}
    kept = {package.name: package for package in others if package not in local and package.name not in lost}
    needs = {name: _needs(package, plan) for name, package in env.packages.items() if name not in lost}
    listed = _top_level(list(kept), framework_names, needs)
    listed |= {name for name, package in kept.items() if package.url}
    required = [requirement for name in needs if name not in _INSTALLERS for requirement in needs[name]]
    forced = {
        name
        for requirement in (*required, *map(Requirement, plan.bounds))
        if (name := _name(requirement)) in kept
        and not requirement.specifier.contains(_version(kept[name]), True)
    }
    absent = set(map(_name, required)) - {*env.packages, *framework_names}
    excluded = {name for name in absent if not is_one_of(name, _PLANNED)} | lost.keys()
    conda, unpinned = _conda_specs(env)
    jaxlib = [f"jaxlib=={request.binary}"] if request.binary else []

    def pins(names: set[str]) -> list[str]:
        return [_pin(kept[name]) for name in sorted(names)]

    optional: list[Entry] = [
        ("packages", jaxlib + pins(listed), ""),
        (
            "constraints",
            pins(kept.keys() - listed - forced),
            "indirect dependencies, at the installed versions",
        ),
        ("overrides", pins(forced), "these installed versions conflict with another package's requirements"),
        ("exclude", sorted(excluded), "other packages require these, but they are missing or unavailable"),
        ("conda", conda, ""),
        *_source_entries(local, origin),
    ]
    reasons = dict.fromkeys(("framework", "python"), f"as installed in {env.prefix}")
    entries = stack_entries(request, plan.model_copy(update={"python": request.python}), reasons)
    findings = [*advice.check_stack(stack, options.host), *_findings(env, plan, lost, unpinned)]
    return Draft(findings, plan, entries + [entry for entry in optional if entry[1]])


def _request(env: Environment, options: InitOptions) -> Request:
    asked = values.framework_name(options.framework) if options.framework else None
    present = {
        framework: env.packages[name]
        for framework, names in _FRAMEWORK_PACKAGES.items()
        for name in reversed(names)
        if name in env.packages and asked in (None, framework)
    }
    if not present:
        problem = f"{env.prefix} has no {asked or 'jax, torch or tensorflow'}"
        raise InputError(problem, "Name the environment in which you train.")
    # Prefer a framework that can use a GPU, then JAX, then torch: the later ones often only load data.
    with_cuda = [name for name in present if _is_built_for_cuda(env, name)]
    framework = next(iter(with_cuda or present))
    installed = present[framework]
    cuda = _cuda(env, framework)
    may_use_gpu = cuda or options.host.is_known or installed.name in ("tensorflow", "tensorflow-gpu")
    version = v(installed.version).base_version if installed.is_from_conda else _version(installed)
    try:
        python = values.python_version(options.python or env.python)
    except BadValueError as error:
        raise InputError(f"{env.prefix}: {error.problem}", "Choose a version with --python.") from error
    cuda = options.cuda or (cuda if may_use_gpu else "none")
    request = request_from_flags(f"{framework}=={version}", options.host, cuda=cuda, python=python)
    binary = _version(env.packages["jaxlib"]) if framework == "jax" and "jaxlib" in env.packages else None
    return replace(request, binary=binary, stated_platform=options.platform)


def _is_built_for_cuda(env: Environment, framework: str) -> bool:
    if framework == "torch":
        return bool(env.torch_cuda)
    if framework == "jax":
        jaxlib = env.packages.get("jaxlib")
        has_plugin = any(name.startswith("jax-cuda") for name in env.packages)
        # The version of conda's jaxlib does not name CUDA, so look for the toolkit instead.
        is_cuda_build = jaxlib and ("cuda" in jaxlib.version or (jaxlib.is_from_conda and _cuda(env, "jax")))
        return has_plugin or bool(is_cuda_build)
    return "tensorflow-gpu" in env.packages or ("tensorflow" in env.packages and bool(_cuda(env, framework)))


def _cuda(env: Environment, framework: str) -> str | None:
    if framework == "torch":
        return env.torch_cuda
    runtimes = [env.packages[name].version for name in env.packages if name.startswith("nvidia-cuda-runtime")]
    runtimes += [env.conda[name].version for name in ("cudatoolkit", "cuda-version") if name in env.conda]
    return minor(runtimes[0]) if runtimes else None


def _why_lost(package: Installed) -> str | None:
    if package.path:
        # The index may have a stranger's package under the same name.
        return f"it was installed from {package.path}, which is not a source folder on this machine"
    try:
        Version(package.version)
        values.requirement(_pin(package))
    except InvalidVersion:
        return f"{package.version} is not a valid version number"
    except BadValueError as error:
        return error.problem
    return None


def _needs(package: Installed, plan: Plan) -> list[Requirement]:
    """Return a package's requirements without its extras, since nothing records which extras were installed."""
    requirements = []
    for text in package.requires:
        with contextlib.suppress(InvalidRequirement):
            requirements.append(Requirement(text))
    return [requirement for requirement in requirements if applies(requirement, plan)]


def _top_level(names: list[str], framework_names: set[str], needs: dict[str, list[Requirement]]) -> set[str]:
    """Return the fewest packages to list so that, with the framework, all of `names` get installed."""
    reached: set[str] = set()

    def reach(name: str) -> None:
        if name not in reached:
            reached.add(name)
            for requirement in needs.get(name, []):
                reach(_name(requirement))

    for name in framework_names:
        reach(name)
    needed = {_name(requirement) for name in names for requirement in needs[name]}
    listed = set()
    for name in sorted(names, key=needed.__contains__):
        if name not in reached and not (is_one_of(name, _PLANNED) and name != "nvidia-ml-py"):
            listed.add(name)
            reach(name)
    return listed


def _conda_specs(env: Environment) -> tuple[list[str], list[str]]:
    """Return specs for the programs and libraries that the user installed, and the names that lose their pins."""
    table = distributions.repositories()
    needed = {name for package in env.conda.values() for name in package.depends}
    specs = []
    for name, package in env.conda.items():
        is_implied = name in needed or package.is_python_package or name.startswith(("_", "python"))
        is_library = is_one_of(name, (*table.cuda, *table.conda_libraries))
        if name in table.conda_programs or not (is_implied or is_library):
            # conda-forge may lack another channel's version.
            specs.append(f"{name}={package.version}" if package.is_from_conda_forge else name)
    return specs, [spec for spec in specs if spec in env.conda]


def _source_entries(local: list[Installed], origin: Origin) -> list[Entry]:
    sources = []
    extensions = []
    roots = []
    for package in local:
        assert package.path and package.import_root
        into = Path(package.name if len(local) > 1 else "")
        source = {"path": origin.path_to(package.path), "into": into.name}
        sources.append(Commented(source, f"{package.name} was installed from this folder"))
        roots.append(into / package.import_root.resolve().relative_to(package.path.resolve()))
        patterns = (pattern for name in package.modules for pattern in (f"{name}/**/*.so", f"{name}.*so"))
        if package.has_commands or any(any(package.import_root.glob(pattern)) for pattern in patterns):
            why = f"{package.name} has commands or compiled modules that must be installed"
            extensions.append(Commented({"path": str(into)}, why))
    env = env_entry([root for root in roots if root.parts])
    return [("source", sources, ""), ("extensions", extensions, ""), env]


def _findings(env: Environment, plan: Plan, lost: dict[str, str], unpinned: list[str]) -> Iterator[Finding]:
    for name, why in lost.items():
        fix = "Add its URL to `packages`, or its source code to `source`, and remove it from `exclude`."
        yield Finding("line-dropped", "warning", f"{name} was left out of the profile: {why}.", fix)
    if env.sees_system_packages:
        message = "The venv also uses the system's site-packages, which were left out of the profile."
        yield Finding(
            "line-dropped", "warning", message, "Add those that the code imports with `envbuild add`."
        )
    from_index = [name for name, package in env.packages.items() if not (package.url or package.path)]
    changes = {
        "These came from conda, and will come from PyPI in the same versions": [
            name
            for name, package in env.packages.items()
            if package.is_from_conda and name not in _INSTALLERS
        ],
        "These came from another conda channel, and will come from conda-forge, unpinned": unpinned,
        "These lose the +suffix of their versions, because envbuild chooses the build": [
            name for name in from_index if "+" in env.packages[name].version
        ],
    }
    for change, names in changes.items():
        if names:
            yield Finding("line-changed", "info", f"{change}: {some_of(names)}.")
    if plan.cuda is None:
        message = "The environment has no CUDA, so the profile is for the CPU."
        yield Finding("line-changed", "info", message, "To plan for a GPU, name it with --gpu.")


def _name(requirement: Requirement) -> str:
    return canonicalize_name(requirement.name)


def _version(package: Installed) -> str:
    public = package.version.partition("+")[0]
    # A release that conda builds from source may be stamped with the build date: 0.4.23.dev20240522.
    return public.partition(".dev")[0] if package.is_from_conda else public


def _pin(package: Installed) -> str:
    return f"{package.name} @ {package.url}" if package.url else f"{package.name}=={_version(package)}"
