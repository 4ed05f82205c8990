"""Finds a repository's dependency files, and takes the one that belongs to the entry script."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from packaging.utils import canonicalize_name

from envbuild.adopt.conda_files import read_conda_file, read_conda_spec
from envbuild.adopt.declared import Declared, LocalPackage
from envbuild.adopt.named_file import read_standalone, require_readable
from envbuild.adopt.notes import some_of
from envbuild.adopt.options import InitOptions
from envbuild.adopt.pixi_files import read_pixi
from envbuild.adopt.project_files import extras_and_groups, read_pipfile, read_pyproject
from envbuild.adopt.project_lock import (
    MANIFESTS,
    AdoptedLock,
    adopt_lock,
    declared_by,
    find_lock,
    lock_of_script,
    locks_beside,
    outdated_findings,
    unread_findings,
)
from envbuild.adopt.setup_files import read_setup_cfg, read_setup_py
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.core.platforms import Platform
from envbuild.plan.request import framework_of
from envbuild.profile.project_lock.model import Selection, require_known
from envbuild.profile.project_lock.read import rank_of
from envbuild.profile.requirements_file import Reader, logical_lines
from envbuild.profile.values import FRAMEWORKS
from envbuild.usercode.lines import Line, Place
from envbuild.usercode.tree import Tree


def _read_list(tree: Tree, path: Path, declared: Declared) -> None:
    """Read a requirements file, which may also hold the output of `conda list --export`."""
    if re.search(r"(?m)^[\w.-]+=[^=\s]+=\w+$", text := tree.text(path)):
        for number, line in logical_lines(text):
            read_conda_spec(line, Place(path, number), declared)
    else:
        declared.take(Reader(tree.root).file(path))


def _read_pyproject_with_pixi(tree: Tree, path: Path, declared: Declared) -> None:
    read_pyproject(tree, path, declared)
    read_pixi(tree, path, declared)


@dataclass(frozen=True)
class _Kind:
    pattern: str
    suffixes: tuple[str, ...]
    read: Callable[[Tree, Path, Declared], None]
    # A package's own metadata is looser than any list made for running it.
    is_metadata: bool = False


_LIST = _Kind(r".*(requirement|reqs)[\w./-]*\.(txt|in)", (".txt", ".in"), _read_list)
# In order of preference: the files that pin most come first.
_KINDS = (
    _Kind(r"(.*/)?pixi\.toml", ("pixi.toml",), read_pixi),
    _Kind(r"(.*/)?([\w.-]*env|conda|requirements)[\w.-]*\.ya?ml", (".yml", ".yaml"), read_conda_file),
    _LIST,
    _Kind(r"(.*/)?Pipfile", ("Pipfile",), read_pipfile),
    _Kind(r"(.*/)?pyproject\.toml", (".toml",), _read_pyproject_with_pixi, is_metadata=True),
    _Kind(r"(.*/)?setup\.cfg", (".cfg",), read_setup_cfg, is_metadata=True),
    _Kind(r"(.*/)?setup\.py", (".py",), read_setup_py, is_metadata=True),
)
_FOR_SOMETHING_ELSE = re.compile(
    r"(?i)(?<![a-z])(dev|tests?|docs?|lint|tpu|cpu|mac(os)?|osx|win(dows)?|rocm|demo|examples?|optional|extras?"
    r"|third.?party|docker|build|readthedocs)(?![a-z])"
)
_MAX_FILES = 40


@dataclass
class Dependencies:
    declared: Declared
    path: Path | None = None
    # The requirements in other files and extras. Each is installed only if the code imports it.
    mentioned: list[Line] = field(default_factory=list)
    # The project's own lock, which then supplies `declared`.
    project_lock: AdoptedLock | None = None
    # The folder of each distribution that the repository itself holds.
    projects: dict[str, Path] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    unreadable: list[InputError] = field(default_factory=list)


def read_dependencies(tree: Tree, entry: Path | None, options: InitOptions) -> Dependencies:
    platform = options.image_platform
    named = options.file and tree.relative(options.file, "--file")
    unreadable: list[InputError] = []
    files = _read_all(tree, entry, platform, unreadable)
    chosen: Path | None
    named_lock = named if named and rank_of(named) is not None else None
    if named_lock:
        chosen = named_lock.with_name("pyproject.toml")
        declared = files.get(chosen) or Declared(platform)
    elif named:
        chosen = named
        kind = next((kind for kind in _KINDS if chosen.name.endswith(kind.suffixes)), _LIST)
        standalone = read_standalone(tree, chosen, platform)
        declared = standalone or _read_file(tree, chosen, kind, platform)
        if not standalone:
            require_readable(chosen, declared)
    else:
        eligible = [path for path in files if _has_content(files[path]) and _may_serve(tree, path, entry)]
        chosen = min(eligible, key=lambda path: _penalties(path, files, entry), default=None)
        declared = files[chosen] if chosen else Declared(platform)
    projects = {file.project_name: path.parent for path, file in reversed(files.items()) if file.project_name}
    may_have_lock = not named or named.name in MANIFESTS
    lock_path = named_lock or (find_lock(tree, chosen, entry) if may_have_lock else None)
    script_lock = named and lock_of_script(tree, named)
    lock_path = lock_path or script_lock
    lock = None
    findings = []
    if lock_path:
        manifest = files.get(lock_path.with_name("pyproject.toml")) or Declared(platform)
        manifest = declared if script_lock else manifest
        try:
            lock = adopt_lock(tree, lock_path, _selection(tree, lock_path, manifest, options))
            declared = declared_by(lock, tree, manifest, options.python)
            chosen = lock_path
            findings += outdated_findings(lock, manifest)
        except InputError as error:
            if named_lock or not named:
                error.fix += (
                    f" To do without the lock's versions, pass `--file {chosen}`."
                    if chosen and not named
                    else ""
                )
                raise
            unreadable.append(error)
    if lock is None:
        findings += [] if named else unread_findings(tree, entry)
        declared.packages += _chosen_extras(declared, chosen, options)
        _add_local_projects(declared, projects, files)
    result = Dependencies(
        declared, chosen, project_lock=lock, projects=projects, findings=findings, unreadable=unreadable
    )
    result.mentioned = list(chain(*declared.extras.values()))
    others = {path: file for path, file in files.items() if path != chosen}
    for path, file in others.items():
        declared.python += file.python if _is_above(path, entry) else []
        may_serve = _may_serve(tree, path, entry)
        for line in chain(file.packages, file.unknown_conda, *file.extras.values()):
            # The pins of some other code need not suit the entry script's packages.
            result.mentioned.append(
                line if may_serve or line.requirement.url else replace(line, text=line.name)
            )
    used = {line.place.file for line in declared.packages}
    if lock:
        folders = {lock.path.parent, *(local.folder for local in declared.local)}
        used |= {path for path in others if path.parent in folders and path.name in MANIFESTS}
    unused = [path for path, file in others.items() if file.packages and path not in used]
    unused += locks_beside(tree, lock.path) if lock else []
    if unused and chosen and not named:
        message = f"Took the dependencies from {chosen}, and not from {some_of(unused)}."
        result.findings.append(Finding("other-files", "info", message, "Use --file to choose another file."))
    for skipped in unreadable:
        result.findings.append(
            Finding("file-unreadable", "warning", f"Skipped {skipped.message}.", skipped.fix)
        )
    return result


def _kind_of(path: Path) -> _Kind | None:
    kinds = (kind for kind in _KINDS if path.name.endswith(kind.suffixes))
    return next((kind for kind in kinds if re.fullmatch(kind.pattern, path.as_posix(), re.I)), None)


def _read_file(tree: Tree, path: Path, kind: _Kind, platform: Platform) -> Declared:
    declared = Declared(platform)
    kind.read(tree, path, declared)
    declared.apply_indexes()
    return declared


def _read_all(
    tree: Tree, entry: Path | None, platform: Platform, errors: list[InputError]
) -> dict[Path, Declared]:
    near = (path for path in tree.files if len(path.parts) <= 3 or _is_above(path, entry))
    kinds = {path: kind for path in near if (kind := _kind_of(path))}
    files = {}
    for path in sorted(kinds, key=lambda path: not _is_above(path, entry))[:_MAX_FILES]:
        try:
            files[path] = _read_file(tree, path, kinds[path], platform)
        except InputError as error:
            errors.append(error)
    return files


def _has_content(file: Declared) -> bool:
    return bool(file.packages or file.local or file.unknown_conda or file.notes.all or _training_extra(file))


def _is_above(path: Path, entry: Path | None) -> bool:
    return path.parent in (entry.parents if entry else [Path()])


def _may_serve(tree: Tree, path: Path, entry: Path | None) -> bool:
    """Return whether a file may be the entry script's. A file beside other Python code belongs to that code."""
    if entry is None or _is_above(path, entry):
        return True
    return not any(file.suffix == ".py" and file.parent == path.parent for file in tree.files)


