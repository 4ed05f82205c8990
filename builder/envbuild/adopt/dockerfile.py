"""Takes a Dockerfile's versions, packages, variables and command, and notes what a profile leaves out."""

import contextlib
import json
import posixpath
import re
import shlex
from itertools import pairwise
from pathlib import Path

from envbuild.adopt.base_images import contents_of
from envbuild.adopt.declared import Declared
from envbuild.adopt.dockerfile_syntax import Instruction, last_stage
from envbuild.adopt.install_commands import Installs
from envbuild.adopt.notes import Notes
from envbuild.catalog import ngc
from envbuild.plan.request import framework_of
from envbuild.profile.secrets import is_secret_variable
from envbuild.usercode.lines import Hint, Line, Place
from envbuild.usercode.tree import Tree

_NAME = re.compile(r"(?i)(?:.*[._-])?(?:docker|container)file(?:[._-].*)?(?<!\.py)(?<!\.md)(?<!ignore)")
_FOR_SOMETHING_ELSE = re.compile(r"(?i)(?<![a-z])(cpu|tpu|rocm|xpu|docs?|tests?|ci|demo|serve|app)(?![a-z])")
# These describe the author's image or its build, and could break another.
_IMAGE_VARIABLE = re.compile(
    r"\w*PATH|HOME|USER|SHELL|TERM|LANG\w*|LC_\w+|TZ|DEBIAN_FRONTEND|VIRTUAL_ENV|CC|CXX|MAX_JOBS|\w*_VERSION|(?i:\w+_proxy)"
    r"|(?:PIP|UV|POETRY|CONDA|MAMBA|NVIDIA|CMAKE)_\w+|CUDA_(?:HOME|ROOT|VISIBLE_DEVICES)|\w*CUDA_ARCH\w*|FORCE_CUDA"
    r"|JAX_PLATFORM\w+|PYTHON(?:HOME|USERBASE|NOUSERSITE)"
)
_PYTHON = re.compile(r"(?:python(?:==?| |)|(?:pyenv|python) install )(3\.\d{1,2})\b")
# These leave nothing that the training could need.
_HOUSEKEEPING = re.compile(
    r"(?:sudo )?(?:(?:apt|apt-get|conda|mamba|pip[\d.]*) (?:-\S+ )*(?:update|upgrade|clean|autoremove|cache|init)\b"
    r"|(?:rm|cd|set|mkdir|chmod|chown|useradd|groupadd|adduser|true|fi|done)(?: |$))"
)
_SYNC = re.compile(r"(?:\w+=\S* )*(?:\S*/)?(?:uv sync|poetry (?:install|sync))\b")


def is_dockerfile(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name))


def find_dockerfile(tree: Tree, entry: Path | None) -> Path | None:
    """Return the Dockerfile nearest to the entry script, unless its name shows another purpose or device."""
    folders = [*(entry.parents if entry else [Path()]), Path("docker")]
    near = [path for path in filter(is_dockerfile, tree.files) if path.parent in folders]
    usable = [path for path in near if not _FOR_SOMETHING_ELSE.search(path.name)]
    return min(usable, key=lambda path: (folders.index(path.parent), len(path.name)), default=None)


