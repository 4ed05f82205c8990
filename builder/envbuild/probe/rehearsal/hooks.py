"""Python imports this at the start of each of the command's processes, through a .pth file."""

from __future__ import annotations

import faulthandler
import os
import sys
import traceback
from types import TracebackType
from typing import Any, Callable

from . import (  # noqa: F401 - importing a module registers its patches
    caught,
    jax_training,
    keras_training,
    loggers,
    patching,
    tensorflow_training,
    torch_training,
    trainers,
    writes,
)
from .events import SETTINGS, emit

# isort: split
# It asks who calls a function, so its wrappers must lie outside those of `writes`.
from . import lookups  # noqa: F401

if SETTINGS.redirects:
    from . import other_redirects, torch_redirect  # noqa: F401
if SETTINGS.is_seeded:
    from . import seeding  # noqa: F401

_LONGEST_TRACEBACK = 50_000


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """A launcher such as torchrun prints a traceback of its own last, so the real one is reported apart."""
    frames = [frame for frame, _ in traceback.walk_tb(trace) if patching.is_users(frame)]
    if frames:
        text = "".join(traceback.format_exception(kind, error, trace))
        # Before 3.9, a script's path is relative.
        for path in {frame.f_code.co_filename for frame in frames}:
            text = text.replace(f'File "{path}"', f'File "{os.path.abspath(path)}"')
        emit("exception", traceback=text[-_LONGEST_TRACEBACK:], folder=os.getcwd())


def _report_and_print(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    _report(kind, error, trace)
    # Unlike Python's own hook, this shows a notebook's code and not its JSON.
    traceback.print_exception(kind, error, trace)


@patching.after_import(r"multiprocessing\.process")
def _watch_workers(module: Any) -> None:
    """A worker's exception reaches no hook, and its parent may go on to end with status 0."""

    def run(original: Callable[[], None]) -> None:
        try:
            original()
        except Exception as error:
            _report(type(error), error, error.__traceback__)
            raise

    def start(original: Callable[..., int], process: Any, *args: Any, **kwargs: Any) -> int:
        patching.wrap(process, "run", run)
        return original(process, *args, **kwargs)

    patching.wrap(module.BaseProcess, "_bootstrap", start)


faulthandler.enable()
sys.excepthook = _report_and_print
patching.install()
