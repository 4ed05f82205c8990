"""Finds a repository's dependency files, and takes the one that belongs to the entry script."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from envbuild.adopt.conda_files import read_conda_file, read_conda_list
from envbuild.adopt.declared import Declared, LocalPackage
from envbuild.adopt.notes import some_of
from envbuild.adopt.project_files import LOCK_FILES, read_lock, read_pipfile, read_pyproject
from envbuild.adopt.setup_files import read_setup_cfg, read_setup_py
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.core.platforms import Platform
from envbuild.plan.request import framework_of
from envbuild.profile.requirements_file import Reader
from envbuild.profile.values import FRAMEWORKS
from envbuild.usercode.lines import Line
from envbuild.usercode.tree import Tree


def _read_list(tree: Tree, path: Path, found: Declared) -> None:
    if re.search(r"(?m)^[\w.-]+=[^=\s]+=\w+$", tree.text(path)):
        read_conda_list(tree, path, found)
    else:
        found.take(Reader(tree.root).file(path))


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
    _Kind(
        r"(.*/)?([\w.-]*env[\w.-]*|conda[\w.-]*|requirements[\w.-]*)\.ya?ml",
        (".yml", ".yaml"),
        read_conda_file,
    ),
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
_MOST_CANDIDATES = 40


@dataclass
class Dependencies:
    declared: Declared
    path: Path | None = None
    # What other files and extras name. One of these is installed only if the code imports it.
    mentioned: list[Line] = field(default_factory=list)
    lock: Path | None = None
    locked: list[Line] = field(default_factory=list)
    # The folder of each distribution that the repository itself holds.
    projects: dict[str, Path] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    unreadable: list[InputError] = field(default_factory=list)


def read_dependencies(tree: Tree, named: Path | None, entry: Path | None, platform: Platform) -> Dependencies:
    found = Dependencies(Declared(platform))
    files = _read_all(tree, entry, platform, found.unreadable)
    found.projects = {
        each.project_name: at.parent for at, each in reversed(files.items()) if each.project_name
    }
    if named:
        found.path = tree.relative(named, "--file")
        kind = next((kind for kind in _KINDS if found.path.name.endswith(kind.suffixes)), _LIST)
        kind.read(tree, found.path, found.declared)
        found.declared.apply_indexes()
    else:
        eligible = [at for at, each in files.items() if _has_content(each) and _may_serve(tree, at, entry)]
        found.path = min(eligible, key=lambda path: _demerits(path, files, entry), default=None)
        found.declared = files[found.path] if found.path else found.declared
    others = {path: each for path, each in files.items() if path != found.path}
    declared = found.declared
    declared.packages += _training_extra(declared)
    _add_local_projects(found, files)
    declared.python += [
        hint for path, each in others.items() if _is_above(path, entry) for hint in each.python
    ]
    found.mentioned = [line for extra in declared.extras.values() for line in extra]
    for path, each in others.items():
        lines = [
            line for listed in (each.packages, each.unknown_conda, *each.extras.values()) for line in listed
        ]
        found.mentioned += lines if _may_serve(tree, path, entry) else map(_without_versions, lines)
    _read_lock(tree, found)
    used = {line.place.file for line in declared.packages}
    unused = [str(path) for path, each in others.items() if each.packages and path not in used]
    if unused and found.path and not named:
        message = f"Read {found.path}, and not {some_of(unused)}."
        found.findings.append(Finding("other-files", "info", message, "--file chooses another."))
    found.findings += [
        Finding("file-unreadable", "warning", f"Passed over {error.message}.", error.fix)
        for error in found.unreadable
    ]
    return found


def _without_versions(line: Line) -> Line:
    """The pins of some other code need not suit the entry script's packages."""
    return line if line.requirement.url else replace(line, text=line.name)


def _kind_of(path: Path) -> _Kind | None:
    kinds = (kind for kind in _KINDS if path.name.endswith(kind.suffixes))
    return next((kind for kind in kinds if re.fullmatch(kind.pattern, path.as_posix(), re.I)), None)


