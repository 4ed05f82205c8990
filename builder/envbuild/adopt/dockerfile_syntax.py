"""Parses a Dockerfile into the instructions that make its last stage, with their variables filled in."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from envbuild.core.errors import InputError
from envbuild.profile.requirements_file import logical_lines
from envbuild.profile.secrets import is_secret_variable
from envbuild.usercode.lines import Place

_VARIABLE = re.compile(r"(?<!\\)\$(?:(\w+)|\{(\w+)(?::?([-+])([^{}]*))?\})")
_HEREDOC = re.compile(r"""<<-?["']?([A-Za-z_]\w*)["']?""")
_SHELL = re.compile(r"(?:(?:/bin/)?(?:ba)?sh\b[\w -]*)?")
_FLAGS = re.compile(r"^(?:--[\w-]+(?:=\S*)?\s+)*")


@dataclass(frozen=True)
class Instruction:
    name: str
    # The text after the instruction's flags. ENV gives one instruction for each `NAME=value`.
    value: str
    place: Place


@dataclass
class _Stage:
    instructions: list[Instruction] = field(default_factory=list)
    arguments: dict[str, str] = field(default_factory=dict)
    env: dict[str, str] = field(default_factory=dict)

    def expand(self, text: str) -> str:
        """Fill in the variables that are set, and leave the others as they are written.

        A secret counts as not set, since under another name nothing would show that it is one.
        """
        settings = (self.arguments | self.env).items()
        variables = {
            name: value for name, value in settings if name in text and not is_secret_variable(name, value)
        }

        def value_of(match: re.Match[str]) -> str:
            value = variables.get(match[1] or match[2])
            if match[3]:
                return (value or match[4]) if match[3] == "-" else (match[4] if value else "")
            return match[0] if value is None else value

        # The limit stops a file that doubles a variable again and again.
        return _VARIABLE.sub(value_of, text)[:100_000]


def last_stage(path: Path, text: str) -> list[Instruction]:
    """Return its instructions, starting with FROM. Those of the stages that it builds on are included."""
    stage = before_stages = _Stage()
    stages: dict[str, _Stage] = {}
    count = 0
    for written in _instructions(path, text):
        value = _FLAGS.sub("", written.value)
        if written.name == "FROM":
            image, *naming = before_stages.expand(value).replace('"', "").split() or [""]
            parent = stages.get(image.lower(), _Stage([replace(written, value=image)]))
            stage = stages[str(count)] = _Stage(
                list(parent.instructions), dict(parent.arguments), dict(parent.env)
            )
            stages |= {name.lower(): stage for name in naming[1:]}
            count += 1
        elif written.name == "ARG":
            for name, default in _assignments(written):
                if setting := stage.expand(default) or before_stages.arguments.get(name):
                    stage.arguments[name] = setting
        elif written.name == "ENV":
            added = {name: stage.expand(setting) for name, setting in _assignments(written)}
            stage.env |= added
            stage.instructions += [replace(written, value=f"{name}={added[name]}") for name in added]
        elif (source := re.search(r"--from=(\S+)", written.value)) and source[1].lower() in stages:
            # Such a stage usually installs the packages that the last one copies.
            steps = stages[source[1].lower()].instructions
            stage.instructions += [
                step for step in steps if step.name == "RUN" and step not in stage.instructions
            ]
        else:
            stage.instructions.append(replace(written, value=stage.expand(value)))
    if not stages:
        raise InputError(
            f"{path}: the Dockerfile has no FROM", "Correct it, or name another file with --file."
        )
    return stage.instructions


def _instructions(path: Path, text: str) -> Iterator[Instruction]:
    # Imported late, since most repositories have no Dockerfile.
    from dockerfile_parse import DockerfileParser

    lines = text.split("\n")
    # The parser does not know here-documents, and would take their lines for instructions.
    documents = _take_heredocs(lines)
    # Docker skips blank lines inside an instruction, where the parser would end it. It does skip comments.
    file = io.StringIO("".join(f"{line if line.strip() else '#'}\n" for line in lines) + "\n")
    for parsed in DockerfileParser(fileobj=file).structure:
        place = Place(path, parsed["startline"] + 1)
        instruction = Instruction(parsed["instruction"], parsed["value"], place)
        body = documents.get(parsed["endline"])
        is_script = _SHELL.fullmatch(_HEREDOC.sub("", _FLAGS.sub("", instruction.value)).strip())
        if body and is_script and instruction.name == "RUN":
            yield from (Instruction("RUN", line, Place(path, number)) for number, line in body)
        elif instruction.name != "COMMENT":
            yield instruction


def _take_heredocs(lines: list[str]) -> dict[int, list[tuple[int, str]]]:
    """Blank the here-documents, and return their numbered lines by the index of the line that opens each."""
    documents = {}
    for index, line in enumerate(lines):
        opening = None if line.lstrip().startswith("#") else _HEREDOC.search(line)
        later = [text.strip() for text in lines[index + 1 :]] if opening else []
        if opening and opening[1] in later:
            length = later.index(opening[1])
            body = "\n".join(later[:length])
            documents[index] = [(index + 1 + number, text) for number, text in logical_lines(body)]
            lines[index + 1 : index + length + 2] = [""] * (length + 1)
    return documents


def _assignments(instruction: Instruction) -> list[tuple[str, str]]:
    from dockerfile_parse.util import extract_key_values

    try:
        return extract_key_values(False, {}, {}, instruction.value)
    except (ValueError, IndexError) as error:
        problem = f"{instruction.place}: {instruction.name} cannot be read"
        raise InputError(problem, 'Write each variable as NAME="value".') from error
