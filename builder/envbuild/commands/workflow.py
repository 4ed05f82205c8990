"""Works out what a profile's GitHub workflow runs, and what its owner still has to set up."""

import importlib.metadata
import json
from pathlib import Path
from urllib.parse import unquote, urlsplit

from envbuild.core.errors import InputError
from envbuild.environment.model import Environment
from envbuild.environment.project import Project
from envbuild.export.github import SOURCE_VARIABLE, Workflow, needs_secrets
from envbuild.export.job import slug
from envbuild.profile.secrets import shell_has_secret
from envbuild.source import repository
from envbuild.workspace.mounts import stated_mounts


def workflow_for(
    project: Project,
    environment: Environment,
    command: tuple[str, ...],
    mounts: tuple[str, ...],
    envbuild_from: str | None,
    registry: str | None,
) -> tuple[Workflow, list[str]]:
    """Return the workflow, and the notes for the user."""
    profile = environment.profile
    if shell_has_secret(" ".join(command)):
        fix = "Remove it. The rehearsal in a workflow runs without secrets."
        raise InputError("the command holds a secret, which would be committed with the workflow", fix)
    rehearsal_arguments = [word for mount in mounts for word in ("--mount", mount)]
    rehearsal_arguments += ["--", *command] if command else []
    can_rehearse = bool(command or profile.rehearsal.command or profile.command)
    workflow = Workflow(
        slug(environment.name),
        environment.lock.platform,
        [_profile_argument(project), *project.variant.flags],
        rehearsal_arguments if can_rehearse else None,
        envbuild_from or installed_from(),
        registry,
    )
    notes = []
    if workflow.envbuild_from is None:
        notes.append(
            "envbuild is on no package index, and this copy was not installed from a public repository. Pass "
            f"--envbuild-from git+https://HOST/envbuild@COMMIT, or set the GitHub variable {SOURCE_VARIABLE} to that."
        )
    if not can_rehearse:
        notes.append(
            "The workflow does not rehearse, because the profile has no `command`. Add one after `--`."
        )
    for target, (source, _, place) in stated_mounts(project.loaded, mounts).items():
        if can_rehearse and place != "--mount" and target != "/workspace":
            notes.append(
                f"The rehearsal mounts {source}. If the runner lacks it, pass --mount SAMPLE:{target}."
            )
    if needs_secrets(registry):
        notes.append(
            f"Put the login for {registry} in the GitHub secrets REGISTRY_USERNAME and REGISTRY_PASSWORD."
        )
    return workflow, notes


def installed_from() -> str | None:
    """Return the public repository and the commit that this envbuild came from, in pip's syntax."""
    try:
        origin = json.loads(importlib.metadata.distribution("envbuild").read_text("direct_url.json") or "{}")
    except importlib.metadata.PackageNotFoundError:
        return None
    if "vcs_info" in origin:
        url = repository.public_url(origin["url"])
        commit = origin["vcs_info"]["commit_id"]
    elif "dir_info" in origin:
        clone = Path(unquote(urlsplit(origin["url"]).path))
        url = repository.origin_url(clone) if repository.top_folder(clone) == clone.resolve() else None
        commit = repository.head_commit(clone)
    else:
        return None
    subdirectory = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return f"git+{url}@{commit}{subdirectory}" if url and commit else None


def _profile_argument(project: Project) -> str:
    """Return the PROFILE argument, relative to the repository's root, where a workflow's steps run."""
    if project.loaded.is_shipped:
        return project.loaded.reference
    path = project.loaded.path.absolute().parent.resolve() / project.loaded.path.name
    top = repository.top_folder(path.parent) or Path.cwd().resolve()
    if not path.is_relative_to(top):
        fix = "Run `git init` in the project's folder, or run this command there."
        raise InputError(f"{project.loaded.path} is in no git repository, so a workflow cannot name it", fix)
    name = path.relative_to(top).as_posix()
    return f"./{name}" if name.startswith("-") else name
