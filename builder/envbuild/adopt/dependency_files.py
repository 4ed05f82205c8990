"""Finds a repository's dependency files, and takes the one that belongs to the entry script."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from envbuild.adopt.conda_files import read_conda_file, read_conda_spec
from envbuild.adopt.declared import Declared, LocalPackage
from envbuild.adopt.notes import some_of
from envbuild.adopt.project_files import LOCK_FILES, read_lock, read_pipfile, read_pyproject
from envbuild.adopt.setup_files import read_setup_cfg, read_setup_py
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.core.platforms import Platform
from envbuild.plan.request import framework_of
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
    _Kind(r"(.*/)?([\w.-]*env|conda|requirements)[\w.-]*\.ya?ml", (".yml", ".yaml"), read_conda_file),
    _LIST,
    _Kind(r"(.*/)?Pipfile", ("Pipfile",), read_pipfile),
    _Kind(r"(.*/)?pyproject\.toml", (".toml",), read_pyproject, is_metadata=True),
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
    lock: Path | None = None
    locked: list[Line] = field(default_factory=list)
    # The folder of each distribution that the repository itself holds.
    projects: dict[str, Path] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    unreadable: list[InputError] = field(default_factory=list)


def read_dependencies(tree: Tree, named: Path | None, entry: Path | None, platform: Platform) -> Dependencies:
    unreadable: list[InputError] = []
    files = _read_all(tree, entry, platform, unreadable)
    chosen: Path | None
    if named:
        chosen = tree.relative(named, "--file")
        kind = next((kind for kind in _KINDS if chosen.name.endswith(kind.suffixes)), _LIST)
        declared = _read_file(tree, chosen, kind, platform)
    else:
        eligible = [path for path in files if _has_content(files[path]) and _may_serve(tree, path, entry)]
        chosen = min(eligible, key=lambda path: _penalties(path, files, entry), default=None)
        declared = files[chosen] if chosen else Declared(platform)
    projects = {file.project_name: path.parent for path, file in reversed(files.items()) if file.project_name}
    declared.packages += _training_extra(declared)
    _add_local_projects(declared, projects, files)
    result = Dependencies(declared, chosen, projects=projects, unreadable=unreadable)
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
    folder = chosen.parent if chosen else Path()
    if lock := next((folder / name for name in LOCK_FILES if folder / name in tree.files), None):
        try:
            result.locked = read_lock(tree, lock, platform)
            result.lock = lock
        except InputError as error:
            unreadable.append(error)
    used = {line.place.file for line in declared.packages}
    unused = [path for path, file in others.items() if file.packages and path not in used]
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
    """Return the extras that are named for training, and one with a framework if that is still missing."""
    lines = [line for name, extra in file.extras.items() if "train" in name for line in extra]
    with_framework = [name for name, extra in file.extras.items() if _names_a_framework(extra)]
    if with_framework and not _names_a_framework(file.packages + lines):
        best = min(with_framework, key=lambda name: (not re.search("gpu|cu", name), len(file.extras[name])))
        lines += file.extras[best]
    return lines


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
    for local in declared.local:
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
