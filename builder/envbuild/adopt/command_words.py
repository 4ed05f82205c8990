"""Reads the words of a documented command: its options, its placeholders, and whether it trains."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

# A word of the shell, as it was typed. A placeholder such as `[your data]` is one word too.
WORD = re.compile(
    r"""(?:'[^']*'|"[^"]*"|\[[^\[\]]*\]|<[^<>\s][^<>]*>|\{[^{}]*\}|\$\([^()]*\)|[^\s;|&])+|&&|\|\|?|[;&]"""
)
_REDIRECTION = re.compile(r"\d?>.*|<")
_CAPITALS = (
    r"(?:[A-Z]+_)*(?:PATH|DIR|DIRECTORY|FOLDER|FILE|ROOT|NAME|DATA|DATASET|CONFIG|CKPT|CHECKPOINT|MODEL|GPUS?|SIZE"
    r"|ID|NUM|SEED|N)(?:_[A-Z]+)*"
)
_PLACEHOLDER = re.compile(
    # A variable, a gap, or brackets that hold no list of values.
    r"\$(?!\{?(?:HOME|PWD)\b)|%\w+%|\.\.\.|…|\*\*\*|<[^<>]+>|\{[^{}:]*\}"
    r"|\[(?:[A-Z_-]{2,}|[^,\]]*[ |][^,\]]*|[^,\]]*(?:path|dir|name|file)[^,\]]*)\]"
    # Words that address the reader, and the author's own home.
    r"|(?i:path[/_ -]?(?:to|of)(?![a-z])|(?<![a-z])(?:your|xxx|my[_-]?(?:data|path|dir|folder)|(?:some|the)[/_-]?path))"
    r"|^/?path/|^/(?:home|Users)/|^[A-Z]:/"
    # Such as DATA_DIR, but not the name of a data set such as MNIST.
    rf"|(?:^|/){_CAPITALS}(?:/|$)"
    r"|^(?:data(?:set)?|config|model|output|checkpoint|ckpt)_(?:path|dir|folder|file|name)$"
)
_OTHER_TASKS = (
    r"(?:eval(?:uate|uation)?|test(?:ing)?|sampl(?:e|ing)|infer(?:ence)?"
    r"|generate|predict|render|demo|throughput|benchmark)"
)
_OTHER_TASK_SWITCH = re.compile(rf"(?:do_|only_)?{_OTHER_TASKS}(?:_only)?|no_?train|help|h|version|dry_run")
_TRAINING_SWITCH = re.compile(r"(?:do_|is_)?train(?:ing)?")
_CHOOSES_TASK = re.compile(r"(?:run_)?(?:mode|phase|stage|task|action|type)")
# Libraries such as yacs take a key in capitals, and then its value, also after one of these options.
_CONFIG_KEY = re.compile(r"[A-Z][A-Z_\d]+(?:\.[A-Z_\d]+)*")
_OPEN_SETTINGS = ("--opts", "--set")


@dataclass(frozen=True)
class Group:
    """An option with its values, a setting such as Hydra's `data=x`, or a positional argument. Words are as typed."""

    words: tuple[str, ...]

    @property
    def name(self) -> str:
        """Return the option's or setting's name, or "" for a positional argument."""
        if assigned := re.match(r"([\w.+/-]+)=", self.words[0]):
            return assigned[1]
        return self.words[0] if len(self.words) > 1 or is_option(self.words[0]) else ""

    @property
    def values(self) -> list[str]:
        rest = [self.words[0].removeprefix(self.name).removeprefix("="), *self.words[1:]]
        return [word.strip("\"'") for word in rest if word]

    @property
    def has_placeholder(self) -> bool:
        # Only a setting such as `gpus=[a]` may hold a list of one.
        is_bracketed = re.match(r"\[[^,]*[A-Za-z][^,]*\]", self.words[-1])
        return bool(is_bracketed) or any(map(is_placeholder, self.values))

    @property
    def is_optional(self) -> bool:
        """Return whether it stands for further options, as `[--fast]`, `$@` and `...` do."""
        return bool(re.match(r"(?i)\[(?:-|opt)|\[?\$\{?[@*]|\.\.\.|…", self.words[0].strip('"')))


def is_option(word: str) -> bool:
    return bool(re.match(r"--?[A-Za-z]", word))


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.search(value))


def group_words(words: Iterable[str], switches: Collection[str] = ()) -> list[Group]:
    """Join each option with its values. `switches` lists the options that are known to take none."""
    groups: list[list[str]] = []
    for word in words:
        if groups and groups[-1][0] not in (*switches, *_OPEN_SETTINGS) and _belongs_to(groups[-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [Group(tuple(group)) for group in groups]


def _belongs_to(group: list[str], word: str) -> bool:
    if is_option(word) or word.startswith("[-") or "=" in group[0]:
        return False
    if not is_option(group[0]):
        return len(group) == 1 and bool(_CONFIG_KEY.fullmatch(group[0])) and not re.fullmatch(_CAPITALS, word)
    # After an option's first value, a placeholder or a setting is an argument of its own.
    is_separate = "=" in word or word.startswith("[") or is_placeholder(word) or _CONFIG_KEY.fullmatch(word)
    return len(group) == 1 or not is_separate


def trains(arguments: Iterable[str]) -> bool:
    """Return False if the arguments ask for another task, such as sampling."""
    is_other_task = False
    for position, group in enumerate(group_words(arguments)):
        name = group.name.lstrip("-").replace("-", "_").lower()
        value = " ".join(group.values).lower()
        if _TRAINING_SWITCH.fullmatch(name) and value in ("", "true", "1", "false", "0"):
            return value not in ("false", "0")
        if _CHOOSES_TASK.fullmatch(name) or (position == 0 and not name):
            is_other_task |= bool(re.fullmatch(_OTHER_TASKS, value))
        elif _OTHER_TASK_SWITCH.fullmatch(name):
            is_other_task |= value in ("", "true")
    return not is_other_task


def simple_commands(line: str) -> Iterator[list[str]]:
    """Split a line at `&&`, `;` and pipes, and leave out comments and redirections."""
    # Windows separates folders with backslashes. A backslash on its own is a continuation whose line break was lost.
    line = re.sub(r"(?<=[\w.])\\(?=\w)", "/", re.sub(r"(?<!\S)\\+(?=\s|-|$)", " ", line))
    words: list[str] = []
    is_redirected = False
    for word in [*WORD.findall(line), ";"]:
        if word in ("&&", "||", "|", ";", "&") or word.startswith("#"):
            if words:
                yield words
            if word.startswith("#"):
                return
            words = []
            is_redirected = False
        elif is_redirected or _REDIRECTION.fullmatch(word):
            is_redirected = True
        else:
            words.append(word)
