"""Finds the repository's compiled extensions and local packages that the entry script needs."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from packaging.utils import canonicalize_name

from envbuild.adopt.dependency_files import Dependencies
from envbuild.adopt.guides import Guides
from envbuild.adopt.setup_files import SetupScript
from envbuild.core.errors import BadValueError, InputError
from envbuild.core.findings import Finding
from envbuild.profile import values
from envbuild.profile.write import Commented
from envbuild.usercode.code import Need
from envbuild.usercode.lines import Place
from envbuild.usercode.tree import Tree
from envbuild.usercode.usage import Usage, Use

_COMPILES = re.compile(r"(?i)extension$|_ext$|^cythonize$")
_LOADS_AT_FIRST_USE = re.compile(r"cpp_extension\.load|cpp_extension import [^\n]*\bload|pyximport\.install")
_READS_METADATA = re.compile(
    r"(?:\bversion|get_distribution)\(\s*(?:__name__|__package__|['\"]([\w.-]+)['\"])\s*\)"
)
# These choose another kind of build, or one that the plan decides.
_UNWANTED_VARIABLE = re.compile(r"SKIP|ROCM|HIP|CPU|ARCH|JOBS|ABI|NO_")


@dataclass
class Extensions:
    entries: dict[Path, Commented] = field(default_factory=dict)
    # The top-level modules that they provide.
    modules: set[str] = field(default_factory=set)
    findings: list[Finding] = field(default_factory=list)


def find_extensions(
    tree: Tree, usage: Usage, dependencies: Dependencies, guides: Guides, into: Path
) -> Extensions:
    """Return the folders to build. `into` is the repository's folder under /src."""
    extensions = Extensions()
    uses = usage.uses
    listed = {local.folder: local.place for local in dependencies.declared.local}
    for path in (path for path in tree.files if path.name == "setup.py"):
        try:
            script = SetupScript(tree, path)
        except InputError:
            continue
        folder = path.parent
        names = _compiled_modules(script)
        # An optional import of the main package's extension counts too: its fallback usually raises when called.
        least = Need.POSSIBLE if folder.parts else Need.OPTIONAL
        use = next((use for use in uses if use.need >= least and _loads(use, into / folder, names)), None)
        if use or (names and folder in listed):
            why = f"{use.place} imports {use.imported.name}" if use else f"from {listed[folder]}"
            env = {
                name: value
                for name, value in guides.build_variables.items()
                if name in script.text and not _UNWANTED_VARIABLE.search(name)
            }
            extensions.entries[folder] = Commented({"path": into / folder, "env": env}, why)
            extensions.modules |= {name.partition(".")[0] for name in names}
    _add_empty_submodules(tree, uses, listed, extensions)
    for name, folder in dependencies.projects.items():
        if folder not in extensions.entries and (place := _own_version_lookup(tree, usage, name, into)):
            why = f"{place} looks up the installed version of {name}"
            extensions.entries[folder] = Commented({"path": into / folder}, why)
    return extensions


def _compiled_modules(script: SetupScript) -> list[str]:
    """Return the dotted names of the script's extension modules, as far as literals give them."""
    names = []
    for called, call in script.calls:
        if _COMPILES.search(called):
            keywords = {keyword.arg: script.string(keyword.value) for keyword in call.keywords}
            first = [script.string(item) for argument in call.args[:1] for item in script.items(argument)]
            for name in filter(None, [keywords.get("name"), *first]):
                dotted = name.removesuffix(".pyx").replace("/", ".")
                names.append(f"{keywords['module']}.{dotted}" if keywords.get("module") else dotted)
    return names


def _loads(use: Use, folder: Path, compiled: list[str]) -> bool:
    parts = use.imported.name.split(".")
    # This tells the repository's `_C` from, say, `torch._C`.
    is_local = use.is_local or use.imported.top in ("", folder.name)
    is_near = folder in use.place.file.parents or folder.name in parts
    for name in compiled:
        top = name.partition(".")[0]
        if use.is_third_party and use.imported.top == top:
            return True
        if is_local and name.rpartition(".")[2] in (*parts, "*") and (is_near or top in parts):
            return True
    return False


def _add_empty_submodules(tree: Tree, uses: list[Use], listed: dict[Path, Place], result: Extensions) -> None:
    """Build each needed submodule that is not checked out from its own git repository."""
    for folder, submodule in tree.empty_submodules.items():
        name = canonicalize_name(folder.name)
        matching = (use for use in uses if use.is_third_party and canonicalize_name(use.imported.top) == name)
        use = next(matching, None)
        places = (place for path, place in listed.items() if path.is_relative_to(folder))
        place = use.place if use and use.need > Need.OPTIONAL else next(places, None)
        if place is None:
            continue
        why = f"{place} needs the submodule {folder}, which is not checked out"
        if _is_absolute_git_url(submodule.url):
            result.entries[folder] = Commented({"git": submodule.url, "rev": submodule.commit}, why)
            result.modules.add(use.imported.top if use else folder.name)
        else:
            fix = "Run `git submodule update --init --recursive`, and `envbuild init` again."
            result.findings.append(Finding("package-missing", "warning", f"{why}.", fix))


def _is_absolute_git_url(url: str) -> bool:
    try:
        return not values.git_url(url).startswith(".")
    except BadValueError:
        return False


def _reached_texts(tree: Tree, usage: Usage, into: Path, imported: tuple[str, ...]) -> dict[Path, str]:
    """Return the source of the reached files that import one of the `imported` modules."""
    paths = {
        use.place.file
        for use in usage.uses
        if use.imported.name.startswith(imported) and usage.files[use.place.file] > Need.OPTIONAL
    }
    return {path: tree.text(path.relative_to(into)) for path in sorted(paths)}


def _own_version_lookup(tree: Tree, usage: Usage, project: str, into: Path) -> Place | None:
    """Return the place where the code asks for its own version, which only an installed package has."""
    for path, text in _reached_texts(tree, usage, into, ("importlib", "pkg_resources")).items():
        for match in _READS_METADATA.finditer(text):
            names = [match[1]] if match[1] else path.parts[:-1]
            if project in {str(canonicalize_name(name)) for name in names} and "NotFound" not in text:
                return Place.of_words(path, text, match[0])
    return None


def first_use_compilation(tree: Tree, usage: Usage, into: Path) -> Place | None:
    for path, text in _reached_texts(tree, usage, into, ("torch.utils", "pyximport")).items():
        if match := _LOADS_AT_FIRST_USE.search(text):
            return Place.of_words(path, text, match[0])
    return None
