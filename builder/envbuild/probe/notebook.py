"""Reads a Jupyter notebook as Python, in which each line keeps its number in the notebook's file."""

from __future__ import annotations

import ast
import contextlib
import io
import json
import linecache
import re
import textwrap
import tokenize
import warnings
from pathlib import Path
from typing import Any, NamedTuple

SUFFIX = ".ipynb"
_SOURCE_KEY = re.compile(r'\s*"source"\s*:\s*\[\s*')
_MAGIC = re.compile(
    r"(?P<indent>\s*)(?P<target>[\w.]+(?:\s*,\s*[\w.]+)*\s*=\s*)?"
    r"(?P<escape>!!?|%(?=[A-Za-z])|(?=pip3? install ))(?P<text>.*)"
)
_HELP = re.compile(r"(\s*)(?:\?\??[\w.*%]*|[\w.*%]+\?\??)\s*")
_CELL_MAGIC = re.compile(r"%%(\w+) *(.*)")
_INSTALLS = re.compile(
    r"(?<![\w.-])(?:pip3?|conda|mamba|micromamba|apt|apt-get) +(?:-\S+ +)*(?:install|uninstall|update)\b"
)
_INSTALLER_MAGICS = ("pip", "pip3", "conda", "mamba", "micromamba", "uv")
# These magics only serve a person who sits at the notebook.
_INTERACTIVE = re.compile(
    r"(?:matplotlib|autoreload|aimport|config|tensorboard|tensorflow_version|pdb|debug)\b"
    r"|(?:re)?load_ext +(?:autoreload|tensorboard|google\.colab|jupyter_black|lab_black|nb_black)"
)


class Cell(NamedTuple):
    first_line: int
    python: str


