"""The CUDA libraries that packages other than the framework need, and that an image may lack.

A package that misses one often falls back on the CPU and still imports, so no smoke test sees it.
"""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath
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
    # Any one of them will do, since some packages hold a build for each CUDA version.
    names: tuple[str, ...]
    # The folders that the package's own files tell the loader to search.
    folders: tuple[str, ...] = ()
    is_optional: bool = True


def wanted_libraries(framework: Installed) -> list[Wanted]:
    """Return what the catalog knows the packages to open by name, and what their files link."""
    survey, cuda = framework.survey, framework.cuda
    versions = {name: package.version for name, package in survey.packages.items()}
    known = [
        Wanted(need.package, need.library, (need.opened_as,), is_optional=need.is_optional)
        for need in (needs_of(versions, cuda) if cuda else [])
    ]
    covered = {(wanted.package, wanted.library) for wanted in known}
    linked = [wanted for wanted in _linked(framework) if (wanted.package, wanted.library) not in covered]
    # The loader reuses a library that the framework has loaded, whatever its file is called.
    loaded = {library.soname for library in framework.files}
    return [wanted for wanted in (*known, *linked) if not loaded.intersection(wanted.names)]


def questions(framework: Installed) -> list[dict[str, Any]]:
    """Return the loads that the probe is to try."""
    before, after = framework.search_path()
    folders: dict[str, list[str]] = defaultdict(list)
    for wanted in wanted_libraries(framework):
        for name in wanted.names:
            folders[name] += wanted.folders
    return [{"name": name, "before": [*before, *own], "after": after} for name, own in folders.items()]


def missing_for_packages(framework: Installed, trials: Trials) -> list[Finding]:
    # The driver's absence says nothing against the image.
    absent = {
        load.name for load in trials.package_loads if not load.path and "libcuda.so" not in (load.error or "")
    }
    return [
        _missing(wanted, framework) for wanted in wanted_libraries(framework) if absent >= set(wanted.names)
    ]


def _linked(framework: Installed) -> list[Wanted]:
    survey = framework.survey
    frameworks = {folder for layout in catalog.libraries().frameworks.values() for folder in layout.folders}
    users: dict[tuple[str, str], list[Library]] = defaultdict(list)
    for library in survey.libraries:
        top, _, _ = survey.short(library.path).partition("/")
        if top and top not in frameworks and not library.is_nvidias and library not in framework.files:
            for name in library.needed:
                if toolkit_extra(family(name)) or family(name) == "cudnn":
                    users[top.partition(".")[0].replace("_", "-"), family(name)].append(library)
    return [
        Wanted(
            package,
            needed,
            tuple(dict.fromkeys(name for file in files for name in file.needed if family(name) == needed)),
            tuple(dict.fromkeys(folder for file in files for folder in _search_path(file))),
        )
        for (package, needed), files in users.items()
    ]


def _search_path(library: Library) -> list[str]:
    return [*library.rpath, *library.runpath, str(PurePosixPath(library.path).parent)]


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
        fix = f"It is built for another CUDA or cuDNN than {framework}. Take a release or build of it for the same."
    severity: Severity = "warning" if wanted.is_optional else "error"
    return Finding("library-missing", severity, message, fix, remedies=(remedy,) if remedy else ())
