"""Where a repository's code goes in the image, so that its imports work."""

import os
from dataclasses import dataclass
from pathlib import Path

from envbuild.adopt.code import Module
from envbuild.adopt.tree import Tree
from envbuild.profile.write import Entry


@dataclass(frozen=True)
class Origin:
    """Either a git URL with its commit, or the folder of the profile that will name the repository."""

    git: str | None = None
    commit: str | None = None
    profile_folder: Path = Path()

    def path_to(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.profile_folder)).as_posix()


def laid_out(
    tree: Tree, origin: Origin, modules: dict[Path, Module]
) -> tuple[dict[Path, Module], list[Entry]]:
    """The modules by their places under /src, and the entries that put them there."""
    source = {"git": origin.git, "rev": origin.commit} if origin.git else {"path": origin.path_to(tree.root)}
    name = (origin.git or tree.root.name).rstrip("/").rpartition("/")[2].removesuffix(".git")
    imported = {each.name.partition(".")[0] for module in modules.values() for each in module.imports}
    inside = {part.removesuffix(".py") for path in modules for part in path.parts}
    if name in imported - inside and Path("__init__.py") in modules:
        moved = {name / path: module for path, module in modules.items()}
        return moved, [("source", source | {"into": name}, "the repository is itself the package")]
    under_src = {
        path.parts[1].removesuffix(".py") for path in modules if path.parts[0] == "src" and path.parts[1:]
    }
    env: list[Entry] = [("env", {"PYTHONPATH": "/src:/src/src"}, "its packages are in src")]
    return modules, [("source", source, ""), *(env if under_src & imported else [])]
