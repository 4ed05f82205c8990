"""The init command."""

import datetime
from functools import partial
from pathlib import Path

import click

from envbuild.adopt.options import InitOptions
from envbuild.cli import options
from envbuild.cli.output import Output, finding_lines, host_line, plan_json, plan_line
from envbuild.commands.init import NOT_VERIFIED, initialize
from envbuild.core.findings import ranked
from envbuild.core.platforms import Platform
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.profile import values


@click.command("init")
@click.argument("repository", required=False, metavar="[PATH|GIT_URL]")
@click.option(
    "--from-env", "prefix", type=Path, metavar="PREFIX", help="Freeze this venv or conda environment."
)
@click.option("--framework", "spec", type=options.SPEC, help="A name, a range or a pin.")
@click.option(
    "--file", type=Path, metavar="FILE", help="The repository's dependency file, if it has several."
)
@click.option("--entry", type=Path, metavar="FILE", help="The script that trains, if there are several.")
@click.option("--pypi-only", is_flag=True, help="Take the nearest stack that needs no index but PyPI.")
@options.cuda
@options.python
@options.platform
@click.option("--as-of", type=options.Checked("date", values.day), help="Choose as on this day.")
@click.option(
    "-o",
    "--output",
    "path",
    default="envbuild.yaml",
    show_default=True,
    metavar="FILE",
    help="Where to write it; - is stdout.",
)
@click.option("--force", is_flag=True, help="Overwrite the file.")
@options.host
@options.report
@options.debug
def init_command(
    repository: str | None,
    prefix: Path | None,
    spec: str | None,
    file: Path | None,
    entry: Path | None,
    pypi_only: bool,
    cuda: str | None,
    python: str | None,
    platform: Platform | None,
    as_of: datetime.date | None,
    path: str,
    force: bool,
    given_host: Host | None,
    output: Output,
) -> int:
    """Write a profile for a repository, an existing environment, or the newest framework that runs here.

    \b
    Examples:
      envbuild init . --entry train.py --gpu v100 --driver 535
      envbuild init https://github.com/google-research/multinerf -o multinerf.yaml
      envbuild init --from-env .venv
      envbuild init --framework jax
    """
    if prefix and (repository or file or entry or pypi_only or as_of):
        raise click.UsageError(
            "--from-env takes every version from the environment, and no repository or date."
        )
    if not repository and (file or entry or pypi_only or not (spec or prefix)):
        raise click.UsageError("Give a repository, such as `.`, or --framework, or --from-env.")
    host, target = given_host or this_machine(), None if path == "-" else Path(path)
    wanted = InitOptions(
        host, spec, python, cuda, as_of, file, entry, pypi_only, platform=platform, environment=prefix
    )
    draft = initialize(repository, wanted, target, overwrite=force, announce=partial(click.echo, err=True))
    scripts = {
        "entry": draft.entry and str(draft.entry),
        "other_entries": list(map(str, draft.other_entries)),
        "missing_arguments": list(draft.missing_arguments),
    }
    if draft.plan is None:
        lines = [host_line(host), "No profile was written."]
        output.report(draft.findings, lines, path=None, stack=None, **scripts)
        return 1
    findings = [*draft.findings, NOT_VERIFIED]
    if target is None and not output.as_json:
        click.echo(draft.text, nl=False)
        click.echo("\n".join(finding_lines(ranked(findings))), err=True)
        return 0
    lines = [host_line(host), f"Stack: {plan_line(draft.plan)}", f"Wrote {path}. Next: envbuild build {path}"]
    return output.report(
        findings,
        lines,
        path=path if target else None,
        stack=plan_json(draft.plan),
        profile=draft.text,
        **scripts,
    )