def _names_a_framework(lines: list[Line]) -> bool:
    return any(framework_of(line.requirement) in FRAMEWORKS for line in lines)


def _training_extra(file: Declared) -> list[Line]:
    return [line for name in _training_extra_names(file) for line in file.extras[name]]


def _chosen_extras(file: Declared, path: Path | None, options: InitOptions) -> list[Line]:
    """Return the lines of the groups and extras that the user has named, or else of those for training."""
    names = [*options.groups, *options.extras]
    require_known(path or Path("the repository"), "group or extra", names, file.extras.keys())
    extras: dict[str, list[Line]] = {canonicalize_name(name): lines for name, lines in file.extras.items()}
    return (
        [line for name in names for line in extras[canonicalize_name(name)]]
        if names
        else _training_extra(file)
    )


def _selection(tree: Tree, lock: Path, manifest: Declared, options: InitOptions) -> Selection:
    """Return the groups and extras that the user has named, or else those for training."""
    selection = Selection(options.image_platform, options.groups, options.extras)
    names = _training_extra_names(manifest)
    if options.groups or options.extras or not names or lock.name not in ("uv.lock", "poetry.lock"):
        return selection
    extras, groups = extras_and_groups(tree, lock.with_name("pyproject.toml"))
    return replace(
        selection,
        groups=tuple(name for name in names if name in groups - extras),
        extras=tuple(name for name in names if name in extras),
    )


