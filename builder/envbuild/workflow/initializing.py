"""Drafts a first profile, for a repository or for a framework alone. Nothing is locked, built or run."""

import datetime
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from envbuild.adopt.draft import draft_for, stack_entries
from envbuild.adopt.layout import Origin
from envbuild.adopt.options import Draft, InitOptions
from envbuild.adopt.tree import Tree
from envbuild.errors import BadValueError, InputError
from envbuild.files import require_new, write_text
from envbuild.findings import Finding
from envbuild.lock import git
from envbuild.plan import advice
from envbuild.plan.describe import plan_for
from envbuild.plan.request import request_from_flags
from envbuild.profile import values
from envbuild.settings import Settings, load_settings

NOT_VERIFIED = Finding(
    "not-verified",
    "info",
    "Nothing was verified: no package was resolved, and none of the code was run.",
    "`envbuild build` and `envbuild smoke` test the profile.",
)


def initialize(
    repository: str | None,
    options: InitOptions,
    path: Path | None,
    *,
    overwrite: bool = False,
    writes: bool = True,
    settings: Settings | None = None,
    announce: Callable[[str], None] = lambda _: None,
) -> Draft:
    """Drafts a profile, and writes it to `path` if there is one and some stack runs on the host.

    `repository` is a folder or a git URL. Without it, `options.framework` says what is wanted.
    """
    if path and not overwrite:
        require_new(path)
    problems = [] if options.cpu else advice.of_host(options.host)
    if any(finding.blocks or finding.inconclusive for finding in problems):
        return Draft(problems)
    if repository:
        folder = path.absolute().parent if path else Path()
        draft = draft_for(*_open(repository, options, folder.resolve(), settings, announce), options)
    else:
        draft = _for_framework(options)
    if draft.plan is None:
        return draft
    if path and writes:
        write_text(path, draft.text)
    return replace(
        draft, findings=draft.findings + ([] if options.cpu else advice.what_is_missing(options.host))
    )


def _for_framework(options: InitOptions) -> Draft:
    request = request_from_flags(
        options.framework or "", options.host, cuda=options.cuda, python=options.python, as_of=options.as_of
    )
    stack, findings = advice.suggest(request)
    if stack is None:
        return Draft(findings)
    plan, day = plan_for(request, stack), options.as_of or datetime.date.today()
    dated = ("as_of", day, "what is not pinned resolves as on this day")
    return Draft(findings, plan, [*stack_entries(request, plan, {}), dated, ("packages", [], "")])


def _open(
    repository: str,
    options: InitOptions,
    profile_folder: Path,
    settings: Settings | None,
    announce: Callable[[str], None],
) -> tuple[Tree, Origin]:
    if Path(repository).is_dir():
        return Tree(Path(repository).resolve()), Origin(profile_folder=profile_folder)
    if not re.match(r"\w+://|[\w.-]+@[\w.-]+:", repository):
        raise InputError(
            f"{repository} is neither a folder nor a git URL",
            "Name the repository's folder; for one file in it, add --file or --entry.",
        )
    try:
        url = values.git_url(repository)
    except BadValueError as error:
        raise error.at("GIT_URL") from error
    settings = settings or load_settings({})
    announce(f"Fetching {url}")
    checkout = git.pin(url, None, options.as_of, settings)
    return Tree(git.working_tree(checkout, settings).resolve()), Origin(url, checkout.commit)
