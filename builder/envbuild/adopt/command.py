"""Chooses the profile's command, by adapting the repository's documented one to run in the image."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from envbuild.adopt.command_words import Group, group_words, is_option, is_placeholder, trains
from envbuild.adopt.invocations import Invocation
from envbuild.probe import notebook
from envbuild.profile.secrets import is_secret_variable, shell_has_secret
from envbuild.usercode.arguments import Argument
from envbuild.usercode.code import Need
from envbuild.usercode.lines import Place
from envbuild.usercode.search_path import ends_with
from envbuild.usercode.usage import Usage

# Options for which any value will do, with the one that they get in place of a placeholder.
_DEFAULT_VALUES = {
    r"(?:out(?:put)?|log(?:ging)?|save|work|job|results?|exp)_?(?:dir|path|folder|root)|out(?:put)?": "outputs",
    r"(?:exp(?:eriment)?|run|job)_?name": "run1",
}
_FROM_LAUNCHER = ("--local_rank", "--local-rank")
_CONTINUES_A_RUN = re.compile(r"(?i)resume|restore|\.(?:pth?|pkl|ckpt)\b")
_OUTPUT_OPTION = re.compile(r"(?i)out|log|save|work|result|exp|cache|(?:train|model|checkpoint)_dir")
_CONFIG_FILE = re.compile(r"([\w./+-]*\w\.(?:ya?ml|gin|py|toml))(?::.*)?")
# These describe the author's machine. A device number that the user's machine lacks would hide its GPU.
_HOST_VARIABLE = re.compile(
    r"CUDA_VISIBLE_DEVICES|CUDA_HOME|(?:LD_LIBRARY_|PYTHON)?PATH|MASTER_ADDR|NCCL_\w+"
)


@dataclass(frozen=True)
class Command:
    text: str
    # None if the repository documents no command, and this is just `python SCRIPT`.
    place: Place | None = None
    # The arguments that the user must add: those that held placeholders or secrets, and other required ones.
    missing: list[str] = field(default_factory=list)
    # The input paths that will not exist in the image.
    outside: list[str] = field(default_factory=list)
    # True if a launcher's number of processes or machines was replaced.
    is_rescaled: bool = False
    # The folder that must be on Python's path for `python -m`.
    import_root: Path = Path()


def command_for(
    script: Path, usage: Usage, invocations: list[Invocation], files: set[Path], packages: set[str]
) -> Command:
    """Return the best command for the entry script. `files` lists every file under /src."""
    if script.suffix == notebook.SUFFIX:
        return Command(shlex.join(["envbuild-notebook", str(script)]))
    accepted = _accepted_arguments(script, usage)
    candidates = []
    for invocation in invocations:
        if invocation.script == script and trains(invocation.arguments):
            command = _adapt(invocation, accepted, files, packages)
            # A shell script's command is for the author's machine, so it is worth having only if it is complete.
            is_usable = invocation.place.file.suffix != ".sh" or not (command.missing or command.outside)
            if is_usable and command.text.isprintable() and not shell_has_secret(command.text):
                candidates.append((invocation, command))
    if candidates:
        return min(candidates, key=lambda candidate: _penalties(*candidate))[1]
    needs_rank = any(argument.is_required and str(argument) in _FROM_LAUNCHER for argument in accepted)
    launcher = ["python", "-m", "torch.distributed.launch"] if needs_rank else ["python"]
    is_in_package = any(not imported.top for imported in usage.catalogue.modules[script].imports)
    target = ["-m", ".".join(script.with_suffix("").parts)] if is_in_package else [str(script)]
    groups, missing = _complete([], accepted, Path(), files)
    return Command(shlex.join([*launcher, *target, *_words(groups)]), missing=missing)


def _penalties(invocation: Invocation, command: Command) -> tuple[int, ...]:
    return (
        bool(_CONTINUES_A_RUN.search(" ".join(invocation.arguments))),
        bool(command.missing),
        not invocation.is_prominent,
        len(command.missing),
        bool(command.outside),
        command.is_rescaled,
    )


def _accepted_arguments(script: Path, usage: Usage) -> list[Argument]:
    """Return the arguments that the script defines, itself or in the modules that it imports for its options."""
    modules = usage.catalogue.modules
    paths = [script] + [
        path
        for path, need in usage.files.items()
        if need == Need.CERTAIN and not modules[path].is_script
        if re.search(r"arg|opt|config|flag|pars", str(path)) and not re.search("test|eval", path.stem)
    ]
    return list(dict.fromkeys(argument for path in paths for argument in modules[path].arguments))


def _adapt(invocation: Invocation, accepted: list[Argument], files: set[Path], packages: set[str]) -> Command:
    switches = {name for argument in accepted if argument.is_switch for name in argument.names}
    groups, missing = _complete(
        group_words(invocation.arguments, switches), accepted, invocation.folder, files
    )
    inputs = (value for group in groups if not _OUTPUT_OPTION.search(group.name) for value in group.values)
    outside = [value for value in inputs if re.match(r"~/|/(?!tmp/|dev/)\w|\.\./\.\./", value)]
    launcher, is_rescaled = _launcher(invocation.launcher, packages)
    # A module under src is found through Python's path, and its arguments from the folder above.
    is_under_src = len(invocation.target) == 2 and invocation.folder.name == "src"
    folder = invocation.folder.parent if is_under_src else invocation.folder
    words = ["cd", shlex.quote(str(folder)), "&&"] if folder.parts else []
    words += [*filter(_is_portable, invocation.variables), *launcher, *invocation.target, *_words(groups)]
    import_root = invocation.folder if is_under_src else Path()
    return Command(" ".join(words), invocation.place, missing, outside, is_rescaled, import_root)


def _words(groups: list[Group]) -> list[str]:
    return [word for group in groups for word in group.words]


def _complete(
    written: list[Group], accepted: list[Argument], folder: Path, files: set[Path]
) -> tuple[list[Group], list[str]]:
    """Return the arguments that can be used, and the names of those that only the user can give."""
    kept = []
    missing = []
    for group in written:
        has_secret = shell_has_secret(" ".join(group.words))
        is_absent = any(_is_absent_config(value, folder, files) for value in group.values)
        if not (has_secret or is_absent or group.has_placeholder):
            kept.append(group)
        elif value := _default_value(group.name):
            kept.append(Group((f"{group.name}={value}",) if "=" in group.words[0] else (group.name, value)))
        elif not group.is_optional:
            missing.append(group.name or ("ARGUMENT" if has_secret else group.words[0]))
    for argument in accepted:
        if argument.is_required and str(argument) not in _FROM_LAUNCHER and not _is_among(argument, written):
            if not argument.is_positional and (value := _default_value(str(argument))):
                kept.append(Group((str(argument), value)))
            else:
                missing.append(str(argument))
    return kept, list(dict.fromkeys(missing))


def _default_value(name: str) -> str | None:
    plain = name.lstrip("-").replace("-", "_").lower()
    return next((value for pattern, value in _DEFAULT_VALUES.items() if re.fullmatch(pattern, plain)), None)


def _is_absent_config(value: str, folder: Path, files: set[Path]) -> bool:
    """Return whether the value names a missing configuration file."""
    named = _CONFIG_FILE.fullmatch(value)
    if named is None:
        return False
    parts = tuple(part for part in Path(named[1]).parts if part != "..")
    # Tools such as Hydra search their own folders, so any file whose path ends this way will do.
    return folder / named[1] not in files and not any(ends_with(path, parts) for path in files)


def _is_among(argument: Argument, groups: list[Group]) -> bool:
    if argument.is_positional:
        # An option's second value may well be this argument.
        return any(not group.name or len(group.words) > 2 for group in groups)
    options = [group.name for group in groups if is_option(group.name)]
    # argparse accepts the start of a long option's name.
    return any(
        name == option or (option.startswith("--") and name.startswith(option))
        for name in argument.names
        for option in options
    )


def _is_portable(assignment: str) -> bool:
    name, _, value = assignment.partition("=")
    value = value.strip("\"'")
    return not (_HOST_VARIABLE.fullmatch(name) or is_placeholder(value) or is_secret_variable(name, value))


def _launcher(words: tuple[str, ...], packages: set[str]) -> tuple[list[str], bool]:
    """Return the launcher for one machine with any number of GPUs, and whether that changes the author's count."""
    program = re.sub(r"python(?!3$)[\d.]*", "python", words[0])
    if program in ("deepspeed", "accelerate"):
        if program not in packages:
            return ["python"], True
        # Without such options, both use all the GPUs that they find.
        start = [program, "launch"] if program == "accelerate" else [program]
        options = [
            group
            for group in group_words(words[len(start) :])
            if not group.has_placeholder
            and not re.search(r"gpu|node|machine|process|host|include|master", group.name)
        ]
        return [*start, *_words(options)], len(start) + len(_words(options)) < len(words)
    module = [word for word in words if word.startswith("torch.distributed.")]
    if program != "torchrun" and not module:
        return [program, *(word for word in words[1:] if word in ("-u", "-O"))], False
    start = [program, "-m", *module] if module else [program]
    start += [word for word in words if word in ("--use_env", "--use-env")]
    count = re.search(r"nproc.per.node[= ](\S+)", " ".join(words))
    if count is None:
        return start, False
    fits_any_machine = count[1] in ("1", "gpu", "auto")
    return [*start, f"--nproc_per_node={count[1] if fits_any_machine else 1}"], not fits_any_machine
