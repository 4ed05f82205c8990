"""The explain command."""

import difflib
import sys
from dataclasses import asdict
from pathlib import Path
from typing import get_args

import click

from envbuild.cli import options
from envbuild.cli.output import Output, host_json, host_line
from envbuild.core.causes import Cause
from envbuild.core.errors import InputError
from envbuild.explain.glossary import meanings
from envbuild.explain.report import explain
from envbuild.explain.situation import KnownFacts
from envbuild.host import Host
from envbuild.machine.settings import load_settings


@click.command("explain")
@click.argument("log", default="-", metavar="[LOG|CAUSE|-]", type=click.Path(allow_dash=True, readable=False))
@click.option("--framework", "spec", type=options.SPEC, help="What was installed, such as torch==2.1.0.")
@options.cuda
@options.python
@click.option("--online", is_flag=True, help="Ask the package index about names that envbuild does not know.")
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

    Given a cause that envbuild has printed, say what it means.

    \b
    Examples:
      envbuild explain slurm-4242.out
      envbuild explain --online error.log
      envbuild explain driver-too-old
      python train.py 2>&1 | envbuild explain --gpu v100 --framework torch==2.11.0
    """
    if log in get_args(Cause) and not Path(log).is_file():
        entry = meanings()[log]
        output.result({"cause": log, **asdict(entry)}, [f"{log}: {entry.meaning}", f"  fix: {entry.advice}"])
        return 0
    facts = KnownFacts(given_host, spec, cuda, python=python, online=load_settings({}) if online else None)
    if log == "-":
        if sys.stdin.isatty():
            click.echo("Paste the log, then press Ctrl-D on an empty line.", err=True)
        result = explain(sys.stdin.buffer, facts)
    else:
        try:
            with Path(log).open("rb") as file:
                result = explain(file, facts)
        except OSError as error:
            similar = difflib.get_close_matches(log, get_args(Cause), n=1, cutoff=0.8)
            fix = f"Check the path. Did you mean the cause {similar[0]}?" if similar else "Check the path."
            raise InputError(f"cannot read {log}: {error.strerror}", fix) from error
    host = result.situation.host
    request = result.situation.request
    lines = [host_line(host), *([f"Framework: {request}"] if request else [])]
    return output.report(result.findings, lines, host=host_json(host), framework=request and str(request))
