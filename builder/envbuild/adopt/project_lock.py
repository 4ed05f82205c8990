"""Finds the lock that a repository keeps with another tool, and takes its packages as the declared ones."""

import contextlib
import re
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.specifiers import SpecifierSet

from envbuild import catalog
from envbuild.adopt.declared import Declared, LocalPackage
from envbuild.adopt.notes import some_of
from envbuild.core import ranges
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.core.versions import minor, v
from envbuild.plan import frameworks
from envbuild.profile.project_lock.files import lock_text
from envbuild.profile.project_lock.model import ProjectLock, Selection
from envbuild.profile.project_lock.of_profile import locked_release
from envbuild.profile.project_lock.read import rank_of, read_project_lock
from envbuild.profile.values import FRAMEWORKS
from envbuild.usercode.lines import Hint, Line, Place
from envbuild.usercode.tree import Tree

# A lock stands for these files, and for no other that --file may name.
MANIFESTS = ("pyproject.toml", "Pipfile", "pixi.toml")
# The locks that envbuild does not read, and how to get their versions into a file that it does.
_UNREAD_LOCKS = {
    "pdm.lock": "Run `pdm export --format pylock --output pylock.toml`, and then `init` again.",
    "conda-lock.yml": "Install it, and pass that environment with --from-env.",
    "requirements.lock": "Name it with --file.",
}


@dataclass(frozen=True)
class AdoptedLock:
    # Its path in the repository.
    path: Path
    selection: Selection
    contents: ProjectLock

    @property
    def place(self) -> Place:
        return Place(self.path, 1)


def find_lock(tree: Tree, dependency_file: Path | None, entry: Path | None) -> Path | None:
    """Return the nearest lock beside the dependency file or the script, or above it, as in a workspace."""
    start = dependency_file or entry or Path("any")
    locks = [path for path in tree.files if path.parent in start.parents and rank_of(path) is not None]
    locks = [path for path in locks if not path.name.endswith(".py.lock")]
    if dependency_file:
        locks = [path for path in locks if path.parent == start.parent or _covers(tree, path, start.parent)]
    return min(locks, key=lambda path: (-len(path.parts), rank_of(path), path.name), default=None)


def lock_of_script(tree: Tree, script: Path) -> Path | None:
    """Return the file that `uv lock --script` writes, if the repository has it."""
    lock = script.with_name(f"{script.name}.lock")
    return lock if script.suffix == ".py" and lock in tree.files else None


def locks_beside(tree: Tree, lock: Path) -> list[Path]:
    return [
        path
        for path in tree.files
        if path.parent == lock.parent
        and path != lock
        and rank_of(path) is not None
        and not path.match("*.py.lock")
    ]


def _covers(tree: Tree, lock: Path, folder: Path) -> bool:
    """Return whether a lock further up is for this folder too: as its workspace's, or as its `requirements/`."""
    if folder / "pyproject.toml" not in tree.files and folder / "setup.py" not in tree.files:
        return not any(path.suffix == ".py" and path.parent == folder for path in tree.files)
    with contextlib.suppress(InputError):
        member = re.escape(folder.relative_to(lock.parent).as_posix())
        source = rf'(?m)^source = {{ (?:editable|virtual) = "{member}" }}'
        return lock.name == "uv.lock" and bool(re.search(source, lock_text(tree.root / lock)))
    return False


def adopt_lock(tree: Tree, path: Path, selection: Selection) -> AdoptedLock:
    return AdoptedLock(path, selection, read_project_lock(tree.root / path, selection))


def declared_by(lock: AdoptedLock, tree: Tree, manifest: Declared, python: str | None) -> Declared:
    """Return the lock's packages for the Python that the project uses. `python` is the user's choice."""
    pythons = _pythons(lock, python or _version_file(tree, lock.path.parent))
    declared = Declared(lock.selection.platform, extras=manifest.extras, project_name=manifest.project_name)
    declared.last_date = manifest.last_date
    lowest = v(pythons[0]).minor
    span = pythons[0] if len(pythons) == 1 else f">=3.{lowest},<3.{v(pythons[-1]).minor + 1}"
    declared.python.append(Hint(span, str(lock.path)))
    # The oldest Python's versions put the lowest ceiling on Python, so that the chosen one has wheels.
    declared.packages = locked_lines(lock, pythons[0])
    folders = [Path(package.folder) for package in lock.contents.packages if package.folder]
    inside = [folder for folder in folders if ".." not in folder.parts and not folder.is_absolute()]
    declared.local = [LocalPackage(lock.path.parent / folder, lock.place) for folder in inside]
    cudas = (lock.contents.cuda_version(pythons[0], name) for name in ("torch", "jaxlib"))
    if cuda := next(filter(None, cudas), None) or _cuda_of_torch_on_pypi(lock, pythons[0]):
        declared.cuda.append(Hint(cuda, str(lock.path)))
    return declared


