"""What READMEs, installation guides, Dockerfiles and install scripts say."""

import re
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path

from envbuild.adopt.conda_files import read_conda_spec
from envbuild.adopt.declared import Declared
from envbuild.catalog import distributions
from envbuild.core.errors import InputError
from envbuild.core.platforms import Platform
from envbuild.profile.requirements_file import Reader
from envbuild.profile.secrets import is_secret_variable
from envbuild.usercode.lines import Hint, Line, Place
from envbuild.usercode.roles import keras_backend_in
from envbuild.usercode.tree import Tree

# These match no lower bound, such as "3.6+" or "1.4.0 or later".
_NO_BOUND = r"(?!\.?\d|\+(?!cu)|`? (?:or|and) (?:later|newer|higher|above|greater|up))"
_PYTHON = rf"(?i)\bpython(?:==?|[ :]|(?=3))(3\.\d{{1,2}})(?:\.\d+)?{_NO_BOUND}|^(3\.\d{{1,2}})(?:\.\d+)?$"
_CUDA = (
    r"(?i)(?:nvidia/cuda:|\bcuda(?:toolkit)?(?:_version)?(?:==?| )?)(1\d\.\d)|(?:\+|whl/)cu(?:da)?(1\d)(\d)\b"
)
_FRAMEWORK = (
    r"(?i)(?<![\w-])(?:py)?(torch|jax|tensorflow)(?:-gpu)?(?:\[[\w,]{1,30}\])?"
    rf"(?:==?|[: ]v?)(\d+\.\d+(?:\.\d+)?){_NO_BOUND}"
)
_PIN_IN_PROSE = re.compile(r"(?<![\w.-])([A-Za-z][\w-]{1,40}) ?== ?(\d+(?:\.\d+)+)")
_INSTALL = re.compile(
    r"(?P<variables>(?:\b[A-Z][A-Z0-9_]{2,60}=\w+ +){0,8})(?:python3? -m )?"
    r"\b(?P<tool>pip3?|conda|mamba|micromamba|apt-get|apt) +(?:-\w+ +){0,3}(?:install|create) +(?P<words>[^`&;|]*)"
)
_TAKES_A_VALUE = (
    *(
        "-c",
        "--channel",
        "-n",
        "--name",
        "-p",
        "--prefix",
        "-f",
        "--find-links",
        "--file",
        "-r",
        "--requirement",
    ),
    *("-i", "--index-url", "--extra-index-url", "-t", "--target", "--no-binary", "--trusted-host"),
)
_PAGE = re.compile(r"(?i)(readme|install\w*|getting.?started|get.?started|setup)(\.(md|rst|txt))?")
_SCRIPT = re.compile(r"(?i)Dockerfile.*|.*\.dockerfile|\w*(install|setup|env)\w*\.sh")
# A backslash, also before a comment, or the caret and backtick that Windows' shells use.
_CONTINUATION = re.compile(r"(?:\\{1,2}|(?<=\s)[\^`])(?:\s+#.*|\s*<br ?/?>)?$")
_MOST_PAGES = 12


@dataclass
class Pages:
    installed: Declared
    python: list[Hint] = field(default_factory=list)
    cuda: list[Hint] = field(default_factory=list)
    # Exact versions that prose names, the framework's among them.
    pins: list[Line] = field(default_factory=list)
    apt: list[str] = field(default_factory=list)
    # Variables that are set for the installation of a local folder.
    build_variables: dict[str, str] = field(default_factory=dict)
    keras_backend: str | None = None
    # The lines of the pages for people, joined where a backslash ends one.
    prose: list[tuple[Place, str]] = field(default_factory=list)


