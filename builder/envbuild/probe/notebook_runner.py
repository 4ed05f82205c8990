"""The command `envbuild-notebook`, which runs a notebook's cells in order, as a script would run."""

from __future__ import annotations
import __future__

import argparse
import ast
import builtins
import functools
import importlib
import inspect
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from .notebook import Notebook


def main(arguments: list[str]) -> int:
    description = "Runs a notebook's cells in order, in its folder. The notebook's file is not changed."
    parser = argparse.ArgumentParser(prog="envbuild-notebook", description=description)
    parser.add_argument("notebook", type=Path, help="the .ipynb file")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="what the cells find in sys.argv")
    options = parser.parse_args(arguments)
    try:
        notebook = Notebook(options.notebook.absolute())
    except (OSError, ValueError) as error:
        parser.error(f"can't open file {options.notebook}: {error}")
    if notebook.installs:
        print(
            "The notebook's install commands are skipped. Add packages with `envbuild add`.", file=sys.stderr
        )
    sys.argv = [str(notebook.path), *options.arguments]
    return _run(notebook)


def _run(notebook: Notebook) -> int:
    notebook.show_in_tracebacks()
    os.chdir(notebook.path.parent)
    # As in Jupyter, the empty entry follows `%cd`.
    sys.path[:0] = [str(notebook.path.parent), ""]
    # pickle looks there for the classes that the cells define.
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module)["get_ipython"] = functools.partial(_shell, module)
    vars(builtins)["display"] = _display
    if sys.excepthook is sys.__excepthook__:
        # Python's own hook would quote the file's JSON.
        sys.excepthook = traceback.print_exception
    # Python 3.7 has no such flag, so `await` outside a function is a syntax error there.
    flags = getattr(ast, "PyCF_ALLOW_TOP_LEVEL_AWAIT", 0)
    try:
        for cell in notebook.cells:
            python = "\n" * (cell.first_line - 1) + cell.python
            code = compile(python, str(notebook.path), "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            result = eval(code, vars(module))
            if code.co_flags & inspect.CO_COROUTINE:
                _event_loop().run_until_complete(result)
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != str(notebook.path):
            frames = frames.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        return 1
    return 0


@functools.lru_cache(maxsize=None)
def _event_loop() -> Any:
    """Return the one loop of all cells, so that a cell can await a task that an earlier one started."""
    asyncio = importlib.import_module("asyncio")
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    return loop


def _shell(module: ModuleType) -> Any:
    """Return IPython's shell. It is loaded only for a notebook that has magics or shell commands."""
    shells = importlib.import_module("IPython.core.interactiveshell")
    config = importlib.import_module("traitlets.config").Config({"HistoryManager": {"enabled": False}})
    return shells.InteractiveShell.instance(user_module=module, config=config)


def _display(*objects: object, **_: object) -> None:
    print(*map(repr, objects), sep="\n")