def _read_all(
    tree: Tree, entry: Path | None, platform: Platform, unreadable: list[InputError]
) -> dict[Path, Declared]:
    kinds = {
        path: kind
        for path in tree.files
        if (kind := _kind_of(path)) and (len(path.parts) <= 3 or _is_above(path, entry))
    }
    files = {}
    for path in sorted(kinds, key=lambda path: not _is_above(path, entry))[:_MOST_CANDIDATES]:
        found = Declared(platform)
        try:
            kinds[path].read(tree, path, found)
        except InputError as error:
            unreadable.append(error)
        else:
            found.apply_indexes()
            files[path] = found
    return files


def _has_content(found: Declared) -> bool:
    return bool(
        found.packages or found.local or found.unknown_conda or found.notes.all or _training_extra(found)
    )


def _is_above(path: Path, entry: Path | None) -> bool:
    return path.parent in (entry.parents if entry else [Path()])


def _may_serve(tree: Tree, path: Path, entry: Path | None) -> bool:
    """A file that lies with other Python code belongs to that code."""
    if entry is None or _is_above(path, entry):
        return True
    return not any(each.suffix == ".py" and each.parent == path.parent for each in tree.files)


def _names_a_framework(lines: list[Line]) -> bool:
    return any(framework_of(line.requirement) in FRAMEWORKS for line in lines)


def _training_extra(found: Declared) -> list[Line]:
    """The extras that are named for training, and one with a framework if that is still missing."""
    lines = [line for name, extra in found.extras.items() if "train" in name for line in extra]
    fitting = [name for name, extra in found.extras.items() if _names_a_framework(extra)]
    if fitting and not _names_a_framework(found.packages + lines):
        best = min(fitting, key=lambda name: (not re.search("gpu|cu", name), len(found.extras[name])))
        lines += found.extras[best]
    return lines


def _demerits(path: Path, files: dict[Path, Declared], entry: Path | None) -> tuple[object, ...]:
    found, kind = files[path], _kind_of(path) or _LIST
    packages = found.packages + _training_extra(found)
    is_included = any(
        line.place.file == path for at, other in files.items() if at != path for line in other.packages
    )
    is_above = _is_above(path, entry)
    return (
        not (packages or found.local),
        bool(_FOR_SOMETHING_ELSE.search(path.name if is_above else path.as_posix())),
        -len(path.parts) if is_above else 0,
        not _names_a_framework(packages),
        kind.is_metadata,
        len(path.parts),
        _KINDS.index(kind),
        is_included,
        len(path.name),
    )


def _add_local_projects(found: Dependencies, files: dict[Path, Declared]) -> None:
    """Puts the needs of the repository's own packages in their place, so that none is looked for on PyPI."""
    declared, done = found.declared, set()
    _claim_own_packages(found)
    for local in declared.local:
        if (local.folder, local.extras) in done:
            continue
        done.add((local.folder, local.extras))
        for path, project in files.items():
            if path.parent == local.folder and (_kind_of(path) or _LIST).is_metadata:
                extras = [line for extra in local.extras for line in project.extras.get(extra, [])]
                listed = {line.name for line in declared.packages}
                declared.packages += [
                    replace(line, why=f"from {line.place}")
                    for line in project.packages + extras
                    if line.name not in listed
                ]
                _claim_own_packages(found)


def _claim_own_packages(found: Dependencies) -> None:
    declared = found.declared
    for line in [line for line in declared.packages if line.name in found.projects]:
        declared.packages.remove(line)
        declared.local.append(
            LocalPackage(found.projects[line.name], line.place, tuple(line.requirement.extras))
        )
        declared.notes.changed(line.place, line.name, "the repository's own copy is used")


def _read_lock(tree: Tree, found: Dependencies) -> None:
    folder = found.path.parent if found.path else Path()
    found.lock = next((folder / name for name in LOCK_FILES if folder / name in tree.files), None)
    try:
        found.locked = read_lock(tree, found.lock, found.declared.platform) if found.lock else []
    except InputError as error:
        found.lock = None
        found.unreadable.append(error)