class Dockerfile:
    def __init__(self, tree: Tree, path: Path, declared: Declared) -> None:
        """Read the file, and add the packages and versions that it installs to `declared`."""
        self.path = path
        self.declared = declared
        self.installs = Installs(tree, declared)
        # What is left out, apart from packages, whose notes are in `declared`.
        self.notes = Notes()
        self.env: dict[str, str] = {}
        # The groups and extras that `uv sync` or `poetry install` takes from the project's lock.
        self.groups: list[str] = []
        self.extras: list[str] = []
        # The base image, if the catalog's versions for it are not verified.
        self.unverified_base: str | None = None
        base, *instructions = last_stage(path, tree.text(path))
        for instruction in instructions:
            self._read(instruction)
        # The command that ENTRYPOINT and CMD make together, and its place.
        self.command = _command(instructions)
        # The framework's release in the base image, unless the file installs its own.
        self.base_pins = self._read_base(base)

    def _read(self, instruction: Instruction) -> None:
        place = instruction.place
        if instruction.name == "WORKDIR":
            self.installs.start_folder = Path(instruction.value).name
        if instruction.name == "RUN":
            others = self.installs.read(_as_shell(instruction.value), place)
            self.declared.python += [Hint(version, place) for version in _PYTHON.findall(instruction.value)]
            for words in others:
                # Only the program is named, since its arguments may hold secrets.
                program = re.match(r"\(?([A-Za-z./][\w./-]*)", words[0])
                if _SYNC.match(" ".join(words)):
                    self.groups += _names_after(words, "--group", "--with")
                    self.extras += _names_after(words, "--extra", "--extras", "-E")
                if program and not _HOUSEKEEPING.match(" ".join(words)):
                    why = "envbuild reads only the install commands of pip, conda and apt; put others under `setup`"
                    self.notes.dropped(place, f"RUN {program[1]}", why)
        elif instruction.name == "ENV":
            name, _, value = instruction.value.partition("=")
            self._read_variable(name, value, place)
        elif instruction.name == "ADD" and "://" in instruction.value:
            self.notes.dropped(place, "ADD", "it downloads a file", "Mount the file, or fetch it in `setup`.")
        elif instruction.name in ("COPY", "ADD", "WORKDIR"):
            self.notes.dropped(place, instruction.name, "the image has the whole repository in /src")
        elif instruction.name not in ("CMD", "ENTRYPOINT"):
            self.notes.dropped(place, instruction.name, "a profile has no such setting")

    def _read_variable(self, name: str, value: str, place: Place) -> None:
        self.env.pop(name, None)
        self.installs.note_setting(name, value)
        if is_secret_variable(name, value):
            self.notes.dropped(
                place, f"ENV {name}", "it holds a secret", f"Pass it with `envbuild run -e {name}`."
            )
        elif _IMAGE_VARIABLE.fullmatch(name):
            self.notes.dropped(place, f"ENV {name}", "it describes the Dockerfile's own image or build")
        elif re.search(r"\$|(?:^|[=:\s])[~/](?!/)", value) or not re.fullmatch(r"(?a)[A-Za-z_]\w*", name):
            why = "it has a path or a variable of the Dockerfile's own image"
            self.notes.dropped(place, f"ENV {name}", why, "If the training needs it, add it to `env`.")
        elif not value:
            self.notes.dropped(place, f"ENV {name}", "it is empty")
        else:
            self.env[name] = value

    def _read_base(self, base: Instruction) -> list[Line]:
        contents = contents_of(base.value)
        place = base.place
        self.declared.cuda += [Hint(contents.cuda, place)] if contents.cuda else []
        self.declared.python += [Hint(contents.python, place)] if contents.python else []
        self.unverified_base = base.value if contents.is_unverified else None
        versions = {contents.framework: contents.series, "CUDA": contents.cuda, "Python": contents.python}
        known = ", ".join(f"{name} {version}" for name, version in versions.items() if version)
        why = f"envbuild uses its own base image, and takes this one's versions where no other file sets them: {known}"
        fix = ""
        if ngc.container(base.value):
            fix = "NVIDIA's own builds and packages, such as Apex and DALI, are not kept. Add those that you use."
        if not known or (contents.framework and not contents.series):
            why = f"envbuild does not know which {contents.framework or 'versions'} this image has"
            is_plain = re.match(r"(?:.*/)?(?:ubuntu|debian)\b", base.value)
            fix = (
                ""
                if is_plain
                else "Check the profile's versions, or choose them with --framework and --cuda."
            )
        self.notes.dropped(place, f"FROM {base.value}", why, fix)
        lines = [
            line for line in self.declared.packages if framework_of(line.requirement) == contents.framework
        ]
        if contents.framework and not lines:
            self.declared.packages.append(Line(contents.framework, place))
        if not contents.series or any(line.pin for line in lines):
            return []
        return [
            Line(f"{contents.framework}=={contents.series}{'.*' * (contents.series.count('.') == 1)}", place)
        ]


def _names_after(words: list[str], *options: str) -> list[str]:
    parts = [part for word in words for part in word.split("=", 1)]
    values = (value for option, value in pairwise(parts) if option in options)
    return [name for value in values for name in value.replace(",", " ").split()]


def _as_shell(value: str) -> str:
    """Return a command as shell text, whether it is written so or as a JSON list."""
    with contextlib.suppress(ValueError):
        if isinstance(words := json.loads(value), list):
            value = shlex.join(map(str, words))
    with contextlib.suppress(ValueError):
        match shlex.split(value):
            case [shell, option, script] if re.fullmatch(r"(?:.*/)?(?:ba)?sh -\w*c", f"{shell} {option}"):
                return script
    return value


def _command(instructions: list[Instruction]) -> tuple[Place, str] | None:
    last = {instruction.name: instruction for instruction in instructions}
    parts = [last[name] for name in ("ENTRYPOINT", "CMD") if name in last]
    if not parts:
        return None
    # An ENTRYPOINT that is shell text ignores CMD, and one that only prepares the environment starts it.
    if len(parts) == 2 and not parts[0].value.startswith("["):
        parts = parts[:1]
    elif len(parts) == 2 and re.search(r'\.sh"|"-c"|tini', parts[0].value):
        parts = parts[1:]
    text = " ".join(_as_shell(part.value) for part in parts)
    copies = (
        instruction.value.split() for instruction in instructions if instruction.name in ("COPY", "ADD")
    )
    roots = [words[1] for words in copies if len(words) == 2 and words[0] in (".", "./")]
    for root in [*roots, *([last["WORKDIR"].value] if "WORKDIR" in last else [])]:
        if root.startswith("/") and root != "/":
            text = re.sub(rf"(?<![\w./-]){re.escape(posixpath.normpath(root))}/", "", text)
    return parts[-1].place, text
