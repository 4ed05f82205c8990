"""Findings about the libraries that a framework loads: absent, damaged, doubled, or of the wrong version."""

from dataclasses import replace
from pathlib import PurePosixPath

from envbuild.catalog.system import system
from envbuild.checks.audit.evidence import Library, Load, Survey, Trials
from envbuild.checks.audit.installed import DRIVER_LIBRARIES, Installed
from envbuild.core.causes import Cause
from envbuild.core.findings import Finding
from envbuild.core.remedies import AddApt, Constrain, SetKey
from envbuild.probe.survey import NVIDIA_LIBRARY

_SUPPLY = "Install it, or let envbuild supply CUDA: `envbuild init --framework {}`."
# Where an image of envbuild's has conda's libraries and those of an nvidia/cuda base.
_ENVBUILD_FOLDERS = ("/opt/cuda/", "/opt/python/lib/", "/usr/local/cuda", "/usr/lib/")


def unloadable(framework: Installed, trials: Trials, library_path: str) -> list[Finding]:
    """What the real loader refused. `library_path` is the image's LD_LIBRARY_PATH."""
    troubled = [
        load
        for load in trials.loads
        if load.error and not any(f" {name}" in f" {load.error}" for name in DRIVER_LIBRARIES)
    ]
    failed = [load for load in troubled if not load.path]
    by_error: dict[str, list[Load]] = {}
    for load in failed:
        by_error.setdefault(load.error or "", []).append(load)
    absent = list(
        dict.fromkeys(error.partition(":")[0] for error in by_error if "cannot open shared" in error)
    )
    found = [
        Finding(
            _cause_of(error),
            "error",
            f"{', '.join(load.name for load in loads)} does not load: {error}",
            "Keep one copy of each CUDA library, all from one release.",
        )
        for error, loads in by_error.items()
        if "cannot open shared" not in error
    ]
    if ours := [name for name in absent if NVIDIA_LIBRARY.match(name)]:
        message = f"{framework} needs {', '.join(ours)}, which the loader does not find."
        found.insert(
            0, _with_source(Finding("library-missing", "error", message), ours, framework, library_path)
        )
    if others := [name for name in absent if name not in ours]:
        found.append(_system_libraries_missing(others))
    for load in troubled if not failed else ():
        message = f"{load.name} loads, and ends the process when it is first called: {load.error}"
        found.append(
            Finding("library-missing", "warning", message, "Put the file that it names on the loader's path.")
        )
    return found


def _cause_of(loader_error: str) -> Cause:
    if "libcudnn" in loader_error:
        return "cudnn-mismatch"
    return "cuda-mismatch" if "symbol" in loader_error else "library-damaged"


def _system_libraries_missing(names: list[str]) -> Finding:
    message = f"CUDA's libraries need {', '.join(names)}, which the loader does not find."
    known = system().libraries
    stems = [name.partition(".so")[0] for name in names]
    packages = " ".join(dict.fromkeys(known[stem] for stem in stems if stem in known))
    if not packages:
        return Finding("system-library-missing", "error", message, "Add the package that has it to `apt`.")
    remedy = AddApt(packages)
    return Finding("system-library-missing", "error", message, f"Add {remedy.in_words}.", remedies=(remedy,))


def not_inside(framework: Installed, trials: Trials, is_wheel: bool) -> list[Finding]:
    """For a path, whose machine may well have what the path lacks."""
    absent = [
        load.name for load in trials.loads if not load.path and not load.name.startswith(DRIVER_LIBRARIES)
    ]
    if not absent:
        return []
    message = f"{framework} needs {', '.join(absent)} from elsewhere, and those files were not judged."
    if is_wheel:
        return [Finding("library-missing", "info", message, "Audit the environment that it is installed in.")]
    return [
        _with_source(Finding("library-missing", "warning", message, inconclusive=True), absent, framework)
    ]


def _with_source(finding: Finding, names: list[str], framework: Installed, library_path: str = "") -> Finding:
    """The finding, with where to get the absent libraries as its fix."""
    strays = [each.path for each in framework.survey.libraries if each.name in names and not each.damage]
    folders = ":".join(dict.fromkeys(str(PurePosixPath(path).parent) for path in strays))
    if not folders:
        return replace(finding, fix=_SUPPLY.format(framework.name))
    fix = f"There is a copy where {framework.name} does not look. Add {folders} to LD_LIBRARY_PATH."
    # Setting the variable replaces the image's own value, which must therefore be kept.
    value = ":".join(filter(None, [folders, library_path]))
    return replace(finding, fix=fix, remedies=(SetKey(value, key="env.LD_LIBRARY_PATH"),))


def doubled(survey: Survey, trials: Trials) -> list[Finding]:
    found = []
    for load in trials.loads:
        copies = [
            each
            for each in survey.libraries
            if each.file_name.startswith(load.name) and each.path != load.path
        ]
        winner = next((each for each in survey.libraries if each.path == load.path), None)
        if not winner or not copies or load.name.startswith(DRIVER_LIBRARIES):
            continue
        if not all(_is_envbuilds(each, survey) for each in (winner, *copies)):
            differ = any(copy.size != winner.size for copy in copies)
            message = f"{load.name} is there {len(copies) + 1} times. {_located(winner)} wins over "
            message += f"{', '.join(map(_located, copies))}."
            fix = "Remove the copies that are not meant, or check LD_LIBRARY_PATH."
            found.append(Finding("library-duplicated", "warning" if differ else "info", message, fix))
    return found


def _is_envbuilds(library: Library, survey: Survey) -> bool:
    """Whether the lock or the base put it there. envbuild has then also chosen which copy wins."""
    is_in_wheel = survey.short(library.path) != library.path
    return survey.framework is not None and (is_in_wheel or library.path.startswith(_ENVBUILD_FOLDERS))


def _located(library: Library) -> str:
    return f"{library.path} ({library.version})" if library.version else library.path


def damaged(library: Library, label: str, is_needed: bool) -> Finding:
    message = f"{label} is damaged: {library.damage}."
    return Finding(
        "library-damaged", "error" if is_needed else "warning", message, "Install its package again."
    )


def mismatched_plugins(framework: Installed) -> list[Finding]:
    wanted = framework.version.public
    found = [
        Finding(
            "dependency-drift",
            "error",
            f"{name} {version} does not match {framework}.",
            f"Install {name}=={wanted}.",
            remedies=(Constrain(f"{name}=={wanted}"),),
        )
        for name, version in framework.plugins.items()
        if version != wanted
    ]
    if len({name.split("-")[1] for name in framework.plugins}) > 1:
        message = f"Plugins for several CUDA versions are installed: {', '.join(framework.plugins)}."
        found.append(Finding("library-duplicated", "warning", message, "Keep those of one version."))
    return found
