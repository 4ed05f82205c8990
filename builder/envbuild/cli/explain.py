"""The explain command."""

import sys
from pathlib import Path

import click

from envbuild.cli import options
from envbuild.cli.output import Output, host_json, host_line
from envbuild.core.errors import InputError
from envbuild.explain.report import explain
from envbuild.explain.situation import KnownFacts
from envbuild.host import Host
from envbuild.machine.settings import load_settings


@click.command("explain")
@click.argument("log", default="-", metavar="[LOG|-]", type=click.Path(allow_dash=True, readable=False))
@click.option("--framework", "spec", type=options.SPEC, help="What was installed, such as torch==2.1.0.")
@options.cuda
@options.python
@click.option("--online", is_flag=True, help="Ask the package index what the shipped tables do not know.")
@options.host
@options.report
@options.debug
def explain_command(
    log: str,
    spec: str | None,
    cuda: str | None,
    python: str | None,
    online: bool,
    given_host: Host | None,
    output: Output,
) -> int:
    """Name the cause of an error in a log, and its fix.

    \b
    Examples:
      envbuild explain slurm-4242.out
      envbuild explain --online error.log
      python train.py 2>&1 | envbuild explain --gpu v100 --framework torch==2.11.0
    """
    given = KnownFacts(given_host, spec, cuda, python=python, online=load_settings({}) if online else None)
    if log == "-":
        if sys.stdin.isatty():
            click.echo("Paste the log, then press Ctrl-D on an empty line.", err=True)
        result = explain(sys.stdin.buffer, given)
    else:
        try:
            with Path(log).open("rb") as file:
                result = explain(file, given)
        except OSError as error:
            raise InputError(f"cannot read {log}: {error.strerror}", "Check the path.") from error
    host, request = result.situation.host, result.situation.request
    lines = [host_line(host), *([f"Framework: {request}"] if request else [])]
    return output.report(result.findings, lines, host=host_json(host), framework=request and str(request))
