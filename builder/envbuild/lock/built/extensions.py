"""Locks what it takes to compile a source: its build tools, as of the profile's day and with the locked NumPy."""

import datetime
import tempfile
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.catalog import distributions
from envbuild.core.progress import Progress
from envbuild.lock.built.sources import Source
from envbuild.lock.model import Extension, Lock, Prebuilt, Wheel
from envbuild.lock.problem import Problem
from envbuild.lock.uv import locked_wheel, resolve
from envbuild.lock.wholeness import applies
from envbuild.machine.settings import Settings
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import exact_pin, framework_of
from envbuild.profile.schema import Profile

# Without `as_of`, the tools are those of a while after the framework's release.
_TOOLS_FOLLOW_IN = datetime.timedelta(days=180)
# What is compiled against one version of these fails with another, whatever the source asks for.
_AS_LOCKED = {"numpy": "numpy", "oldest-supported-numpy": "numpy"}


@dataclass(frozen=True)
class ExtensionLocker:
    profile: Profile
    draft: Lock
    settings: Settings
    progress: Progress

    def extension(
        self, source: Source, wheels: list[Wheel], earlier: Extension | None, why: Prebuilt
    ) -> Extension:
        record = distributions.named(source.package.name)
        has_kernels = source.files.uses_torchs_cuda or (source.is_asked and source.files.tree.has(".cu"))
        needs_toolkit = has_kernels or record.compiling.needs_toolkit
        return Extension(
            package=source.package,
            path=source.path,
            cuda=bool(self.draft.plan.cuda and needs_toolkit and not record.compiles_at_first_use),
            env=source.env,
            prebuilt=why,
            tools=self.tools(source, wheels, earlier.tools if earlier else []),
        )

    def tools(self, source: Source, wheels: list[Wheel], earlier: list[Wheel]) -> list[Wheel]:
        """Those that the framework's own layers lack, or have in another version."""
        plan, locked = self.draft.plan, {wheel.name: wheel.version for wheel in wheels if wheel.version}
        requirements = self._requirements(source)
        pins = [f"numpy=={locked['numpy']}"] if "numpy" in locked else []
        bounds = [*plan.bounds, *self.profile.constraints]
        constraints = pins + [each for each in bounds if not (pins and Requirement(each).name == "numpy")]
        shared = {wheel.name: wheel.version or "" for wheel in wheels if wheel.layer != "packages"}
        problem = Problem(
            plan.python,
            plan.platform,
            plan.glibc,
            as_of=self.profile.as_of or plan.stack().binary.date + _TOOLS_FOLLOW_IN,
            requirements=list(map(str, requirements)),
            constraints=constraints,
            undated={"numpy"} & locked.keys()
            | {canonicalize_name(r.name) for r in requirements if exact_pin(r.specifier)},
            preferred={"cython": locked["cython"]} if "cython" in locked else {},
        )
        # A package that is added to the profile must not move a tool, which would compile everything again.
        problem.preferred |= shared | {wheel.name: wheel.version for wheel in earlier if wheel.version}
        with tempfile.TemporaryDirectory(prefix="envbuild-") as folder:
            arguments = [*problem.write(Path(folder)), "--only-binary=:all:"]
            resolved = resolve(arguments, Path(folder), self.settings, self.progress)
        tools = (locked_wheel(package, None, self.settings) for package in resolved)
        return [tool for tool in tools if shared.get(tool.name) != tool.version]

    def _requirements(self, source: Source) -> list[Requirement]:
        framework = FRAMEWORKS[self.draft.plan.framework.name]
        stated = map(Requirement, distributions.named(source.package.name).compiling.tools)
        wanted = [each for each in (*source.files.tools, *stated) if applies(each, self.draft.plan)]
        if "torch" in source.files.imports:
            wanted.append(Requirement("numpy"))
        return [
            Requirement(_AS_LOCKED[name]) if (name := canonicalize_name(each.name)) in _AS_LOCKED else each
            for each in wanted
            if framework_of(each) not in (framework.name, framework.binary_package) and not each.url
        ]
