"""Reads setup.cfg, and the literal parts of setup.py, which is never run."""

import ast
import configparser
from collections.abc import Iterator
from pathlib import Path

from packaging.utils import canonicalize_name

from envbuild.adopt.declared import Declared
from envbuild.core.errors import InputError
from envbuild.usercode.code import parse_quietly
from envbuild.usercode.lines import Hint, Line, PackageIndex, Place
from envbuild.usercode.tree import Tree

_FIX = "Correct it, or name another file with --file."


def read_setup_cfg(tree: Tree, path: Path, declared: Declared) -> None:
    text = tree.text(path)
    config = configparser.ConfigParser(interpolation=None, inline_comment_prefixes="#")
    try:
        config.read_string(text)
    except configparser.Error as error:
        raise InputError(f"{path}: not a valid setup.cfg: {error}", _FIX) from error
    lists = [(declared.packages, config.get("options", "install_requires", fallback=""))]
    if config.has_section("options.extras_require"):
        extras = config.items("options.extras_require")
        lists += [(declared.extras.setdefault(name, []), listed) for name, listed in extras]
    for target, listed in lists:
        for line in filter(None, listed.split("\n")):
            declared.add(line, Place.of_words(path, text, line), target)
    if python := config.get("options", "python_requires", fallback=""):
        declared.python.append(Hint(python, Place.of_words(path, text, "python_requires")))
    declared.project_name = canonicalize_name(config.get("metadata", "name", fallback="")) or None


class SetupScript:
    def __init__(self, tree: Tree, path: Path) -> None:
        self.path = path
        self.text = tree.text(path)
        try:
            self._nodes = list(ast.walk(parse_quietly(self.text)))
        except (SyntaxError, ValueError, RecursionError) as error:
            raise InputError(f"{path}: not valid Python 3: {error}", _FIX) from error
        self._assigned = {
            target.id: node.value
            for node in self._nodes
            if isinstance(node, ast.Assign)
            for target in node.targets
            if isinstance(target, ast.Name)
        }
        self.calls = [(_called(node), node) for node in self._nodes if isinstance(node, ast.Call)]

    def value(self, node: ast.expr) -> ast.expr:
        """Return the value that was assigned to a variable, or else the expression itself."""
        return self._assigned.get(node.id, node) if isinstance(node, ast.Name) else node

    def string(self, node: ast.expr) -> str | None:
        value = self.value(node)
        return value.value if isinstance(value, ast.Constant) and isinstance(value.value, str) else None

    def keywords(self, name: str) -> list[ast.expr]:
        return [node.value for node in self._nodes if isinstance(node, ast.keyword) and node.arg == name]

    @property
    def project_name(self) -> str | None:
        keywords = (keyword for name, call in self.calls if name == "setup" for keyword in call.keywords)
        return next((self.string(keyword.value) for keyword in keywords if keyword.arg == "name"), None)

    def items(self, node: ast.expr, seen: tuple[str, ...] = ()) -> Iterator[ast.expr]:
        """Yield the items of a list that is built with variables, `+`, `+=`, `append` and `extend`."""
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
        methods = (f"{name}.append", f"{name}.extend")
        for node in self._nodes:
            if isinstance(node, ast.AugAssign) and getattr(node.target, "id", None) == name:
                yield node.value
            elif isinstance(node, ast.Call) and ast.unparse(node.func) in methods:
                yield from node.args


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


def read_setup_py(tree: Tree, path: Path, declared: Declared) -> None:
    script = SetupScript(tree, path)
    declared.project_name = canonicalize_name(script.project_name or "") or None
    for node in script.keywords("python_requires"):
        if python := script.string(node):
            declared.python.append(Hint(python, Place(path, node.lineno)))
    for node in script.keywords("dependency_links"):
        links = filter(None, map(script.string, script.items(node)))
        pages = [link for link in links if link.startswith("http") and "#egg=" not in link]
        declared.indexes += [PackageIndex(link, Place(path, node.lineno), is_flat=True) for link in pages]
    for node in script.keywords("install_requires"):
        for item in _add_literals(script, node, declared, declared.packages):
            fix = "Add the packages that it computes to `packages`, or name another file with --file."
            why = "envbuild does not run setup.py"
            declared.notes.dropped(Place(path, item.lineno), "a computed requirement", why, fix)
    for extras in map(script.value, script.keywords("extras_require")):
        if isinstance(extras, ast.Dict):
            for key, listed in zip(extras.keys, extras.values, strict=True):
                if name := key and script.string(key):
                    _add_literals(script, listed, declared, declared.extras.setdefault(name, []))


def _add_literals(
    script: SetupScript, node: ast.expr, declared: Declared, target: list[Line]
) -> list[ast.expr]:
    """Add a list's literal requirements, and return the items that only running the script would give."""
    computed = []
    for item in script.items(node):
        if text := script.string(item):
            declared.add(text, Place(script.path, item.lineno), target)
        else:
            computed.append(item)
    return computed
