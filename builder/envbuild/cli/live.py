"""Shows progress on stderr, with a spinner on a terminal, and keeps all of it in a log file."""

import datetime
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import click
from rich.console import Console
from rich.progress import Progress as Spinner
from rich.progress import SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Column

from envbuild.core.errors import EnvbuildError, OutsideError
from envbuild.core.progress import Progress
from envbuild.engine.tools import Tools
from envbuild.machine.places import cache_entry
from envbuild.machine.settings import Settings
from envbuild.machine.urls import redacted


class LiveProgress(Progress):
    def __init__(self, log_path: Path, spinner: Spinner) -> None:
        self.log_path = log_path
        self._log: TextIO | None = None
        self._spinner = spinner
        self._task = spinner.add_task("")
        self._tenths = -1

    @property
    def written_log(self) -> str | None:
        return str(self.log_path) if self._log else None

    def step(self, text: str) -> None:
        self.log(text)
        self._tenths = -1
        self._spinner.reset(self._task, description="")
        text = redacted(text)
        self._print(text if len(text) <= 110 else f"{text[:107]}...", "bold")

    def output(self, line: str) -> None:
        self.log(line)
        self._spinner.update(self._task, description=redacted(line))

    def result(self, line: str) -> None:
        self.log(line)
        self._print(f"  {line}")

    def transfer(self, done: int, total: int) -> None:
        text = f"{done / 1e6:.0f} of {total / 1e6:.0f} MB"
        self._spinner.update(self._task, description=text)
        if self._spinner.disable and 10 * done // total > self._tenths:
            self._tenths = 10 * done // total
            self._print(f"  {text}")

    def log(self, text: str) -> None:
        if self._log is None:
            self.log_path.parent.mkdir(parents=True, exist_ok=True)
            self._log = self.log_path.open("w", encoding="utf-8", errors="replace", buffering=1)
        self._log.write(f"{redacted(text)}\n")

    def close(self) -> None:
        if self._log:
            with suppress(OSError):
                self._log.close()

    def _print(self, text: str, style: str = "") -> None:
        self._spinner.console.print(
            redacted(text), style=style, markup=False, highlight=False, emoji=False, soft_wrap=True
        )


class LiveTools(Tools):
    progress: LiveProgress


@contextmanager
def live_tools(settings: Settings) -> Iterator[LiveTools]:
    """Yield tools that show progress. If the block raises an error, add advice and the log's path to it."""
    console = Console(stderr=True)
    last_line = TextColumn(
        "{task.description}", markup=False, style="dim", table_column=Column(no_wrap=True, ratio=1)
    )
    spinner = Spinner(
        SpinnerColumn(),
        TimeElapsedColumn(),
        last_line,
        console=console,
        transient=True,
        expand=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    command = click.get_current_context().command.name
    name = f"{datetime.datetime.now():%Y%m%d-%H%M%S}-{command}-{os.getpid()}.log"
    progress = LiveProgress(cache_entry("logs", name), spinner)
    spinner.start()
    try:
        yield LiveTools(settings, progress)
    except EnvbuildError as error:
        from envbuild.commands.failures import add_advice

        add_advice(error)
        if progress.written_log and isinstance(error, OutsideError):
            # Writing the log can fail too, if the original error was a full disk.
            with suppress(OSError):
                progress.log(error.message)
            error.fix += f" The full log: {progress.log_path}"
        raise
    finally:
        if not spinner.disable:
            spinner.stop()
        progress.close()
