"""The CUDA libraries that packages other than the framework need, and that an image may lack.

A package that lacks such a library often falls back on the CPU and still imports, so no smoke test notices.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from posixpath import dirname
from typing import Any

from envbuild import catalog
from envbuild.catalog.cuda_libraries import needs_of, remedy_for, toolkit_extra
from envbuild.checks.audit.evidence import Library, Trials, family
from envbuild.checks.audit.installed import Installed
from envbuild.core.findings import Finding, Severity


@dataclass(frozen=True)
class Wanted:
    package: str
    library: str
    # Alternative file names. One is enough, because some packages ship a build for each CUDA version.
    names: tuple[str, ...]
    # The folders that the package's own files tell the loader to search.
    folders: tuple[str, ...] = ()
    is_optional: bool = True


def wanted_libraries(framework: Installed) -> list[Wanted]:
    """Return the CUDA libraries that packages link, and those that the catalog says they load with dlopen."""
    versions = {name: package.version for name, package in framework.survey.packages.items()}
    known = [
        Wanted(need.package, need.library, (need.opened_as,), is_optional=need.is_optional)
        for need in (needs_of(versions, framework.cuda) if framework.cuda else [])
    ]
    covered = {(wanted.package, wanted.library) for wanted in known}
    linked = [wanted for wanted in _linked(framework) if (wanted.package, wanted.library) not in covered]
    # The loader reuses a library that the framework has loaded, whatever its file is called.
    loaded = {library.soname for library in framework.files}
    return [wanted for wanted in (*known, *linked) if not loaded.intersection(wanted.names)]


def questions(framework: Installed) -> list[dict[str, Any]]:
    """Return the libraries that the probe should try to load, each with its search path."""
    before, after = framework.search_path()
    folders: dict[str, list[str]] = defaultdict(list)
    for wanted in wanted_libraries(framework):
        for name in wanted.names:
            folders[name] += wanted.folders
    return [{"name": name, "before": [*before, *extra], "after": after} for name, extra in folders.items()]


def missing_for_packages(framework: Installed, trials: Trials) -> list[Finding]:
    # A missing driver is not a fault of the image.
    failed = (load for load in trials.package_loads if not load.path)
    absent = {load.name for load in failed if "libcuda.so" not in (load.error or "")}
    missing = (wanted for wanted in wanted_libraries(framework) if absent.issuperset(wanted.names))
    return [_missing(wanted, framework) for wanted in missing]


def _linked(framework: Installed) -> Iterator[Wanted]:
    survey = framework.survey
    frameworks = {folder for layout in catalog.libraries().frameworks.values() for folder in layout.folders}
    users: dict[tuple[str, str], list[Library]] = defaultdict(list)
    for library in survey.libraries:
        top, _, _ = survey.short(library.path).partition("/")
        if top and top not in frameworks and not library.is_nvidia and library not in framework.files:
            for name in library.needed:
                if toolkit_extra(family(name)) or family(name) == "cudnn":
                    users[top.partition(".")[0].replace("_", "-"), family(name)].append(library)
    for (package, needed), files in users.items():
        names = dict.fromkeys(name for file in files for name in file.needed if family(name) == needed)
        folders = (path for file in files for path in (*file.rpath, *file.runpath, dirname(file.path)))
        yield Wanted(package, needed, tuple(names), tuple(dict.fromkeys(folders)))


def _missing(wanted: Wanted, framework: Installed) -> Finding:
    message = f"{wanted.package} needs {' or '.join(wanted.names)}, which the image lacks."
    cuda = framework.cuda
    soname = f"lib{wanted.library}.so.{catalog.sonames(cuda).get(wanted.library)}" if cuda else None
    is_of_this_cuda = any(name == soname or name.endswith(".so") for name in wanted.names)
    is_path = wanted.names[0].startswith("/")
    remedy = remedy_for(wanted.library, cuda) if cuda and is_of_this_cuda and not is_path else None
    if is_path:
        fix = f"Link it to the framework's {soname}, as an image that envbuild builds does."
    elif remedy:
        fix = f"Add {remedy.in_words}."
    else:
        fix = f"It is built for a different CUDA or cuDNN version than {framework}. Install a build that matches."
    severity: Severity = "warning" if wanted.is_optional else "error"
    return Finding("library-missing", severity, message, fix, remedies=(remedy,) if remedy else ())
