"""Parses a Python traceback into frames, to tell the user's code from that of installed packages."""

import re
from dataclasses import dataclass

_FRAME = re.compile(
    r"File\s?\"(?P<python>[^\"]{1,300})\",\sline\b"
    # Old and new IPython, rich and pytest.
    r"|^(?:File )?(?P<other>[^\s\"]{1,300}\.py)(?::\d+(?:$|,? in |: )| in )"
    r"|^(?P<cell>Cell In ?\[\d|Input In ?\[\d|<ipython-input-|/tmp/ipykernel_)",
    re.MULTILINE,
)
_MARKED_LINE = re.compile(r"^(?:-{0,4}>|\u2771) ?\d+ [\u2502 ]*(.*?)[ \u2502]*$", re.MULTILINE)
_LINE_NUMBER = re.compile(r"(?:,\sline\s|\.py:)(\d{1,7})")
_FUNCTION = re.compile(r" \d+, in (\S+)")
_STANDARD_LIBRARY = re.compile(r"^<frozen|/lib(?:64)?/python\d[\d.]*/|/(?:python\d+|envs/[^/]+)/lib/", re.I)
_FORWARDS = re.compile(
    r"\*(?:args|input)|^raise AttributeError|__(?:getattribute|setattr)__|^return getattr\("
)
_WRAPPERS = re.compile(r"decorate_\w+|_(?:wrapped_)?call_impl|error_handler|__[gs]etattr__")
_EGG = re.compile(r"^[^/]+\.egg/")


@dataclass(frozen=True)
class Frame:
    path: str
    # The line of source, if the traceback shows it.
    code: str = ""
    line: int | None = None
    function: str = ""

    @property
    def installed_path(self) -> str:
        """Return the path relative to site-packages, or nothing for a file outside it."""
        _, separator, inner = self.path.rpartition("-packages/")
        return _EGG.sub("", inner) if separator else ""

    @property
    def package(self) -> str:
        """Return the top-level module of an installed file."""
        return re.split(r"[/.]", self.installed_path)[0]

    @property
    def only_forwards(self) -> bool:
        """Tell whether the frame only passes on a call or a look-up, as a decorator's does."""
        if "hook" in self.function:
            # A library that dispatches hooks has chosen their arguments itself.
            return False
        calls_model = self.installed_path.startswith("torch/nn/") and "**" in self.code
        return calls_model or bool(_FORWARDS.search(self.code) or _WRAPPERS.fullmatch(self.function))


def frames_in(text: str) -> tuple[Frame, ...]:
    """Return the frames of the last traceback, outermost first, without those in the standard library."""
    text = text.rpartition("Traceback (most recent call last)")[2]
    starts = list(_FRAME.finditer(text))
    frames = []
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        path = (start["python"] or start["other"] or "<cell>").replace("\\", "/").replace("\n", "")
        body = text[start.end() : following.start() if following else None]
        marked = _MARKED_LINE.search(body)
        # The last line is the start of the line that holds the message.
        lines = body.split("\n")[1:-1]
        number = _LINE_NUMBER.search(text[start.start() : start.end() + 12])
        code = marked[1] if marked else next(iter(lines), "").strip()
        function = _FUNCTION.match(body)
        frame = Frame(path, code, int(number[1]) if number else None, function[1] if function else "")
        is_generated = path.endswith(".pyx") and not frame.package
        if frame.package or not (is_generated or _STANDARD_LIBRARY.search(path)):
            frames.append(frame)
    return tuple(frames)