def add_beside_lock(added: Declared, declared: Declared, lock: AdoptedLock) -> None:
    """Add the packages that the lock lacks. The lock's versions hold, so any other version is reported."""
    locked = {line.name: line for line in declared.packages}
    declared.notes.all += added.notes.all
    declared.conda += added.conda
    declared.programs += added.programs
    for line in added.packages + added.unknown_conda:
        kept = locked.get(line.name)
        if kept is None and line in added.unknown_conda:
            declared.unknown_conda.append(replace(line, why=f"from {line.place}"))
        elif kept is None:
            declared.packages.append(replace(line, why=line.why or f"from {line.place}"))
        elif line.requirement.url or not ranges.overlap(_release_of(line), kept.requirement.specifier):
            fix = "To overrule the lock, put that requirement in the profile."
            declared.notes.dropped(line.place, line.text, f"{lock.path} has {kept.text}", fix)


def _release_of(line: Line) -> SpecifierSet:
    return SpecifierSet(f"=={line.pin}") if line.pin else line.requirement.specifier


def outdated_findings(lock: AdoptedLock, manifest: Declared) -> list[Finding]:
    """Warn of the requirements that uv's lock does not meet, since `uv export --frozen` does not look."""
    if lock.path.name != "uv.lock":
        return []
    python = _pythons(lock, None)[0]
    packages = lock.contents.for_python(python)

    def is_met(line: Line) -> bool:
        version = packages[line.name].version if line.name in packages else None
        return line.requirement.specifier.contains(version, True) if version else line.name in packages

    unmet = [
        line
        for line in manifest.packages
        if line.applies(python, manifest.platform) and line.name not in lock.contents.overridden
        if not is_met(line)
    ]
    if not unmet:
        return []
    message = (
        f"{lock.path} is out of date: {unmet[0].place.file} requires {some_of(line.text for line in unmet)}. "
        "The lock's versions are used."
    )
    return [Finding("lock-stale", "warning", message, "Lock the project again with uv.")]


def unread_findings(tree: Tree, entry: Path | None) -> list[Finding]:
    folders = entry.parents if entry else [Path()]
    return [
        Finding("file-unreadable", "warning", f"Skipped {path}, so the profile may get other versions.", fix)
        for path in tree.files
        if (fix := _UNREAD_LOCKS.get(path.name)) and path.parent in folders
    ]


def _cuda_of_torch_on_pypi(lock: AdoptedLock, python: str) -> str | None:
    """Return the CUDA inside PyPI's wheel. Old releases have no CUDA packages in the lock to show it."""
    package = lock.contents.for_python(python).get("torch")
    torch = frameworks.FRAMEWORKS["torch"]
    release = torch.binaries.get(package.version or "") if package else None
    builds = torch.builds(release, lock.selection.platform) if release else []
    return next((build.cuda for build in builds if not build.own_index), None)


def locked_lines(lock: AdoptedLock, python: str) -> list[Line]:
    """Return each package's version. Its build and origin matter only when the profile is locked."""
    return [
        Line(f"{name}=={v(package.version).public}" if package.version else name, lock.place)
        for name, package in lock.contents.for_python(python).items()
        if package.folder is None
    ]


def _pythons(lock: AdoptedLock, wanted: str | None) -> list[str]:
    """Return the wanted Python if the lock covers it, or else all that have the lock's newest frameworks."""
    covered = [python for python in lock.contents.pythons if python in catalog.cuda().pythons]
    if wanted and minor(wanted) in covered:
        return [minor(wanted)]
    releases = {
        python: [locked_release(lock.contents.for_python(python), name) for name in FRAMEWORKS]
        for python in covered or lock.contents.pythons
    }
    newest = max(releases.values(), key=lambda versions: [v(version or "0") for version in versions])
    return [python for python, versions in releases.items() if versions == newest]


def _version_file(tree: Tree, folder: Path) -> str | None:
    texts = tree.readable_texts(path for path in [folder / ".python-version"] if path in tree.files)
    versions = (text.split()[0] for _, text in texts if text.startswith("3."))
    return next(
        (".".join(version.split(".")[:2]) for version in versions if version.replace(".", "").isdecimal()),
        None,
    )
