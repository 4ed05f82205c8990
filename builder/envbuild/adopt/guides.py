"""Reads versions and install commands from READMEs, installation guides and install scripts."""

import re
import shlex
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from envbuild.adopt.conda_files import read_conda_spec
from envbuild.adopt.declared import Declared
from envbuild.adopt.dockerfile import Dockerfile
from envbuild.adopt.installer_options import TAKES_A_VALUE
from envbuild.catalog import distributions
from envbuild.core.platforms import Platform
from envbuild.plan.request import framework_of
from envbuild.profile.requirements_file import Reader
from envbuild.profile.secrets import is_secret_variable
from envbuild.profile.values import FRAMEWORKS
from envbuild.usercode.lines import Hint, Line, Place
from envbuild.usercode.roles import keras_backend_in
from envbuild.usercode.tree import Tree

# This keeps the patterns below from matching a lower bound, such as "3.6+" or "1.4.0 or later".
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
_DOCUMENT = re.compile(r"(?i)(readme|install\w*|getting.?started|get.?started|setup)(\.(md|rst|txt))?")
_SCRIPT = re.compile(r"(?i)\w*(install|setup|env)\w*\.sh")
# A backslash, also before a comment, or the caret and backtick that Windows' shells use.
_CONTINUATION = re.compile(r"(?:\\{1,2}|(?<=\s)[\^`])(?:\s+#.*|\s*<br ?/?>)?$")
_MAX_FILES = 12


@dataclass
class Guides:
    installed: Declared
    python: list[Hint] = field(default_factory=list)
    cuda: list[Hint] = field(default_factory=list)
    # Exact versions that prose names, the framework's among them.
    pins: list[Line] = field(default_factory=list)
    apt: list[str] = field(default_factory=list)
    # Variables that are set for the installation of a local folder.
    build_variables: dict[str, str] = field(default_factory=dict)
    keras_backend: str | None = None
    # The lines of the READMEs and installation guides.
    prose: list[str] = field(default_factory=list)


def read_guides(tree: Tree, entry: Path | None, platform: Platform, dockerfile: Dockerfile | None) -> Guides:
    guides = Guides(Declared(platform))
    for path, text in tree.readable_texts(_guide_files(tree, entry)):
        lines = joined_lines(path, text)
        if _DOCUMENT.fullmatch(path.name):
            guides.prose += [line for _, line in lines]
        cuda = []
        for place, line in lines:
            guides.keras_backend = guides.keras_backend or keras_backend_in(line)
            guides.python += [Hint("".join(parts), place) for parts in re.findall(_PYTHON, line)]
            for name, version in re.findall(_FRAMEWORK, line):
                series = ".*" if version.count(".") == 1 else ""
                guides.pins.append(Line(f"{name.lower()}=={version}{series}", place))
            cuda += [Hint(".".join(filter(None, parts)), place) for parts in re.findall(_CUDA, line)]
            commands = list(_INSTALL.finditer(line)) if "install" in line or "create" in line else []
            for command in commands:
                _read_command(command, place, guides)
            if not commands:
                for name, version in _PIN_IN_PROSE.findall(line):
                    guides.installed.add(f"{name}=={version}", place)
        # A file that names several CUDA versions leaves the choice to the reader's machine.
        if len({hint.value for hint in cuda}) == 1:
            guides.cuda.append(cuda[0])
    if dockerfile:
        _prefer_dockerfile(dockerfile, guides)
    return guides


def _prefer_dockerfile(dockerfile: Dockerfile, guides: Guides) -> None:
    """Put its versions before those in prose, since they were built. Only .python-version counts for more."""
    declared = dockerfile.declared
    lines = [line for line in declared.packages if framework_of(line.requirement) in FRAMEWORKS and line.pin]
    pins = [Line(f"{framework_of(line.requirement)}=={line.pin}", line.place) for line in lines]
    pins += dockerfile.base_pins
    guides.pins = pins + [line for line in guides.pins if all(line.name != pin.name for pin in pins)]
    guides.python[:0] = declared.python
    guides.python.sort(key=lambda hint: not _is_from_version_file(hint))
    guides.cuda[:0] = declared.cuda
    guides.apt += dockerfile.installs.apt
    guides.installed.packages[:0] = declared.packages
    guides.installed.unknown_conda[:0] = declared.unknown_conda
    guides.keras_backend = dockerfile.env.get("KERAS_BACKEND", guides.keras_backend)


def _is_from_version_file(hint: Hint) -> bool:
    return isinstance(hint.origin, Place) and hint.origin.file.name == ".python-version"


def _guide_files(tree: Tree, entry: Path | None) -> list[Path]:
    """Return the files to read, most trusted first."""
    folders = [*(entry.parents if entry else [Path()]), Path("docs"), Path("doc"), Path("docker")]
    near = [path for folder in folders for path in tree.files if path.parent == folder]
    scripts = [path for path in near if _SCRIPT.fullmatch(path.name)]
    documents = [path for path in near if _DOCUMENT.fullmatch(path.name)]
    version_files = [path for path in near if path.name == ".python-version"]
    return list(dict.fromkeys([*version_files, *scripts[:2], *documents]))[:_MAX_FILES]


def joined_lines(path: Path, text: str) -> list[tuple[Place, str]]:
    """Return the lines, joining those of one command. This accepts sloppier continuations than a shell does."""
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


def _read_command(command: re.Match[str], place: Place, guides: Guides) -> None:
    try:
        words = shlex.split(re.sub(r"\s#.*", "", command["words"]))
    except ValueError:
        # An apostrophe shows that this is a sentence.
        return
    names = [
        word
        for before, word in pairwise(["", *words])
        if not word.startswith("-") and before not in TAKES_A_VALUE and not re.search(r"[${}]|<\D", word)
    ]
    if command["tool"].startswith("apt"):
        guides.apt += [name for name in names if name in distributions.repositories().apt]
    elif command["tool"].startswith("pip"):
        pip = Declared(guides.installed.platform)
        # The leading option makes the reader take the line for options, and so find its indexes.
        for text in (*names, " ".join(["--pre", *words])):
            pip.take(Reader().line(place.file, place.number, text))
        pip.apply_indexes()
        guides.installed.packages += pip.packages
        if {"-r", "--requirement", "."} & set(words):
            guides.installed.indexes += pip.indexes
        for name, value in re.findall(r"(\w+)=(\w+)", command["variables"]):
            if pip.local and not is_secret_variable(name, value):
                guides.build_variables[name] = value
    else:
        for name in names:
            read_conda_spec(name, place, guides.installed)