def _training_extra_names(file: Declared) -> list[str]:
    """Return the extras that are named for training, and one with a framework if that is still missing."""
    names = [name for name in file.extras if "train" in name]
    lines = [line for name in names for line in file.extras[name]]
    with_framework = [name for name, extra in file.extras.items() if _names_a_framework(extra)]
    if with_framework and not _names_a_framework(file.packages + lines):
        names.append(
            min(with_framework, key=lambda name: (not re.search("gpu|cu", name), len(file.extras[name])))
        )
    return names


def _penalties(path: Path, files: dict[Path, Declared], entry: Path | None) -> tuple[int, ...]:
    kind = _kind_of(path) or _LIST
    packages = files[path].packages + _training_extra(files[path])
    is_included = any(
        line.place.file == path for other in files.keys() - {path} for line in files[other].packages
    )
    is_above = _is_above(path, entry)
    return (
        not (packages or files[path].local),
        bool(_FOR_SOMETHING_ELSE.search(path.name if is_above else path.as_posix())),
        -len(path.parts) if is_above else 0,
        not _names_a_framework(packages),
        kind.is_metadata,
        len(path.parts),
        _KINDS.index(kind),
        is_included,
        len(path.name),
    )


def _add_local_projects(declared: Declared, projects: dict[str, Path], files: dict[Path, Declared]) -> None:
    """Replace the repository's own packages with their requirements, so that none is looked for on PyPI."""
    _mark_as_local(declared, projects)
    done = set()
    for position, local in enumerate(declared.local):
        if local.folder not in projects.values():
            # A workspace member is required by its name.
            member = projects.get(canonicalize_name(local.folder.name), local.folder)
            local = declared.local[position] = replace(local, folder=member)
        if (local.folder, local.extras) in done:
            continue
        done.add((local.folder, local.extras))
        for path, project in files.items():
            if path.parent == local.folder and (_kind_of(path) or _LIST).is_metadata:
                extras = [line for extra in local.extras for line in project.extras.get(extra, [])]
                listed = {line.name for line in declared.packages}
                needed = [line for line in project.packages + extras if line.name not in listed]
                declared.packages += [replace(line, why=f"from {line.place}") for line in needed]
                _mark_as_local(declared, projects)


def _mark_as_local(declared: Declared, projects: dict[str, Path]) -> None:
    for line in [line for line in declared.packages if line.name in projects]:
        declared.packages.remove(line)
        declared.local.append(LocalPackage(projects[line.name], line.place, tuple(line.requirement.extras)))
        declared.notes.changed(line.place, line.name, "the copy in the repository is used, not PyPI's")