class Notebook:
    """The code cells of a notebook. Install commands are set aside, since the profile installs the packages."""

    def __init__(self, path: Path) -> None:
        """Read the file, and raise ValueError unless it is a Python notebook of format 4."""
        self.path = path
        self.cells: list[Cell] = []
        # Each shell command that installs packages, with its line.
        self.installs: list[tuple[int, str]] = []
        data = path.read_bytes()
        text = data.decode(json.detect_encoding(data))
        try:
            document = json.loads(text)
            metadata = document.get("metadata", {})
            about = metadata.get("language_info", {})
            language = (
                about.get("name") or metadata.get("kernelspec", {}).get("language") or "python"
            ).lower()
            self.python_version = str(about.get("version", ""))
            self._read_cells(document["cells"], text.split("\n"))
        except (AttributeError, KeyError, TypeError, RecursionError) as error:
            raise ValueError("it has no list of cells in Jupyter's format 4") from error
        if "python" not in language:
            raise ValueError(f"its language is {language}, not Python")

    def source(self) -> str:
        """Return the cells as one module, without those that this Python cannot parse."""
        return _joined([cell for cell in self.cells if _parses(cell.python)])

    def show_in_tracebacks(self) -> None:
        """Make tracebacks and `inspect` show the cells' Python, and not the file's JSON."""
        text = _joined(self.cells)
        linecache.cache[str(self.path)] = (len(text), None, io.StringIO(text).readlines(), str(self.path))

    def _read_cells(self, cells: list[dict[str, Any]], file_lines: list[str]) -> None:
        starts = [index + 1 for index, line in enumerate(file_lines[:-1]) if _SOURCE_KEY.fullmatch(line)]
        used = 0
        for cell in (cell for cell in cells if cell.get("source")):
            source = cell["source"]
            # Jupyter saves each line of a cell on a line of its own. In other layouts, cells are numbered in turn.
            matching = (start for start in starts if start >= used and _holds(file_lines[start], source[0]))
            start = next(matching, used)
            lines = textwrap.dedent("".join(source).replace("\r\n", "\n")).rstrip().split("\n")
            used = start + len(lines)
            if cell["cell_type"] == "code":
                self.cells.append(Cell(start + 1, "\n".join(self._translate(lines, start + 1))))

    def _translate(self, lines: list[str], first_line: int) -> list[str]:
        """Replace IPython's syntax with Python, line for line."""
        for index, line in enumerate(lines):
            cell_magic = _CELL_MAGIC.fullmatch(line)
            magic = _MAGIC.fullmatch(line) or _HELP.fullmatch(line)
            if cell_magic and cell_magic[1] in ("time", "capture", "prun"):
                lines[index] = ""
            elif cell_magic:
                for inner in range(index + 1, len(lines)) if cell_magic[1] in ("bash", "sh", "shell") else ():
                    command = _join_continued(lines, inner)
                    lines[inner] = self._without_installs(command, first_line + inner)
                name = "bash" if cell_magic[1] == "shell" else cell_magic[1]
                body = "\n".join(lines[index + 1 :]) + "\n"
                return [
                    *lines[:index],
                    f"get_ipython().run_cell_magic({name!r}, {cell_magic[2]!r}, {body!r})",
                ]
            elif magic and _starts_statement(lines[:index]):
                magic = _MAGIC.fullmatch(_join_continued(lines, index))
                indent = line[: len(line) - len(line.lstrip())]
                lines[index] = indent + (self._statement(magic, first_line + index) if magic else "pass")
        return lines

    def _statement(self, magic: re.Match[str], number: int) -> str:
        text = magic["text"].strip()
        target = magic["target"] or ""
        name, _, argument = text.partition(" ")
        if magic["escape"] != "%" or name in _INSTALLER_MAGICS:
            command = self._without_installs(text, number)
            call = f"get_ipython().{'getoutput' if target else 'system'}({command!r})"
            return target + (call if command else "[]" if target else "pass")
        if name == "time" and argument:
            return target + argument.strip()
        if name == "cd" and re.fullmatch(r"[\w./][\w./-]*", argument):
            return f"__import__('os').chdir({argument!r})"
        if _INTERACTIVE.match(text):
            return "pass"
        return f"{target}get_ipython().run_line_magic({name!r}, {argument!r})"

    def _without_installs(self, command: str, number: int) -> str:
        """Record a command that installs packages, and return its other parts."""
        if command.lstrip().startswith("#") or not _INSTALLS.search(command):
            return command
        self.installs.append((number, command))
        others = [part.strip() for part in command.split("&&") if not _INSTALLS.search(part)]
        # The shell's null command keeps an indented block valid.
        return " && ".join(others) or (":" if command[0].isspace() else "")


def source_of(path: Path) -> bytes:
    """Return the Python in a script or a notebook."""
    if path.suffix != SUFFIX:
        return path.read_bytes()
    notebook = Notebook(path)
    notebook.show_in_tracebacks()
    return notebook.source().encode(errors="replace")


def _holds(file_line: str, text: str) -> bool:
    with contextlib.suppress(ValueError):
        return bool(json.loads(file_line.strip().rstrip(",")) == text)
    return False


def _joined(cells: list[Cell]) -> str:
    lines: list[str] = []
    for cell in cells:
        lines += [""] * (cell.first_line - 1 - len(lines)) + cell.python.split("\n")
    return "\n".join(lines) + "\n"


def _parses(python: str) -> bool:
    with warnings.catch_warnings(), contextlib.suppress(SyntaxError, ValueError):
        warnings.simplefilter("ignore")
        return bool(ast.parse(python))
    return False


def _starts_statement(earlier: list[str]) -> bool:
    """Return False inside a string or brackets, where a line may begin with `%` or `!=`."""
    # Without their indentation, the lines can be wrong only by being unfinished.
    text = "".join(f"{line.lstrip()}\n" for line in earlier)
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        return bool(list(tokenize.generate_tokens(io.StringIO(text).readline)))
    return False


def _join_continued(lines: list[str], index: int) -> str:
    """Return a line with those that its backslashes join to it, and leave those blank."""
    text = lines[index]
    while text.endswith("\\") and index + 1 < len(lines):
        index += 1
        text = f"{text[:-1]} {lines[index].strip()}"
        lines[index] = ""
    return text
