"""Locks a package that must be compiled: as a prebuilt wheel, or else as source with its build tools."""

import datetime

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.catalog import distributions
from envbuild.core.versions import v
from envbuild.lock.built.prebuilt import find_prebuilt, is_usable
from envbuild.lock.built.sources import Source
from envbuild.lock.context import LockContext
from envbuild.lock.model import Extension, Prebuilt, Wheel
from envbuild.lock.problem import Problem
from envbuild.lock.uv import locked_wheel
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.markers import applies
from envbuild.plan.model import Plan
from envbuild.plan.request import exact_pin, framework_of

# Without `as_of`, the build tools are resolved as of this long after the framework's release.
_TOOLS_FOLLOW_IN = datetime.timedelta(days=180)
# Code that is compiled against one NumPy can fail with another, so the source's own pin is ignored.
_NUMPY_NAMES = ("numpy", "oldest-supported-numpy")


def prebuilt_or_extension(context: LockContext, source: Source, wheels: list[Wheel]) -> Wheel | Extension:
    extensions = context.previous_of_same_plan.extensions if context.previous_of_same_plan else []
    previous = next((entry for entry in extensions if entry.package.name == source.package.name), None)
    prebuilt = _prebuilt(context, source, previous)
    if isinstance(prebuilt, Wheel):
        return prebuilt
    record = distributions.named(source.package.name)
    has_kernels = source.files.uses_torchs_cuda or (source.is_listed and source.files.tree.has(".cu"))
    needs_toolkit = has_kernels or record.compiling.needs_toolkit
    return Extension(
        package=source.package,
        path=source.path,
        cuda=bool(context.draft.plan.cuda and needs_toolkit and not record.compiles_at_first_use),
        env=source.env,
        prebuilt=prebuilt,
        tools=build_tools(context, source, wheels, previous.tools if previous else []),
    )


def _prebuilt(context: LockContext, source: Source, previous: Extension | None) -> Wheel | Prebuilt:
    """Return the prebuilt wheel, or the reason why there is none. The previous lock's answer is kept."""
    package = source.package
    # A prebuilt wheel matches only the published release, so a custom source or build variables rule it out.
    if package.git or package.url or source.path or source.env:
        return "not-offered"
    plan = context.draft.plan
    for wheel in context.previous_of_same_plan.wheels if context.previous_of_same_plan else ():
        is_same_release = (wheel.name, v(wheel.version or "0").public) == (package.name, package.version)
        if wheel.prebuilt and is_same_release and is_usable(wheel.name, wheel.version or "0", plan):
            return wheel.model_copy(update={"addition": 0})
    if previous and previous.package == package:
        return previous.prebuilt
    return find_prebuilt(package.name, package.version or "0", plan, context.settings, context.progress)


def build_tools(
    context: LockContext, source: Source, wheels: list[Wheel], previous: list[Wheel]
) -> list[Wheel]:
    """Return the build tools that the framework's layers lack, or have in another version."""
    plan = context.draft.plan
    locked = {wheel.name: wheel.version for wheel in wheels if wheel.version}
    requirements = _tool_requirements(source, plan)
    pins = [f"numpy=={locked['numpy']}"] if "numpy" in locked else []
    bounds = [*plan.bounds, *context.profile.constraints]
    shared = {wheel.name: wheel.version or "" for wheel in wheels if wheel.layer != "packages"}
    problem = Problem(
        plan.python,
        plan.platform,
        plan.glibc,
        as_of=context.profile.as_of or plan.stack().binary.date + _TOOLS_FOLLOW_IN,
        requirements=list(map(str, requirements)),
        constraints=pins + [bound for bound in bounds if not (pins and Requirement(bound).name == "numpy")],
        undated={"numpy"} & locked.keys()
        | {canonicalize_name(tool.name) for tool in requirements if exact_pin(tool.specifier)},
        preferred={"cython": locked["cython"]} if "cython" in locked else {},
    )
    # Keep the tools' versions when packages are added, since a changed tool would recompile the extension.
    problem.preferred |= shared | {wheel.name: wheel.version for wheel in previous if wheel.version}
    resolved = problem.solve(context.settings, context.progress, "--only-binary=:all:")
    tools = (locked_wheel(package, None, context.settings) for package in resolved)
    return [tool for tool in tools if shared.get(tool.name) != tool.version]


def _tool_requirements(source: Source, plan: Plan) -> list[Requirement]:
    framework = FRAMEWORKS[plan.framework.name]
    from_catalog = map(Requirement, distributions.named(source.package.name).compiling.tools)
    tools = [tool for tool in (*source.files.tools, *from_catalog) if applies(tool, plan)]
    if "torch" in source.files.imports:
        tools.append(Requirement("numpy"))
    return [
        Requirement("numpy") if canonicalize_name(tool.name) in _NUMPY_NAMES else tool
        for tool in tools
        if framework_of(tool) not in (framework.name, framework.binary_package) and not tool.url
    ]
