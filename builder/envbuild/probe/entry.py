"""Loads a script's imports without starting the script, and finds every import that fails."""

from __future__ import annotations

import ast
import os
import re
import sys
import traceback
from pathlib import Path
from typing import Any, Iterator

from . import notebook
from .outcome import CheckError, Details
from .scan.guards import dotted

SOURCE = Path("/src")
_IMPORTS = (ast.Import, ast.ImportFrom)
# A statement between the imports can raise other errors just because it lacks data, arguments or a GPU.
_ABOUT_VERSIONS = (ImportError, AttributeError, AssertionError)
_PATH_METHODS = ("chdir", "resolve", "absolute")
_SETUP_CALL = re.compile(r"(sys\.path|os\.path|os\.environ|os\.getcwd|(pathlib\.)?Path|str|__import__)\b")


def load(script: Path, root: Path = SOURCE) -> Details:
    if not script.is_file():
        raise CheckError("check-failed", f"there is no file {script}")
    is_notebook = script.suffix == notebook.SUFFIX
    try:
        source = notebook.source_of(script)
    except ValueError as error:
        raise CheckError("check-failed", f"{script} cannot be read as a notebook: {error}") from error
    os.chdir(script.parent if is_notebook else root)
    sys.path[:0] = [str(script.parent), *([""] if is_notebook else []), str(root)]
    sys.argv = [str(script)]
    loader = _Loader(root)
    body = ast.parse(source, str(script)).body
    names = loader.namespace(script)
    preamble = _preamble(body)
    loader.run(script, list(filter(_prepares_imports, preamble)) if is_notebook else preamble, names)
    # Imports inside a function must not change the module's namespace.
    loader.run(script, list(_later_imports(body)), dict(names))
    if loader.failures:
        summaries = "; ".join(failure["summary"] for failure in loader.failures.values())
        raise CheckError("check-failed", summaries[:400], list(loader.failures.values()))
    return {"summary": f"all that {script.relative_to(root)} imports has loaded"}


class _Loader:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.failures: dict[str, dict[str, str]] = {}
        self._opened: set[Path] = set()

    def namespace(self, path: Path) -> dict[str, Any]:
        package = ".".join(path.parent.relative_to(self.root).parts)
        return {"__name__": "envbuild_entry", "__file__": str(path), "__package__": package}

    def run(self, path: Path, statements: list[ast.stmt], names: dict[str, Any]) -> None:
        for statement in (part for compound in statements for part in _one_by_one(compound)):
            error = _failure_of(statement, path, names)
            # After a failed import, the other statements fail for want of what it would have defined.
            is_first = isinstance(error, _ABOUT_VERSIONS) and not self.failures
            if error is not None and (isinstance(statement, _IMPORTS) or is_first):
                self._note(error)

    def _note(self, error: BaseException) -> None:
        summary = " ".join(f"{type(error).__name__}: {error}".split())[:400]
        log = "".join(traceback.format_exception(type(error), error, error.__traceback__))
        self.failures.setdefault(summary, {"summary": summary, "log": log})
        # The failure hides the later imports in each of the repository's files that it passed through.
        for frame, line in traceback.walk_tb(error.__traceback__):
            path = Path(frame.f_code.co_filename).absolute()
            is_module = frame.f_code.co_name == "<module>" and frame.f_globals["__name__"] != "envbuild_entry"
            if is_module and self.root in path.parents and path not in self._opened and path.suffix == ".py":
                self._opened.add(path)
                self._run_hidden(path, line, frame.f_globals.get("__package__"))

    def _run_hidden(self, path: Path, failed_line: int, package: str | None) -> None:
        """Run the imports that a failure hid. Ignore errors that arise only because their module did not load."""
        known = set(self.failures)
        names = {**self.namespace(path), "__package__": package}
        later = (node for node in ast.parse(path.read_bytes()).body if node.lineno > failed_line)
        self.run(path, [node for node in later if isinstance(node, _IMPORTS)], names)
        for summary in set(self.failures) - known:
            if "partially initialized" in summary or "circular import" in summary:
                del self.failures[summary]


def _failure_of(statement: ast.stmt, path: Path, names: dict[str, Any]) -> BaseException | None:
    """Run a statement and return its exception. Raising it would chain it to later failures' tracebacks."""
    module = ast.parse("")
    module.body = [statement]
    try:
        exec(compile(module, str(path), "exec"), names)
    except (Exception, SystemExit) as error:
        return error
    return None


def _preamble(body: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements up to the last import, which may set paths or check versions. Skip any that train."""
    last = max((index for index, statement in enumerate(body) if _imports_when_loaded(statement)), default=-1)
    functions = {statement.name for statement in body if isinstance(statement, ast.FunctionDef)}

    def does_work(statement: ast.stmt) -> bool:
        if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
            return False
        called = {getattr(node.func, "id", "") for node in ast.walk(statement) if isinstance(node, ast.Call)}
        return bool(called & functions) or isinstance(statement, (ast.For, ast.While))

    return [statement for statement in body[: last + 1] if not does_work(statement)]


def _prepares_imports(statement: ast.stmt) -> bool:
    """Return whether a statement imports or only sets paths and variables. A notebook trains between its imports."""
    calls = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
    is_setup = all(
        getattr(call, "attr", "") in _PATH_METHODS or _SETUP_CALL.match(dotted(call)) for call in calls
    )
    return _imports_when_loaded(statement) or (
        is_setup and isinstance(statement, (ast.Assign, ast.Expr, ast.If))
    )


def _imports_when_loaded(statement: ast.stmt) -> bool:
    block = statement.body if isinstance(statement, ast.Try) else [statement]
    return any(isinstance(inner, _IMPORTS) for inner in block)


def _later_imports(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the unconditional imports of the script's main block and main function."""
    for statement in body:
        is_main = isinstance(statement, ast.If) and "__main__" in ast.dump(statement.test)
        if is_main or (isinstance(statement, ast.FunctionDef) and statement.name in ("main", "train", "run")):
            for inner in getattr(statement, "body", []):
                if isinstance(inner, _IMPORTS) or (isinstance(inner, ast.Expr) and _changes_path(inner)):
                    yield inner


def _changes_path(statement: ast.Expr) -> bool:
    owner = getattr(getattr(statement.value, "func", None), "value", None)
    return owner is not None and ast.dump(owner) == ast.dump(ast.parse("sys.path", mode="eval").body)


def _one_by_one(statement: ast.stmt) -> list[ast.stmt]:
    """Split `import a, b` into two statements, so that a failure of the first does not hide the second."""
    if not isinstance(statement, ast.Import):
        return [statement]
    return [ast.copy_location(ast.Import([alias]), statement) for alias in statement.names]
