"""Drafts a first profile, for a repository, an environment or a framework alone. Nothing is locked, built or run."""

import datetime
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import yaml

from envbuild.adopt.draft import draft_for, stack_entries
from envbuild.adopt.environment import read_environment
from envbuild.adopt.freezing import frozen_draft
from envbuild.adopt.layout import Origin
from envbuild.adopt.options import Draft, InitOptions
from envbuild.core.errors import BadValueError, InputError
from envbuild.core.findings import Finding
from envbuild.lock import git
from envbuild.machine.files import require_new, write_text
from envbuild.machine.settings import Settings, load_settings
from envbuild.plan import advice
from envbuild.plan.describe import plan_for
from envbuild.plan.request import request_from_flags
from envbuild.profile import values
from envbuild.profile.load import DEFAULT_NAME
from envbuild.profile.secrets import secrets_in
from envbuild.usercode.tree import Tree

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

    `repository` is a folder or a git URL. Without it, `options` says what is wanted.
    """
    if path and not overwrite:
        require_new(path)
    problems = [] if options.cpu else advice.of_host(options.host)
    if any(finding.blocks or finding.inconclusive for finding in problems):
        return Draft(problems)
    folder = (path.absolute().parent if path else Path()).resolve()
    if repository:
        tree, origin = _open(repository, options, folder, settings, announce)
        draft, subject = draft_for(tree, origin, options), origin.git or tree.root.name
    elif options.environment:
        env = read_environment(options.environment)
        draft, subject = frozen_draft(env, Origin(profile_folder=folder), options), folder.name
    else:
        draft, subject = _for_framework(options), folder.name
    if draft.plan is None:
        return draft
    draft = replace(draft, entries=[("name", _name(path, subject), ""), *draft.entries])
    _require_no_secret(draft)
    if path and writes:
        write_text(path, draft.text)
    missing = [] if options.cpu or options.environment else advice.what_is_missing(options.host)
    return replace(draft, findings=draft.findings + missing)


def _require_no_secret(draft: Draft) -> None:
    """The readers leave secrets out. This stops one that reaches the draft by some other way."""
    for key, error in secrets_in(yaml.load(draft.text, yaml.BaseLoader)):
        raise error.at(f"the repository's value for `{key[0]}`")


def _name(path: Path | None, subject: str) -> str:
    """The file's name where the user chose one, and else that of the repository or folder."""
    if path and path.name != DEFAULT_NAME:
        subject = path.stem
    last = re.split(r"[/:]", subject.rstrip("/"))[-1].removesuffix(".git")
    unaccented = unicodedata.normalize("NFKD", last).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9.]+", unaccented.lower()))[:63].strip(".-") or "project"


def _for_framework(options: InitOptions) -> Draft:
    request = request_from_flags(
        options.framework or "", options.host, cuda=options.cuda, python=options.python, as_of=options.as_of
    )
    request = replace(request, stated_platform=options.platform)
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
