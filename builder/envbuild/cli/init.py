"""The init command."""

import datetime
import re
from pathlib import Path

import click

from envbuild.adopt.draft import Draft, Wishes, draft_for, stack_entries
from envbuild.adopt.layout import Origin
from envbuild.adopt.tree import Tree
from envbuild.cli import options
from envbuild.cli.output import Output, finding_lines, host_line, plan_json, plan_line
from envbuild.errors import InputError
from envbuild.files import write_text
from envbuild.findings import ranked
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.lock import git
from envbuild.plan import advice
from envbuild.plan.describe import plan_for
from envbuild.plan.request import request_from_flags
from envbuild.profile import values
from envbuild.profile.write import profile_text
from envbuild.settings import load_settings


@click.command("init")
@click.argument("repository", required=False, metavar="[PATH|GIT_URL]")
@click.option("--framework", "spec", type=options.SPEC, help="A name, a range or a pin.")
@click.option(
    "--file", type=Path, metavar="FILE", help="The repository's dependency file, if it has several."
)
@options.cuda
@options.python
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
    spec: str | None,
    file: Path | None,
    cuda: str | None,
    python: str | None,
    as_of: datetime.date | None,
    path: str,
    force: bool,
    given_host: Host | None,
    output: Output,
) -> int:
    """Write a profile for a repository, or for the newest release of a framework that runs here.

    \b
    Examples:
      envbuild init . --gpu v100 --driver 535
      envbuild init https://github.com/google-research/multinerf -o multinerf.yaml
      envbuild init --framework jax
    """
    if not repository and (file or not spec):
        raise click.UsageError("Give a repository, such as `.`, or --framework.")
    if Path(path).exists() and not force:
        raise InputError(f"{path} already exists", "Name another file with -o, or overwrite it with --force.")
    wishes = Wishes(given_host or this_machine(), spec, python, cuda, as_of, file)
    host, draft = wishes.host, Draft(advice.of_host(wishes.host))
    if not any(finding.blocks or finding.inconclusive for finding in draft.findings):
        draft = _of_repository(repository, wishes, Path(path)) if repository else _of_framework(wishes)
    if draft.plan is None:
        output.report(draft.findings, [host_line(host), "No profile was written."], path=None, stack=None)
        return 1
    text, stack = profile_text(draft.entries), plan_json(draft.plan)
    findings = [*draft.findings, *advice.what_is_missing(host)]
    if path == "-" and not output.as_json:
        click.echo(text, nl=False)
        click.echo("\n".join(finding_lines(ranked(findings))), err=True)
        return 0
    if path != "-":
        write_text(Path(path), text)
    lines = [host_line(host), f"Stack: {plan_line(draft.plan)}", f"Wrote {path}. Next: envbuild build {path}"]
    return output.report(findings, lines, path=None if path == "-" else path, stack=stack, profile=text)


def _of_framework(wishes: Wishes) -> Draft:
    request = request_from_flags(
        wishes.framework or "", wishes.host, cuda=wishes.cuda, python=wishes.python, as_of=wishes.as_of
    )
    stack, findings = advice.suggest(request)
    if stack is None:
        return Draft(findings)
    plan, day = plan_for(request, stack), wishes.as_of or datetime.date.today()
    dated = ("as_of", day, "what is not pinned resolves as on this day")
    return Draft(findings, plan, [*stack_entries(request, plan, {}), dated, ("packages", [], "")])


def _of_repository(repository: str, wishes: Wishes, profile: Path) -> Draft:
    if Path(repository).is_dir():
        origin = Origin(profile_folder=profile.absolute().parent.resolve())
        return draft_for(Tree(Path(repository).resolve()), origin, wishes)
    if not re.match(r"\w+://|[\w.-]+@[\w.-]+:", repository):
        raise InputError(
            f"{repository} is neither a folder nor a git URL",
            "Name the repository's folder; for one file in it, add --file.",
        )
    url = options.Checked("GIT_URL", values.git_url).convert(repository, None, None)
    settings = load_settings({})
    click.echo(f"Fetching {url}", err=True)
    checkout = git.pin(url, None, wishes.as_of, settings)
    return draft_for(
        Tree(git.working_tree(checkout, settings).resolve()), Origin(url, checkout.commit), wishes
    )
