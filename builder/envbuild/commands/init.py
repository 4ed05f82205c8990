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
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.lock import git
from envbuild.machine.files import require_new, write_text
from envbuild.machine.settings import Settings, load_settings
from envbuild.plan import advice
from envbuild.plan.choose import choose
from envbuild.plan.describe import plan_for
from envbuild.plan.request import request_for, request_from_flags
from envbuild.profile import values
from envbuild.profile.load import DEFAULT_NAME
from envbuild.profile.schema import Profile
from envbuild.profile.secrets import secrets_in
from envbuild.profile.write import Entry
from envbuild.usercode.tree import Tree

NOT_VERIFIED = Finding(
    "not-verified",
    "info",
    "Nothing was verified: no package was resolved, and none of the code was run.",
    "Run `envbuild build` to build and test the profile.",
)


def initialize(
    repository: str | None,
    options: InitOptions,
    path: Path | None,
    overwrite: bool = False,
    variant: Variant | None = None,
    settings: Settings | None = None,
    announce: Callable[[str], None] = lambda _: None,
) -> Draft:
    """Draft a profile, and write it to `path` unless no stack runs on the host."""
    if path and not overwrite:
        require_new(path)
    draft = draft_profile(repository, options, path, variant, settings or load_settings({}), announce)
    if draft.plan and path:
        write_text(path, draft.text)
    if draft.plan and variant and not options.cpu:
        return replace(draft, findings=draft.findings + advice.check_stack(draft.plan.stack(), options.host))
    return draft


def draft_profile(
    repository: str | None,
    options: InitOptions,
    path: Path | None,
    variant: Variant | None,
    settings: Settings,
    announce: Callable[[str], None],
) -> Draft:
    """Draft the profile for `path`, from a folder or git URL, or else from `options` alone."""
    problems = [] if options.cpu else advice.of_host(options.host)
    if any(finding.blocks or finding.inconclusive for finding in problems):
        return Draft(problems)
    folder = (path.absolute().parent if path else Path()).resolve()
    origin = Origin(profile_folder=folder)
    subject = folder.name
    if options.cpu and not repository:
        options = replace(options, host=Host(), cuda="none")
    if repository:
        tree, origin = _open_repository(repository, options, origin, settings, announce)
        draft = draft_for(tree, origin, options)
        subject = origin.git or tree.root.name
    elif options.environment:
        draft = frozen_draft(read_environment(options.environment), origin, options)
    else:
        draft = _draft_framework(options)
    if draft.plan is None:
        return draft
    draft = replace(draft, entries=[("name", _profile_name(path, subject), ""), *draft.entries])
    data = yaml.load(draft.text, yaml.BaseLoader)
    # The code that reads the repository already omits secrets. This check catches any that it missed.
    for key, error in secrets_in(data):
        raise error.at(f"the repository's value for `{key[0]}`")
    if variant and draft.plan:
        # The draft may not pin the framework's version, so take the version from the plan.
        framework = f"{draft.plan.framework.name}=={draft.plan.framework.version}"
        draft = _with_variant(draft, Profile.model_validate(data | {"framework": framework}), variant)
    missing = [] if options.cpu or options.environment else advice.what_is_missing(options.host)
    return replace(draft, findings=draft.findings + missing)


def _with_variant(draft: Draft, profile: Profile, variant: Variant) -> Draft:
    """Write --cuda-from and --base-image into a draft, so that later commands need neither flag."""
    cuda_from = None if variant.is_cpu else variant.cuda_from
    origin = cuda_from or profile.cuda.origin
    request = replace(request_for(profile), origin=origin, base_image=variant.base_image)
    plan = plan_for(request, choose(request).stack)
    entries: list[Entry] = []
    for key, value, why in draft.entries:
        if key == "cuda" and cuda_from:
            entries.append((key, {"version": plan.cuda, "from": cuda_from}, "from --cuda-from"))
        else:
            entries.append((key, value, why))
        if key == "cuda" and variant.base_image:
            entries.append(("base_image", variant.base_image, "from --base-image"))
    return replace(draft, plan=plan, entries=entries)


def _profile_name(path: Path | None, subject: str) -> str:
    """Return the file's name if the user chose one, and else the name of the repository or folder."""
    if path and path.name != DEFAULT_NAME:
        subject = path.stem
    last = re.split(r"[/:]", subject.rstrip("/"))[-1].removesuffix(".git")
    unaccented = unicodedata.normalize("NFKD", last).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9.]+", unaccented.lower()))[:63].strip(".-") or "project"


def _draft_framework(options: InitOptions) -> Draft:
    request = request_from_flags(
        options.framework or "", options.host, cuda=options.cuda, python=options.python, as_of=options.as_of
    )
    request = replace(request, stated_platform=options.platform)
    stack, findings = advice.suggest(request)
    if stack is None:
        return Draft(findings)
    plan = plan_for(request, stack)
    date = options.as_of or datetime.date.today()
    as_of = ("as_of", date, "unpinned packages get the versions of this date")
    return Draft(findings, plan, [*stack_entries(request, plan, {}), as_of, ("packages", [], "")])


def _open_repository(
    repository: str, options: InitOptions, local: Origin, settings: Settings, announce: Callable[[str], None]
) -> tuple[Tree, Origin]:
    if Path(repository).is_dir():
        return Tree(Path(repository).resolve()), local
    if not re.match(r"\w+://|[\w.-]+@[\w.-]+:", repository):
        fix = "Pass the repository's folder. To choose a file in it, add --file or --entry."
        raise InputError(f"{repository} is neither a folder nor a git URL", fix)
    try:
        url = values.git_url(repository)
    except BadValueError as error:
        raise error.at("GIT_URL") from error
    announce(f"Fetching {url}")
    checkout = git.pin(url, None, options.as_of, settings)
    return Tree(git.working_tree(checkout, settings).resolve()), Origin(url, checkout.commit)
