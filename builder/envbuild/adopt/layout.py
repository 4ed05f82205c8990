"""Where a repository's code goes in the image, so that its imports work."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from envbuild.catalog import distributions
from envbuild.profile.write import Commented, Entry
from envbuild.usercode.code import Module
from envbuild.usercode.lines import Line
from envbuild.usercode.tree import Tree


@dataclass(frozen=True)
class Origin:
    """Either a git URL with its commit, or the folder of the profile that will name the repository."""

    git: str | None = None
    commit: str | None = None
    profile_folder: Path = Path()

    def path_to(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.profile_folder)).as_posix()


def folder_under_src(tree: Tree, origin: Origin, modules: dict[Path, Module]) -> Path:
    """The repository's own name if it is itself the package that its code imports, and else /src itself."""
    name = (origin.git or tree.root.name).rstrip("/").rpartition("/")[2].removesuffix(".git")
    is_imported = any(each.top == name for module in modules.values() for each in module.imports)
    is_inside = any(name in path.with_suffix("").parts for path in modules)
    return Path(name) if is_imported and not is_inside and Path("__init__.py") in modules else Path()


def take_checkouts(lines: list[Line]) -> dict[Path, Commented]:
    """Removes the git packages whose wheels lack their code, and returns their sources by folder."""
    found = {}
    for line in list(lines):
        url = line.requirement.url or ""
        if distributions.named(line.name).needs_checkout and url.startswith("git+"):
            lines.remove(line)
            parts, folder = urlsplit(url.removeprefix("git+")), Path("checkouts", line.name)
            path, _, revision = parts.path.partition("@")
            source = {"git": parts._replace(path=path, fragment="").geturl(), "rev": revision, "into": folder}
            found[folder] = Commented(source, f"{line.name} can be imported only from a checkout")
    return found


def source_entry(tree: Tree, origin: Origin, into: Path, checkouts: dict[Path, Commented]) -> Entry:
    source = {"git": origin.git, "rev": origin.commit} if origin.git else {"path": origin.path_to(tree.root)}
    why = ""
    if into.parts:
        source["into"], why = str(into), "the repository is itself the package"
    return "source", [source, *checkouts.values()] if checkouts else source, why


def env_entry(folders: list[Path], keras_backend: str | None = None) -> Entry:
    usable = [f"/src/{at}" for at in dict.fromkeys(folders) if str(at).isprintable() and ":" not in str(at)]
    env = {"PYTHONPATH": ":".join(["/src", *usable])} if usable else {}
    reasons = ["the code imports modules from these folders"] if usable else []
    if keras_backend:
        env["KERAS_BACKEND"] = keras_backend
        reasons.append("Keras would otherwise take TensorFlow")
    return "env", env, "; ".join(reasons)
