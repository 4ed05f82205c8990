"""Reads setup.cfg, and the literal parts of setup.py, which is never run."""

import ast
import configparser
import warnings
from collections.abc import Iterator
from pathlib import Path

from packaging.utils import canonicalize_name

from envbuild.adopt.declared import Declared
from envbuild.core.errors import InputError
from envbuild.usercode.lines import Hint, Line, PackageIndex, Place
from envbuild.usercode.tree import Tree


def read_setup_cfg(tree: Tree, path: Path, found: Declared) -> None:
    text, config = tree.text(path), configparser.ConfigParser(interpolation=None, inline_comment_prefixes="#")
    try:
        config.read_string(text)
    except configparser.Error as error:
        raise InputError(
            f"{path}: not a valid setup.cfg: {error}", "Correct it, or name another with --file."
        ) from error
    lists = [(found.packages, config.get("options", "install_requires", fallback=""))]
    if config.has_section("options.extras_require"):
        lists += [
            (found.extras.setdefault(name, []), at) for name, at in config.items("options.extras_require")
        ]
    for into, listed in lists:
        for line in filter(None, listed.split("\n")):
            found.add(line, Place.of_words(path, text, line), into)
    if python := config.get("options", "python_requires", fallback=""):
        found.python.append(Hint(python, str(Place.of_words(path, text, "python_requires"))))
    found.project_name = canonicalize_name(config.get("metadata", "name", fallback="")) or None


class SetupScript:
    def __init__(self, tree: Tree, path: Path) -> None:
        self.path, self.text = path, tree.text(path)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self._nodes = list(ast.walk(ast.parse(self.text)))
        except (SyntaxError, ValueError, RecursionError) as error:
            raise InputError(
                f"{path}: not valid Python 3: {error}", "Name another file with --file."
            ) from error
        self._assigned = {
            target.id: node.value
            for node in self._nodes
            if isinstance(node, ast.Assign)
            for target in node.targets
            if isinstance(target, ast.Name)
        }
        self.calls = [(_called(node), node) for node in self._nodes if isinstance(node, ast.Call)]

    def value(self, node: ast.expr) -> ast.expr:
        """What a variable was assigned, or else the expression itself."""
        return self._assigned.get(node.id, node) if isinstance(node, ast.Name) else node

    def string(self, node: ast.expr) -> str | None:
        value = self.value(node)
        return value.value if isinstance(value, ast.Constant) and isinstance(value.value, str) else None

    def keywords(self, name: str) -> list[ast.expr]:
        return [node.value for node in self._nodes if isinstance(node, ast.keyword) and node.arg == name]

    @property
    def project_name(self) -> str | None:
        keywords = (each for name, call in self.calls if name == "setup" for each in call.keywords)
        return next((self.string(each.value) for each in keywords if each.arg == "name"), None)

    def items(self, node: ast.expr, seen: tuple[str, ...] = ()) -> Iterator[ast.expr]:
        """The items of a list that is built with variables, `+`, `+=`, `append` and `extend`."""
        if isinstance(node, ast.Name) and node.id in self._assigned and node.id not in seen:
            for part in (self._assigned[node.id], *self._added_to(node.id)):
                yield from self.items(part, (*seen, node.id))
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            yield from self.items(node.left, seen)
            yield from self.items(node.right, seen)
        elif isinstance(node, ast.List | ast.Tuple | ast.Set):
            yield from map(self.value, node.elts)
        else:
            yield node

    def _added_to(self, name: str) -> Iterator[ast.expr]:
        for node in self._nodes:
            if isinstance(node, ast.AugAssign) and getattr(node.target, "id", None) == name:
                yield node.value
            elif isinstance(node, ast.Call) and ast.unparse(node.func) in (
                f"{name}.append",
                f"{name}.extend",
            ):
                yield from node.args


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


def read_setup_py(tree: Tree, path: Path, found: Declared) -> None:
    script = SetupScript(tree, path)
    found.project_name = canonicalize_name(script.project_name or "") or None
    for node in script.keywords("python_requires"):
        if python := script.string(node):
            found.python.append(Hint(python, str(Place(path, node.lineno))))
    for node in script.keywords("dependency_links"):
        links = filter(None, map(script.string, script.items(node)))
        pages = [link for link in links if link.startswith("http") and "#egg=" not in link]
        found.indexes += [PackageIndex(link, Place(path, node.lineno), is_flat=True) for link in pages]
    for node in script.keywords("install_requires"):
        for item in _add_literals(script, node, found, found.packages):
            fix = "Add what it gives to `packages`, or name another file with --file."
            found.notes.dropped(Place(path, item.lineno), "an expression", "setup.py is not run", fix)
    for extras in map(script.value, script.keywords("extras_require")):
        for key, listed in (
            zip(extras.keys, extras.values, strict=True) if isinstance(extras, ast.Dict) else ()
        ):
            if name := key and script.string(key):
                _add_literals(script, listed, found, found.extras.setdefault(name, []))


def _add_literals(script: SetupScript, listed: ast.expr, found: Declared, into: list[Line]) -> list[ast.expr]:
    """Returns the items that only running the script would give."""
    computed = []
    for item in script.items(listed):
        if text := script.string(item):
            found.add(text, Place(script.path, item.lineno), into)
        else:
            computed.append(item)
    return computed
