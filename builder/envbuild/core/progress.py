"""Progress reports from long tasks. This base class prints nothing, and the command line overrides it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_S = 15


class Progress:
    def step(self, text: str) -> None:
        """Report that a new stage has begun."""

    def output(self, line: str) -> None:
        """Report a line that the current stage printed."""

    def result(self, line: str) -> None:
        """Report a line that should stay on the screen."""

    def log(self, text: str) -> None:
        """Write text to the log only."""

    def transfer(self, done: int, total: int) -> None:
        """Report how many bytes the current stage has transferred."""

    @contextmanager
    def waiting_for(self, server: str) -> Iterator[None]:
        """Tell the user which server a silent stage is waiting for, at growing intervals."""
        done = threading.Event()

        def remind() -> None:
            waited = 0
            while not done.wait(pause := waited or PATIENCE_S):
                waited += pause
                self.result(f"Still waiting for {server}, after {waited} s. Ctrl-C is safe.")

        reminder = threading.Thread(target=remind, daemon=True)
        reminder.start()
        try:
            yield
        finally:
            done.set()
            reminder.join()
