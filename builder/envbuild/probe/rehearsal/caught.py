"""Reports an exception that the code catches and logs, since it may then give up and end with status 0."""

from __future__ import annotations

import os
from typing import Any, Callable

from .events import emit
from .patching import after_import, is_users, wrap


@after_import("traceback")
def _watch_formatting(traceback: Any) -> None:
    """`traceback.print_exc`, `logging.exception` and loguru all describe an exception through this class."""

    def construct(original: Callable[..., None], description: Any, *args: Any, **kwargs: Any) -> None:
        original(description, *args, **kwargs)
        error = args[1] if len(args) > 1 else None
        trace = error.__traceback__ if isinstance(error, Exception) else None
        if any(is_users(frame) for frame, _ in traceback.walk_tb(trace)):
            frames = traceback.extract_tb(trace)
            for frame in frames:
                # Before 3.9, a script's path is relative.
                frame.filename = os.path.abspath(frame.filename)
            message = "".join(description.format_exception_only())
            lines = ["Traceback (most recent call last):\n", *frames.format(), message]
            emit("caught", traceback="".join(lines), message=message.partition("\n")[0])

    wrap(traceback.TracebackException, "__init__", construct)