def read_pages(tree: Tree, entry: Path | None, platform: Platform) -> Pages:
    found = Pages(Declared(platform))
    for path in _files_with_hints(tree, entry):
        try:
            lines = joined_lines(path, tree.text(path))
        except InputError:
            continue
        if _PAGE.fullmatch(path.name):
            found.prose += lines
        cuda = []
        for place, line in lines:
            found.keras_backend = found.keras_backend or keras_backend_in(line)
            found.python += [Hint("".join(parts), str(place)) for parts in re.findall(_PYTHON, line)]
            for name, version in re.findall(_FRAMEWORK, line):
                series = ".*" if version.count(".") == 1 else ""
                found.pins.append(Line(f"{name.lower()}=={version}{series}", place))
            cuda += [Hint(".".join(filter(None, parts)), str(place)) for parts in re.findall(_CUDA, line)]
            commands = list(_INSTALL.finditer(line)) if "install" in line or "create" in line else []
            for command in commands:
                _read_command(command, place, found)
            if not commands:
                for name, version in _PIN_IN_PROSE.findall(line):
                    found.installed.add(f"{name}=={version}", place)
        # A page that offers several leaves the choice to the reader's machine.
        if len({hint.value for hint in cuda}) == 1:
            found.cuda.append(cuda[0])
    return found


def _files_with_hints(tree: Tree, entry: Path | None) -> list[Path]:
    """Most trusted first."""
    folders = [*(entry.parents if entry else [Path()]), Path("docs"), Path("doc"), Path("docker")]
    near = [path for folder in folders for path in tree.files if path.parent == folder]
    scripts = [path for path in near if _SCRIPT.fullmatch(path.name)]
    pages = [path for path in near if _PAGE.fullmatch(path.name)]
    version_files = [path for path in near if path.name == ".python-version"]
    return list(dict.fromkeys([*version_files, *scripts[:2], *pages]))[:_MOST_PAGES]


def joined_lines(path: Path, text: str) -> list[tuple[Place, str]]:
    """Return the lines, with each command that spans several as one. Pages are laxer about that than a shell is."""
    lines: list[tuple[Place, str]] = []
    is_continued = False
    for number, line in enumerate(text.split("\n"), 1):
        part = re.sub(r"^> ", "", line.replace("\xa0", " ").strip()).strip()
        continuation = _CONTINUATION.search(part)
        part = part[: continuation.start()].strip() if continuation else part
        if is_continued and (not part or part.startswith("# ")):
            continue
        # An option at the start of a line belongs to the command above, whose backslash was forgotten.
        is_option = bool(lines) and re.match(r"--[a-z]", part) and ".py" in lines[-1][1]
        if (is_continued and not part.startswith(("```", "python"))) or is_option:
            place, start = lines[-1]
            lines[-1] = (place, f"{start.partition(' #')[0]} {part}")
        else:
            lines.append((Place(path, number), part))
        is_continued = bool(continuation)
    return lines


def _note_indexes(words: list[str], place: Place, installed: Declared, first: int) -> None:
    """Give the packages of one `pip install` line, from number `first` on, the indexes that it names."""
    named = Declared(installed.platform)
    named.take(Reader().line(place.file, place.number, " ".join(["--pre", *words])))
    lines = installed.packages[first:]
    installed.packages[first:] = [replace(line, searched=tuple(named.indexes)) for line in lines]
    if {"-r", "--requirement", "."} & set(words):
        installed.indexes += named.indexes


def _read_command(command: re.Match[str], place: Place, found: Pages) -> None:
    try:
        words = shlex.split(re.sub(r"\s#.*", "", command["words"]))
    except ValueError:
        # An apostrophe shows that this is a sentence.
        return
    names = [
        word
        for before, word in zip(["", *words], words, strict=False)
        if not word.startswith("-") and before not in _TAKES_A_VALUE and not re.search(r"[${}]|<\D", word)
    ]
    folders_before = len(found.installed.local)
    packages_before = len(found.installed.packages)
    for name in names:
        if command["tool"].startswith("apt"):
            if name in distributions.repositories().apt:
                found.apt.append(name)
        elif command["tool"].startswith("pip"):
            found.installed.take(Reader().line(place.file, place.number, name))
        else:
            read_conda_spec(name, place, found.installed)
    if command["tool"].startswith("pip"):
        _note_indexes(words, place, found.installed, packages_before)
    if len(found.installed.local) > folders_before:
        variables = re.findall(r"(\w+)=(\w+)", command["variables"])
        found.build_variables |= {
            name: value for name, value in variables if not is_secret_variable(name, value)
        }
