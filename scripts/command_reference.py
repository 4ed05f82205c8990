"""The reference page of the commands, from what click knows of them."""

import inspect
from collections.abc import Iterable

import click

from envbuild.cli import options
from envbuild.cli.main import COMMANDS, cli


def _flags_of(group: options.Command) -> list[click.Parameter]:
    return click.command("any")(group(lambda: None)).params


GROUPS = {
    "Host": _flags_of(options.host),
    "Variant": _flags_of(options.variant),
    "Settings": _flags_of(options.settings),
    "Report": _flags_of(options.report),
}


def command_reference() -> str:
    sections = [_command(name) for name in COMMANDS]
    sections += [f"## {name} flags\n\n{_table(flags)}" for name, flags in GROUPS.items()]
    return "\n".join(sections)


def _command(name: str) -> str:
    command = cli.get_command(click.Context(cli), name)
    assert command is not None
    summary, _, examples = inspect.cleandoc(command.help or "").partition("\b\n")
    usage = " ".join(["envbuild", name, *command.collect_usage_pieces(click.Context(command))[1:]])
    flags = {each.name: each for each in command.params if isinstance(each, click.Option)}
    shared = [title for title, group in GROUPS.items() if all(each.name in flags for each in group)]
    told = {"debug", *(each.name for title in shared for each in GROUPS[title])}
    own = [flag for flag_name, flag in flags.items() if flag_name not in told]
    links = ", ".join(f"[{title.lower()}](#{title.lower()}-flags)" for title in shared)
    lines = "".join(f"{line.strip()}\n" for line in examples.splitlines()[1:])
    parts = [f"## {name}\n", f"`{usage}`\n", f"{summary.strip()}\n", f"```sh\n{lines}```\n"]
    return "\n".join(parts + [_table(own)] * bool(own) + [f"Shared flags: {links}.\n"] * bool(shared))


def _table(flags: Iterable[click.Parameter]) -> str:
    records = filter(None, (flag.get_help_record(click.Context(cli)) for flag in flags))
    rows = [[f"`{names}`", " ".join(meaning.split())] for names, meaning in records]
    cells = [[cell.replace("|", "\\|") for cell in row] for row in (["Flag", "Meaning"], ["---"] * 2, *rows)]
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)
