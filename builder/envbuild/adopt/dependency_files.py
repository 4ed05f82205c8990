"""Finds a repository's dependency files, and chooses among them."""

import re
from collections.abc import Callable
from pathlib import Path

from envbuild.adopt.conda_files import read_conda_file, read_conda_list
from envbuild.adopt.declared import Declared
from envbuild.adopt.pip_files import read_pip_file
from envbuild.adopt.project_files import read_pyproject, read_setup_cfg, read_setup_py
from envbuild.adopt.tree import Tree
from envbuild.errors import InputError
from envbuild.findings import Finding

Reader = Callable[[Tree, Path, Declared], None]


def _read_list(tree: Tree, path: Path, found: Declared) -> None:
    is_condas = re.search(r"(?m)^[\w.-]+=[^=\s]+=\w+$", tree.text(path))
    (read_conda_list if is_condas else read_pip_file)(tree, path, found)


# In order of preference: the files that pin most come first.
_KINDS: tuple[tuple[str, Reader], ...] = (
    (r"(.*/)?([\w.-]*env[\w.-]*|conda[\w.-]*)\.ya?ml", read_conda_file),
    (r".*(requirement|reqs)[\w./-]*\.(txt|in)", _read_list),
    (r"(.*/)?pyproject\.toml", read_pyproject),
    (r"(.*/)?setup\.cfg", read_setup_cfg),
    (r"(.*/)?setup\.py", read_setup_py),
)
_BY_SUFFIX = {
    ".yml": read_conda_file,
    ".yaml": read_conda_file,
    ".toml": read_pyproject,
    ".cfg": read_setup_cfg,
    ".py": read_setup_py,
}
_FOR_SOMETHING_ELSE = re.compile(
    r"(?i)(?<![a-z])(dev|tests?|docs?|lint|tpu|cpu|mac(os)?|osx|win(dows)?|rocm|demo|examples?|optional|extras?|third.?party|docker)(?![a-z])"
)
_MOST_CANDIDATES = 30


def read_declared(tree: Tree, named: Path | None) -> tuple[Path | None, Declared]:
    if named:
        full = next((at.resolve() for at in (tree.root / named, named) if at.is_file()), None)
        if full is None or not full.is_relative_to(tree.root):
            raise InputError(
                f"--file: the repository has no file {named}", "Name it relative to the repository."
            )
        path, found = full.relative_to(tree.root), Declared()
        _BY_SUFFIX.get(path.suffix, _read_list)(tree, path, found)
        return path, found
    read, unreadable = _read_all(tree)
    if not read:
        return None, Declared(notes=unreadable)
    chosen = min(read, key=lambda path: _demerits(path, read))
    found = read[chosen]
    found.python += [line for other in read.values() if other is not found for line in other.python]
    used = {line.place.rpartition(":")[0] for line in found.packages}
    if others := [
        str(path) for path in read if path != chosen and str(path) not in used and read[path].packages
    ]:
        message = f"Read {chosen}, and not {', '.join(others)}."
        found.notes.append(Finding("other-files", "info", message, "--file chooses another."))
    found.notes += unreadable
    return chosen, found


def _read_all(tree: Tree) -> tuple[dict[Path, Declared], list[Finding]]:
    read, unreadable = {}, []
    shallow = [
        path for path in tree.files if len(path.parts) <= 3 and path.suffix in (".txt", ".in", *_BY_SUFFIX)
    ]
    candidates = [
        (path, reader)
        for path in shallow
        for pattern, reader in _KINDS
        if re.fullmatch(pattern, path.as_posix(), re.I)
    ]
    for path, reader in candidates[:_MOST_CANDIDATES]:
        found = Declared()
        try:
            reader(tree, path, found)
        except InputError as error:
            unreadable.append(
                Finding("file-unreadable", "warning", f"Passed over {error.message}.", error.fix)
            )
        if found.packages or found.notes or found.python:
            read[path] = found
    return read, unreadable


def _demerits(path: Path, read: dict[Path, Declared]) -> tuple[object, ...]:
    found = read[path]
    is_included = any(
        line.place.startswith(f"{path}:")
        for other in read.values()
        if other is not found
        for line in other.packages
    )
    kind = next(at for at, (pattern, _) in enumerate(_KINDS) if re.fullmatch(pattern, path.as_posix(), re.I))
    is_for_something_else = bool(_FOR_SOMETHING_ELSE.search(path.as_posix()))
    has_framework = any(re.match(r"jax|torch$|tensorflow(-gpu)?$", line.name) for line in found.packages)
    # A package's own metadata is looser than any list made for running it.
    is_loose = kind > 1
    return (
        not found.packages,
        is_for_something_else,
        not has_framework,
        is_loose,
        len(path.parts),
        kind,
        is_included,
    )
