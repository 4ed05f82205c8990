"""What a Dockerfile or README says of Python, CUDA and the framework's version."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from envbuild.adopt.declared import Line
from envbuild.adopt.tree import Tree
from envbuild.errors import InputError

# Not a lower bound, such as 3.6+.
_PYTHON = r"(?i)\bpython(?:==?|[ :]|(?=3))(3\.\d{1,2})\b(?!\+| or [a-z])|^(3\.\d{1,2})(?:\.\d+)?$"
_CUDA = (
    r"(?i)(?:nvidia/cuda:|\bcuda(?:toolkit)?(?:_version)?(?:==?| )?)(1\d\.\d)|(?:\+|whl/)cu(?:da)?(1\d)(\d)\b"
)
_FRAMEWORK = (
    r"(?i)(?<![\w-])(?:py)?(torch|jax|tensorflow)(?:-gpu)?(?:\[[\w,]{1,30}\])?"
    r"(?:==?|[: ]v?)(\d+\.\d+\.\d+)(?!\+ | or )"
)


@dataclass
class Hints:
    python: list[Line] = field(default_factory=list)
    cuda: list[Line] = field(default_factory=list)
    pins: list[Line] = field(default_factory=list)
    readme: str = ""


def read_hints(tree: Tree) -> Hints:
    found = Hints()
    for path in _telling(tree):
        try:
            text = tree.text(path)
        except InputError:
            continue
        found.readme += text if path.name.lower().startswith("readme") else ""
        cuda = []
        for number, line in enumerate(text.split("\n"), 1):
            place = f"{path}:{number}"
            found.python += [Line("".join(parts), place) for parts in re.findall(_PYTHON, line)]
            found.pins += [Line("==".join(parts), place) for parts in re.findall(_FRAMEWORK, line)]
            cuda += [Line(".".join(filter(None, parts)), place) for parts in re.findall(_CUDA, line)]
        # A page that offers several leaves the choice to the reader's machine.
        found.cuda += cuda[:1] if len({line.text for line in cuda}) == 1 else []
    return found


def _telling(tree: Tree) -> list[Path]:
    """Most trusted first."""
    dockerfiles = [path for path in tree.files if len(path.parts) <= 2 and path.name.startswith("Dockerfile")]
    at_root = [path for path in tree.files if len(path.parts) == 1]
    pages = [path for path in at_root if re.fullmatch(r"(?i)(readme|install)(\.\w+)?", path.name)]
    return [*(path for path in at_root if path.name == ".python-version"), *dockerfiles[:1], *pages]
