"""How long work reports on itself. This base stays silent; the command line overrides it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_S = 15


class Progress:
    def step(self, text: str) -> None:
        """A new stage has begun."""

    def output(self, line: str) -> None:
        """A line that the current stage printed."""

    def result(self, line: str) -> None:
        """A line that should stay on the screen."""

    def log(self, text: str) -> None:
        """Text for the log alone."""

    def transfer(self, done: int, total: int) -> None:
        """Bytes moved by the current stage."""

    @contextmanager
    def waiting_for(self, server: str) -> Iterator[None]:
        """Says what a silent stage is waiting for, at growing intervals."""
        done = threading.Event()

        def remind() -> None:
            waited, pause = 0, PATIENCE_S
            while not done.wait(pause):
                waited, pause = waited + pause, waited + pause
                self.result(f"Still waiting for {server}, after {waited} s. Ctrl-C is safe.")

        reminder = threading.Thread(target=remind, daemon=True)
        reminder.start()
        try:
            yield
        finally:
            done.set()
            reminder.join()
