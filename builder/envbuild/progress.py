"""How long work reports on itself. This base stays silent; the command line overrides it."""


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
