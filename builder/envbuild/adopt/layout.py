"""Decides where a repository's code goes in the image, so that its imports work."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from envbuild.adopt.dockerfile import Dockerfile
from envbuild.catalog import distributions
from envbuild.profile.write import Commented, Entry
from envbuild.usercode.code import Module
from envbuild.usercode.lines import Line
from envbuild.usercode.tree import Tree


@dataclass(frozen=True)
class Origin:
    """The repository's location: a git URL and commit, or else a path relative to the profile's folder."""

    git: str | None = None
    commit: str | None = None
    profile_folder: Path = Path()

    def path_to(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.profile_folder)).as_posix()


def folder_under_src(tree: Tree, origin: Origin, modules: dict[Path, Module]) -> Path:
    """Return the repository's name if its code imports it as a package, and otherwise an empty path."""
    name = (origin.git or tree.root.name).rstrip("/").rpartition("/")[2].removesuffix(".git")
    is_imported = any(imported.top == name for module in modules.values() for imported in module.imports)
    is_inside = any(name in path.with_suffix("").parts for path in modules)
    return Path(name) if is_imported and not is_inside and Path("__init__.py") in modules else Path()


def take_checkouts(lines: list[Line]) -> dict[Path, Commented]:
    """Remove the git packages whose wheels lack their code, and return their sources by folder."""
    sources = {}
    for line in list(lines):
        url = line.requirement.url or ""
        if distributions.named(line.name).needs_checkout and url.startswith("git+"):
            lines.remove(line)
            parts = urlsplit(url.removeprefix("git+"))
            folder = Path("checkouts", line.name)
            path, _, revision = parts.path.partition("@")
            source = {"git": parts._replace(path=path, fragment="").geturl(), "rev": revision, "into": folder}
            sources[folder] = Commented(source, f"{line.name} works only from a git checkout")
    return sources


def source_entry(tree: Tree, origin: Origin, into: Path, checkouts: dict[Path, Commented]) -> Entry:
    source = {"git": origin.git, "rev": origin.commit} if origin.git else {"path": origin.path_to(tree.root)}
    source["into"] = into.name
    why = f"the code imports the repository itself as the package {into}" if into.name else ""
    return "source", [source, *checkouts.values()] if checkouts else source, why


def env_entry(
    folders: list[Path], keras_backend: str | None = None, dockerfile: Dockerfile | None = None
) -> Entry:
    paths = dict.fromkeys(f"/src/{folder}" for folder in folders)
    usable = [path for path in paths if path.isprintable() and ":" not in path]
    env = {"PYTHONPATH": ":".join(["/src", *usable])} if usable else {}
    reasons = ["the code imports modules from these folders"] if usable else []
    if dockerfile and dockerfile.env:
        env |= dockerfile.env
        reasons.append(f"from {dockerfile.path}")
    if keras_backend:
        env["KERAS_BACKEND"] = keras_backend
        reasons.append("Keras would otherwise use TensorFlow as its backend")
    return "env", env, "; ".join(reasons)
