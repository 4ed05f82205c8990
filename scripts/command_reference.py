"""Writes the reference of commands and flags from their click definitions."""

import inspect
from collections.abc import Iterable

import click

from envbuild.cli import options
from envbuild.cli.main import cli


def _flags_of(group: options.Command) -> list[click.Parameter]:
    return click.command("any")(group(lambda: None)).params


# Flags that several commands take, by the heading under which they are described once.
GROUPS = {
    "Host flags": _flags_of(options.host),
    "Variant flags": _flags_of(options.variant),
    "Report flags": _flags_of(options.report),
}
# The page describes these in its table of settings.
SETTINGS = {"Settings": _flags_of(options.settings)}


def command_reference() -> str:
    sections = [_command(name) for name in cli.list_commands(click.Context(cli))]
    sections += [f"### {title}\n\n{_flag_table(flags)}" for title, flags in GROUPS.items()]
    return "\n".join(sections)


def table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    """Return a Markdown table."""
    lines = [" | ".join(cell.replace("|", "\\|") for cell in row) for row in (header, *rows)]
    lines.insert(1, " | ".join("---" for _ in header))
    return "".join(f"| {line} |\n" for line in lines)


def _command(name: str) -> str:
    command = cli.get_command(click.Context(cli), name)
    assert command is not None
    summary, _, examples = inspect.cleandoc(command.help or "").partition("\b\n")
    usage = " ".join(["envbuild", name, *command.collect_usage_pieces(click.Context(command))[1:]])
    lines = "".join(f"{line.strip()}\n" for line in examples.splitlines()[1:])
    parts = [f"### {name}\n", f"`{usage}`\n", f"{summary.strip()}\n", f"```sh\n{lines}```\n"]

    own = {flag.opts[-1]: flag for flag in command.params if isinstance(flag, click.Option)}
    own.pop("--debug", None)
    shared = []
    for title, group in (GROUPS | SETTINGS).items():
        names = {flag.opts[-1] for flag in group}
        if names <= own.keys():
            shared.append(f"[{title.lower()}](#{title.lower().replace(' ', '-')})")
            own = {name: flag for name, flag in own.items() if name not in names}
    if own.pop("--json", None):
        shared.append("`--json`")
    if own:
        parts.append(_flag_table(own.values()))
    if shared:
        parts.append(f"Also takes: {', '.join(shared)}.\n")
    return "\n".join(parts)


def _flag_table(flags: Iterable[click.Parameter]) -> str:
    records = filter(None, (flag.get_help_record(click.Context(cli)) for flag in flags))
    rows = [(f"`{names}`", " ".join(meaning.split())) for names, meaning in records]
    return table(("Flag", "Meaning"), rows)
