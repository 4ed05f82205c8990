"""Reads the shell commands with which a Dockerfile or a notebook installs its packages."""

import contextlib
import posixpath
import re
import shlex
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path

from envbuild.adopt.command_words import simple_commands
from envbuild.adopt.conda_files import read_conda_file, read_conda_spec
from envbuild.adopt.declared import Declared, LocalPackage
from envbuild.adopt.installer_options import INDEX_SETTINGS, NOT_FOLLOWED, PIP_NAMES, TAKES_A_VALUE
from envbuild.catalog import distributions
from envbuild.machine.urls import redacted
from envbuild.profile.requirements_file import Reader
from envbuild.usercode.lines import Place
from envbuild.usercode.search_path import ends_with
from envbuild.usercode.tree import Tree

_TOOL = re.compile(r"(?:.*/)?(?:(pip)[\d.]*|(conda|mamba|micromamba)|(apt)(?:-get)?)")
_UNKNOWN_VALUE = re.compile(r"[${}`]")


@dataclass
class Installs:
    tree: Tree
    declared: Declared
    apt: list[str] = field(default_factory=list)
    # The name of the folder in which each line starts, and those of the other projects that were cloned.
    start_folder: str = ""
    _clones: set[str] = field(default_factory=set)
    _folder: str = ""
    # The options that earlier settings give to every later install.
    _index_options: dict[str, list[str]] = field(default_factory=dict)

    def note_setting(self, name: str, value: str) -> None:
        """Remember a variable or a key of `pip config`, if it names indexes."""
        if option := INDEX_SETTINGS.get(name):
            self._index_options[name] = [word for url in value.split() for word in (option, url)]

    def read(self, text: str, place: Place) -> list[list[str]]:
        """Add what a line of shell installs, and return its other commands."""
        others = []
        self._folder = self.start_folder
        for typed in simple_commands(re.sub(r"\d?>&\d", "", text)):
            words = [word for quoted in typed for word in _unquoted(quoted)]
            if words and not self._read_command(words, place):
                others.append(words)
                self._follow(words)
        return others

    def _follow(self, words: list[str]) -> None:
        """Track `git clone` and `cd`, since `pip install .` in another project's folder does not mean this one."""
        name = Path(words[-1]).name.removesuffix(".git")
        if words[0] == "cd":
            self._folder = (
                self._folder if self._is_in_clone and name != ".." and words[-1][:1] != "/" else name
            )
        elif words[:2] == ["git", "clone"]:
            names = [Path(word).name.removesuffix(".git") for word in words if "/" in word] + [name]
            if self.tree.root.name.lower() not in map(str.lower, names):
                self._clones.update(names)

    @property
    def _is_in_clone(self) -> bool:
        return self._folder in self._clones

    def _drop_cloned(self, place: Place) -> None:
        why = "it is another project, which is installed from a clone"
        self.declared.notes.dropped(
            place, self._folder, why, "Add its git URL to `packages` or `extensions`."
        )

    def _read_command(self, words: list[str], place: Place) -> bool:
        if words[0] in ("echo", "printf"):
            return False
        for position, word in enumerate(words):
            tool = _TOOL.fullmatch(word)
            arguments = [part for later in words[position + 1 :] for part in _split_option(later)]
            names = [name for before, name in pairwise(["", *arguments]) if _is_operand(name, before)]
            if tool and len(names) == 4 and names[:2] == ["config", "set"] and names[2] in INDEX_SETTINGS:
                self.note_setting(*names[2:])
            elif tool and tool[2] and names[:2] in (["env", "create"], ["env", "update"]):
                self._read_conda([], _values(arguments, "-f", "--file") or ["environment.yml"], place)
            elif not tool or names[:1] not in (["install"], ["create"]):
                continue
            elif tool[1]:
                self._read_pip(self._known(names[1:], place), arguments, place)
            elif tool[2]:
                self._read_conda(self._known(names[1:], place), _values(arguments, "-f", "--file"), place)
            else:
                self._read_apt(self._known(names[1:], place), place)
            return True
        return False

    def _known(self, names: list[str], place: Place) -> list[str]:
        for name in filter(_UNKNOWN_VALUE.search, names):
            why = "it has a variable whose value is not known"
            self.declared.notes.dropped(place, redacted(name), why, "Add the package to the profile.")
        return [name for name in names if not _UNKNOWN_VALUE.search(name)]

    def _read_pip(self, names: list[str], arguments: list[str], place: Place) -> None:
        added = Declared(self.declared.platform, notes=self.declared.notes)
        reader = Reader(self.tree.root)
        arguments = [PIP_NAMES.get(word, word) for word in chain(arguments, *self._index_options.values())]
        for option in (word for word in arguments if word in NOT_FOLLOWED):
            fix = "Check the profile's packages and versions."
            added.notes.dropped(place, option, "envbuild does not follow this option", fix)
        for options, is_constraint in ((("-r", "--requirement"), False), (("-c", "--constraint"), True)):
            for file in self._files(_values(arguments, *options), place):
                added.take(reader.file(file, str(place), is_constraint))
        for name in names:
            if name.startswith(".") and self._is_in_clone:
                self._drop_cloned(place)
            elif re.fullmatch(r"\./?(\[.*\])?", name):
                # An image is built from the top of the repository, wherever its Dockerfile is.
                added.local.append(LocalPackage(Path(), place, tuple(re.findall(r"[\w-]+", name))))
            else:
                added.take(reader.line(place.file, place.number, name))
        # The leading option makes the reader take the line for options, and so find its indexes.
        added.take(reader.line(place.file, place.number, " ".join(["--pre", *arguments])))
        added.apply_indexes()
        if "--no-deps" in arguments and names:
            added.notes.changed(place, ", ".join(map(redacted, names)), "envbuild installs dependencies too")
        self._install(added)

    def _read_conda(self, names: list[str], files: list[str], place: Place) -> None:
        added = Declared(self.declared.platform, notes=self.declared.notes)
        for file in self._files(files, place):
            if file.suffix in (".yml", ".yaml"):
                read_conda_file(self.tree, file, added)
            else:
                added.notes.dropped(place, str(file), "it is not an environment.yml", "Name it with --file.")
        for name in names:
            read_conda_spec(name, place, added)
        added.apply_indexes()
        self._install(added)

    def _read_apt(self, names: list[str], place: Place) -> None:
        for name in (name.partition("=")[0] for name in names):
            if name in distributions.repositories().apt:
                self.apt.append(name)
            else:
                why = "only well-known system packages are kept; add any other that you need to `apt`"
                self.declared.notes.dropped(place, name, why)

    def _install(self, added: Declared) -> None:
        """Add one command's packages. As in pip, a pin replaces what an earlier command installed."""
        declared = self.declared
        pins = {line.name: line for line in added.packages if line.pin or line.requirement.url}
        for line in [line for line in declared.packages if line.name in pins]:
            declared.packages.remove(line)
            if line.requirement.specifier and line.pin != pins[line.name].pin:
                declared.notes.dropped(
                    line.place, line.text, f"{pins[line.name].place} installs another version"
                )
        declared.packages += added.packages
        declared.constraints += added.constraints
        declared.local += added.local
        declared.unknown_conda += added.unknown_conda
        declared.conda += added.conda
        declared.programs += added.programs
        declared.python[:0] = added.python
        declared.cuda[:0] = added.cuda

    def _files(self, written: list[str], place: Place) -> list[Path]:
        """Return the repository's files that a command names, possibly by their paths in an image."""
        if written and self._is_in_clone:
            self._drop_cloned(place)
            return []
        files = []
        for text in written:
            beside = Path(posixpath.normpath(place.file.parent / text))
            parts = Path(text).parts
            endings = (parts[start:] for start in range(len(parts)))
            similar = (file for ending in endings for file in self.tree.files if ends_with(file, ending))
            if file := beside if beside in self.tree.files else next(similar, None):
                files.append(file)
            else:
                why = "the repository has no such file"
                self.declared.notes.dropped(place, redacted(text), why, "Add its packages to `packages`.")
        return files


def _unquoted(word: str) -> list[str]:
    with contextlib.suppress(ValueError):
        return [" ".join(shlex.split(word))]
    return [word]


def _split_option(word: str) -> list[str]:
    """Split `--file=x` in two, and reduce short options such as `-qr` to the one that takes a value."""
    if re.fullmatch(r"-[qUv]+[rfi]", word):
        return [f"-{word[-1]}"]
    return word.split("=", 1) if word.partition("=")[0] in TAKES_A_VALUE else [word]


def _is_operand(word: str, before: str) -> bool:
    return bool(word) and not word.startswith("-") and before not in TAKES_A_VALUE


def _values(arguments: list[str], *options: str) -> list[str]:
    return [value for option, value in pairwise(arguments) if option in options]
