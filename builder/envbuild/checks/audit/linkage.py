"""Findings about the libraries that a framework loads: missing, damaged, duplicated, or of the wrong version."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from envbuild.catalog.system import system
from envbuild.checks.audit.evidence import Library, Survey, Trials
from envbuild.checks.audit.installed import DRIVER_LIBRARIES, Installed
from envbuild.core.causes import Cause
from envbuild.core.findings import Finding, unknown
from envbuild.core.remedies import AddApt, Constrain, SetKey
from envbuild.probe.survey import NVIDIA_LIBRARY

# The folders in which envbuild's images have conda's libraries and those of an nvidia/cuda base.
_ENVBUILD_FOLDERS = ("/opt/cuda/", "/opt/python/lib/", "/usr/local/cuda", "/usr/lib/")


def unloadable(framework: Installed, trials: Trials, library_path: str) -> Iterator[Finding]:
    """Report the libraries that the real loader rejected. `library_path` is the image's LD_LIBRARY_PATH."""
    failures: dict[str, list[str]] = {}
    aborted = []
    for load in trials.loads:
        if not load.error or any(f" {name}" in f" {load.error}" for name in DRIVER_LIBRARIES):
            continue
        if load.path:
            aborted.append(load)
        else:
            failures.setdefault(load.error, []).append(load.name)
    absent = dict.fromkeys(error.partition(":")[0] for error in failures if "cannot open shared" in error)
    if cuda := [name for name in absent if NVIDIA_LIBRARY.match(name)]:
        message = f"{framework} needs {', '.join(cuda)}, which the dynamic loader cannot find."
        yield _with_source(Finding("library-missing", "error", message), cuda, framework, library_path)
    for error, names in failures.items():
        if "cannot open shared" not in error:
            fix = "Keep one copy of each CUDA library, all from one release."
            yield Finding(_cause_of(error), "error", f"{', '.join(names)} does not load: {error}", fix)
    if others := [name for name in absent if name not in cuda]:
        yield _system_libraries_missing(others)
    for load in aborted if not failures else ():
        message = f"{load.name} loads, but aborts the process when it is first called: {load.error}"
        yield Finding("library-missing", "warning", message, "Add that file's folder to LD_LIBRARY_PATH.")


def _cause_of(loader_error: str) -> Cause:
    if "libcudnn" in loader_error:
        return "cudnn-mismatch"
    return "cuda-mismatch" if "symbol" in loader_error else "library-damaged"


def _system_libraries_missing(names: list[str]) -> Finding:
    message = f"CUDA's libraries need {', '.join(names)}, which the dynamic loader cannot find."
    known = system().libraries
    stems = [name.partition(".so")[0] for name in names]
    packages = " ".join(dict.fromkeys(known[stem] for stem in stems if stem in known))
    if not packages:
        return Finding("system-library-missing", "error", message, "Add the package that has it to `apt`.")
    remedy = AddApt(packages)
    return Finding("system-library-missing", "error", message, f"Add {remedy.in_words}.", remedies=(remedy,))


def not_inside(framework: Installed, trials: Trials, is_wheel: bool) -> Iterator[Finding]:
    """Report the libraries that a folder or wheel lacks. They may still be installed elsewhere on the machine."""
    unloaded = (load.name for load in trials.loads if not load.path)
    if absent := [name for name in unloaded if not name.startswith(DRIVER_LIBRARIES)]:
        message = f"{framework} needs {', '.join(absent)} from outside this path, so they were not checked."
        if is_wheel:
            yield Finding("library-missing", "info", message, "Audit an environment that has it installed.")
        else:
            yield _with_source(unknown("library-missing", message, ""), absent, framework)


def _with_source(finding: Finding, names: list[str], framework: Installed, library_path: str = "") -> Finding:
    """Add a fix that says where to get the missing libraries."""
    unsearched_copies = [
        file.path for file in framework.survey.libraries if file.name in names and not file.damage
    ]
    folders = ":".join(dict.fromkeys(str(PurePosixPath(path).parent) for path in unsearched_copies))
    if not folders:
        fix = f"Install it, or let envbuild supply CUDA: `envbuild init --framework {framework.name}`."
        return replace(finding, fix=fix)
    fix = f"There is a copy where {framework.name} does not look. Add {folders} to LD_LIBRARY_PATH."
    # Setting the variable replaces the image's own value, which must therefore be kept.
    value = ":".join(filter(None, [folders, library_path]))
    return replace(finding, fix=fix, remedies=(SetKey(value, key="env.LD_LIBRARY_PATH"),))


def duplicated(survey: Survey, trials: Trials) -> Iterator[Finding]:
    for load in trials.loads:
        same_name = (file for file in survey.libraries if file.file_name.startswith(load.name))
        copies = [file for file in same_name if file.path != load.path]
        loaded_copy = next((file for file in survey.libraries if file.path == load.path), None)
        if not loaded_copy or not copies or load.name.startswith(DRIVER_LIBRARIES):
            continue
        if not all(_is_from_envbuild(file, survey) for file in (loaded_copy, *copies)):
            differ = any(copy.size != loaded_copy.size for copy in copies)
            message = (
                f"{load.name} is installed {len(copies) + 1} times. The loader uses {_located(loaded_copy)}"
            )
            message += f" and not {', '.join(map(_located, copies))}."
            fix = "Remove the unwanted copies, or check LD_LIBRARY_PATH."
            yield Finding("library-duplicated", "warning" if differ else "info", message, fix)


def _is_from_envbuild(library: Library, survey: Survey) -> bool:
    """Return whether the library came from the lock or the base image, in which case duplicates are intended."""
    is_in_wheel = survey.short(library.path) != library.path
    return survey.framework is not None and (is_in_wheel or library.path.startswith(_ENVBUILD_FOLDERS))


def _located(library: Library) -> str:
    return f"{library.path} ({library.version})" if library.version else library.path


def damaged(library: Library, label: str, is_needed: bool) -> Finding:
    message = f"{label} is damaged: {library.damage}."
    return Finding("library-damaged", "error" if is_needed else "warning", message, "Reinstall its package.")


def mismatched_plugins(framework: Installed) -> Iterator[Finding]:
    for name, version in framework.plugins.items():
        if version != framework.version.public:
            pin = f"{name}=={framework.version.public}"
            message = f"{name} {version} does not match {framework}."
            yield Finding("dependency-drift", "error", message, f"Install {pin}.", remedies=(Constrain(pin),))
    if len({name.split("-")[1] for name in framework.plugins}) > 1:
        message = f"Plugins for several CUDA versions are installed: {', '.join(framework.plugins)}."
        yield Finding("library-duplicated", "warning", message, "Keep only the plugins for one CUDA version.")
