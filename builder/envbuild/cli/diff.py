"""The `diff` command."""

import click

from envbuild.cli import options
from envbuild.cli.live import live_tools
from envbuild.cli.output import Output
from envbuild.commands.diff import compare
from envbuild.environment.variant import Variant
from envbuild.machine.settings import Settings


@options.command("diff", options.variant, options.settings, options.output)
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
def diff_command(first: str, second: str, variant: Variant, settings: Settings, output: Output) -> None:
    """Compare the versions and source code of two profiles, locks or images.

    Examples:
      envbuild diff old.lock.yaml envbuild.yaml
      envbuild diff envbuild/paper:3f2a9c1b7d4e envbuild.yaml
    """
    with live_tools(settings) as tools:
        changes = compare(first, second, variant, tools)
    lines = list(map(str, changes)) or ["No difference."]
    output.result({"changes": [change.as_json() for change in changes]}, lines)
