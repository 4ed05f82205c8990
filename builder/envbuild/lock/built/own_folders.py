"""Detects when the requirements of an extension in a local folder may have changed, without running setup.py."""

import ast
import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import PurePosixPath

from envbuild.core.digests import digest
from envbuild.index.outline import parse_quietly
from envbuild.lock.built.description import BuildFiles
from envbuild.lock.built.tree import SourceTree, from_entries
from envbuild.machine.files import MAX_TEXT_BYTES, decode
from envbuild.profile.schema import Profile
from envbuild.source.entries import Entry, File
from envbuild.source.snapshot import listing

_BUILD_FILES = ("setup.py", "setup.cfg", "pyproject.toml")
# Setup scripts mention these files, but never read requirements from them.
_CODE_AND_PROSE = re.compile(r".*\.(c|cc|cpp|cxx|cu|cuh|h|hpp|pyx|pxd|md|rst)|(readme|licen[cs]e).*", re.I)
# Requirements files always count, since scripts often compute their names, as in f"requirements/{extra}.txt".
_REQUIREMENTS_FILE = re.compile(r"(.*/)?[^/]*(req|dep|constraint).*\.(txt|in|pip)", re.I)


def own_build_digests(profile: Profile) -> list[str]:
    """Return a digest for each extension that is in a local source. A git source is pinned by its commit."""
    folders = [PurePosixPath(extension.path) for extension in profile.extensions if extension.path]
    if not folders:
        return []
    files = {
        PurePosixPath(source.into, name): entry
        for source in profile.source
        if source.path
        for name, entry in listing(source.path, source.include, source.exclude).items()
    }
    trees = (from_entries(inside(folder, files), ".", "") for folder in folders)
    return [_build_digest(tree) for tree in trees if tree.is_project]


def texts_read_by_setup(tree: SourceTree) -> dict[str, str]:
    """Return the text of a folder's build files, and of every file that they name or import, recursively."""
    files = {name: entry for name, entry in tree.entries.items() if isinstance(entry, File)}
    unread = {
        name: PurePosixPath(name) for name in files if not _CODE_AND_PROSE.fullmatch(PurePosixPath(name).name)
    }
    texts: dict[str, str] = {}
    path_parts: set[str] = set()
    modules: set[str] = set()
    wanted = [name for name in unread if name in _BUILD_FILES or _REQUIREMENTS_FILE.fullmatch(name)]
    while wanted:
        for name in wanted:
            del unread[name]
            with files[name].path.open("rb") as file:
                texts[name] = decode(file.read(MAX_TEXT_BYTES))
            strings, imported = _strings_and_modules(name, texts[name])
            path_parts.update(word for string in strings for word in re.findall(r"[\w.-]+", string))
            modules.update(part for module in imported for part in module.split("."))
        wanted = [name for name, path in unread.items() if _is_referred_to(path, path_parts, modules)]
    return dict(sorted(texts.items()))


def inside(folder: PurePosixPath, files: Mapping[PurePosixPath, Entry]) -> dict[str, Entry]:
    return {str(path.relative_to(folder)): entry for path, entry in files.items() if folder in path.parents}


def _build_digest(tree: SourceTree) -> str:
    files = BuildFiles(tree)
    # If the requirements can be read statically, hash only them, so that other edits do not make the lock stale.
    requirements = asdict(files.description) if files.description else texts_read_by_setup(tree)
    return digest([requirements, list(map(str, files.tools)), files.uses_torchs_cuda, tree.has(".cu")])


def _is_referred_to(path: PurePosixPath, path_parts: set[str], modules: set[str]) -> bool:
    """Return whether a file is named or imported. Parts are compared, since scripts often join paths from parts."""
    is_named = set(path.parts) - {"src"} <= path_parts
    is_imported = path.suffix == ".py" and set(path.with_suffix("").parts) - {"src", "__init__"} <= modules
    return is_named or (is_imported and path.parts != ("__init__.py",))


def _strings_and_modules(name: str, text: str) -> tuple[list[str], list[str]]:
    """Return a file's strings that may contain paths, and the modules that it imports or names with `attr`."""
    if not name.endswith(".py"):
        return [text], re.findall(r"\battr\s*[:=]\s*[\"']?([\w.]+)", text)
    if (script := parse_quietly(text)) is None:
        return [text], []
    nodes = list(ast.walk(script))
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    modules = [node.name for node in nodes if isinstance(node, ast.alias)]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    return strings, modules
