"""Finds the training script, and the other code that a run is likely to load."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from envbuild.adopt.command_words import trains
from envbuild.adopt.invocations import Invocation
from envbuild.catalog import distributions
from envbuild.usercode.code import Import, Need
from envbuild.usercode.roles import Role
from envbuild.usercode.search_path import Catalogue
from envbuild.usercode.tree import Tree
from envbuild.usercode.usage import Usage, is_aside

# Words in a script's name. The first two show a script that trains.
_ENTRY_NAMES = (r"(?<!cons)train(?!ed)", r"(?<![a-z])main", r"(?<![a-z])run", r"fine_?tun")
_OTHER_TASK = re.compile(
    r"(?<![a-z])(?:sampl|eval|test|infer|demo|generat(?:e|ion)|predict|visuali|vis(?![a-z])|plot|convert|prep|create|make"
    r"|download|export|extract|render|app(?![a-z])|serve|benchmark|chat|txt2img|img2img|play|enjoy|detect(?![a-z]))"
)
_VENDOR_FOLDER = re.compile(
    r"(?i)(third|3rd).?party|_?vendor(ed)?|extern(als?)?|deps|dependencies|submodules"
)
_SCRIPT_FOLDERS = ("scripts", "tools", "src", "bin")
_MAX_SCRIPTS_READ = 25
_MAX_CANDIDATES = 10
_MAX_CONFIGS = 300
_PREPARES_DATA = re.compile(r"(?i)prep|download|convert|extract|tokeniz|dataset|(?<![a-z])data(?![a-z])")
# Hydra and similar libraries import the classes that these keys name.
_CONFIG_TARGET = re.compile(
    r"(?m)^[ -]*(?:_target_|target|class_path|class): *['\"]?([A-Za-z_]\w*(?:\.\w+)+)"
)


def entry_candidates(
    tree: Tree, catalogue: Catalogue, invocations: list[Invocation], into: Path
) -> list[Path]:
    """Return the scripts that reach a framework, likeliest first. Their paths start with `into`."""
    training = [invocation for invocation in invocations if trains(invocation.arguments)]
    in_readme = [invocation.script for invocation in training if invocation.is_prominent]
    documented = {
        invocation.script
        for invocation in training
        if invocation.place.file.suffix != ".sh" and len(invocation.place.file.parts) == 1
    }
    started = {invocation.script for invocation in invocations}
    copies, projects = _other_projects(tree, into)

    def is_vendored(path: Path) -> bool:
        is_marked = any(map(_VENDOR_FOLDER.fullmatch, path.parts[:-1]))
        return is_marked or (path not in documented and not copies.isdisjoint(path.parents))

    def by_name(path: Path) -> tuple[object, ...]:
        folders = [part for part in path.relative_to(into).parts[:-1] if part not in _SCRIPT_FOLDERS]
        is_nested = path not in documented and not projects.isdisjoint(path.parents)
        rank = _name_rank(path)
        score = (rank < 2) + (path in documented) + (not folders) - (len(folders) > 1) / 2 - is_nested
        first_mention = in_readme.index(path) if path in in_readme else len(in_readme)
        return -score, rank > 1, first_mention, len(path.parts), rank, len(path.stem)

    def before_reading(path: Path) -> tuple[bool, ...]:
        return is_vendored(path), is_for_another_task(path), not catalogue.modules[path].runs_code

    scripts = [
        path
        for path, module in catalogue.modules.items()
        if module.is_script
        or path in started
        or path.stem in ("train", "main")
        or _is_loose_script(path, catalogue)
        if not is_aside(path) and path.stem != "__init__"
    ]
    likely = sorted(scripts, key=lambda path: (before_reading(path), by_name(path)))[:_MAX_SCRIPTS_READ]
    usages = (Usage(catalogue, path) for path in likely)
    reaching = {usage.entry: usage for usage in islice(filter(_reaches_a_framework, usages), _MAX_CANDIDATES)}

    def after_reading(path: Path) -> tuple[bool, ...]:
        is_training = _name_rank(path) == 0 or _computes_gradients(reaching[path].files, catalogue)
        return *before_reading(path), not is_training

    # The sort is stable, so the names decide among the scripts that train.
    return sorted((path for path in likely if path in reaching), key=after_reading) or likely[:1]


def is_for_another_task(script: Path) -> bool:
    """Return whether its name says that it samples, submits jobs or prepares data, as create_training_data does."""
    name = script.stem.lower()
    if re.search("submit|slurm", name):
        return True
    task = _OTHER_TASK.search(name)
    training = re.search(_ENTRY_NAMES[0], name)
    if task and training:
        return task.start() < training.start() and not re.search(r"_and_|train$", name)
    return bool(task)


def may_train(script: Path, catalogue: Catalogue) -> bool:
    """Return False for a script that is named for another task and computes no gradients itself."""
    return not is_for_another_task(script) or _computes_gradients([script], catalogue)


def seems_to_train(script: Path, catalogue: Catalogue) -> bool:
    is_likely = _name_rank(script) < 2 or _computes_gradients(Usage(catalogue, script).files, catalogue)
    return is_likely and may_train(script, catalogue)


def _name_rank(path: Path) -> int:
    name = path.parent.name if path.stem == "__main__" else path.stem
    ranks = (rank for rank, word in enumerate(_ENTRY_NAMES) if re.search(word, name.lower()))
    return next(ranks, len(_ENTRY_NAMES))


def _is_loose_script(path: Path, catalogue: Catalogue) -> bool:
    """Return whether a module without a main block is run and not imported."""
    module = catalogue.modules[path]
    if not module.runs_code or path.stem in catalogue.imported_names:
        return False
    has_entry_name = _name_rank(path) < len(_ENTRY_NAMES)
    return has_entry_name or bool(re.search(rb"backward\(|grad|\.fit\(|\.train\(\)", module.source))


def _other_projects(tree: Tree, into: Path) -> tuple[set[Path], set[Path]]:
    """Return the subfolders with a licence or a git history of their own, and those that only look like a project."""
    inner = [path for path in tree.files if len(path.parts) > 1]
    copies = {path.parent for path in inner if re.fullmatch(r"(?i)licen[cs]e.*|copying.*|\.git", path.name)}
    projects = {path.parent for path in inner if path.name in ("setup.py", "pyproject.toml")}
    with_readme = (path.parent for path in inner if path.name == "README.md")
    copies |= {folder for folder in with_readme if (tree.root / folder / ".git").exists()}
    return {into / folder for folder in copies}, {into / folder for folder in projects}


def _reaches_a_framework(usage: Usage) -> bool:
    tables = distributions.repositories().frameworks
    implying = (name for table in tables.values() for name in table.implied_by)
    modules = {*tables, *(module for name in implying for module in distributions.modules_of(name))}
    return bool(modules & usage.third_party_modules) or _computes_gradients(usage.files, usage.catalogue)


def _computes_gradients(files: Iterable[Path], catalogue: Catalogue) -> bool:
    return any(role is Role.GRADIENTS for path in files for _, role in catalogue.modules[path].roles)


def preparation_scripts(catalogue: Catalogue, readme_lines: list[str]) -> list[Path]:
    """Return the scripts that the README names and that seem to prepare data."""
    named = {Path(text) for text in re.findall(r"(?<![\w./-])[\w./-]+\.py\b", "\n".join(readme_lines))}
    return [path for path in catalogue.modules if path in named and _PREPARES_DATA.search(str(path))]


def configured_modules(tree: Tree, usage: Usage) -> Iterator[Path]:
    """Yield the repository's modules that its YAML configuration names."""
    configs = [path for path in tree.files if path.suffix in (".yaml", ".yml") and not is_aside(path)]
    for path, text in tree.readable_texts(configs[:_MAX_CONFIGS]):
        for target in dict.fromkeys(_CONFIG_TARGET.findall(text)):
            yield from usage.search_path.files_of(Import(target, 0, Need.POSSIBLE), path)
