"""Writes a GitHub Actions workflow that checks a profile's lock, and builds, rehearses and pushes its image."""

import shlex
from dataclasses import dataclass
from typing import Any

from envbuild.core.platforms import Platform
from envbuild.export.text import yaml_text

# The repository's variable that says where envbuild comes from, if the export could not tell.
SOURCE_VARIABLE = "ENVBUILD_FROM"
_GITHUB_REGISTRY = "ghcr.io"
_RUNNERS = {Platform.AMD64: "ubuntu-24.04", Platform.ARM64: "ubuntu-24.04-arm"}
_INSTALL = f"""\
if [ -z "$FROM" ]; then
  echo "::error::Set the repository's variable {SOURCE_VARIABLE} to envbuild's source, such as git+https://HOST/envbuild@COMMIT."
  exit 1
fi
pipx install "$FROM"
"""


@dataclass(frozen=True)
class Workflow:
    name: str
    platform: Platform
    # The words that name the profile and its variant, at the top of the repository.
    profile_words: list[str]
    # The further words for `rehearse`, or None if there is no command to rehearse.
    rehearsal_words: list[str] | None
    # A URL or path that pip installs envbuild from. No package index has it.
    envbuild_from: str | None
    # None for the repository's own place on GitHub's registry.
    registry: str | None


def github(workflow: Workflow) -> str:
    profile = workflow.profile_words
    steps: list[dict[str, Any]] = [
        {
            "uses": "actions/checkout@v5",
            "with": {"persist-credentials": False, "submodules": "recursive", "lfs": True},
        },
        {
            "name": "Install envbuild",
            "env": {"FROM": workflow.envbuild_from or f"${{{{ vars.{SOURCE_VARIABLE} }}}}"},
            "run": _INSTALL,
        },
        {"name": "Check the lock", "run": _script("lock", "--check", *profile)},
        {
            "name": "Free disk space for the image",
            "run": "sudo rm -rf /usr/local/lib/android /usr/share/dotnet /opt/ghc /opt/hostedtoolcache",
        },
        {"name": "Build and test the image", "run": _script("build", "--locked", *profile)},
    ]
    if workflow.rehearsal_words is not None:
        # The runner has no secrets yet, and training code often downloads its data.
        words = ["rehearse", "--locked", "--network", "bridge", *profile, *workflow.rehearsal_words]
        steps.append({"name": "Rehearse the training on the CPU", "run": _script(*words)})
    job = {
        # A pull request from one of the repository's own branches is already built as a push.
        "if": "github.event_name != 'pull_request' || github.event.pull_request.head.repo.fork",
        "runs-on": _RUNNERS[workflow.platform],
        "timeout-minutes": 120,
        "permissions": {"contents": "read"}
        | ({} if needs_secrets(workflow.registry) else {"packages": "write"}),
        "steps": [*steps, _push_step(workflow)],
    }
    return yaml_text(
        {
            "name": f"Image of {workflow.name}",
            "on": ["push", "pull_request", "workflow_dispatch"],
            # Runs take turns, so that the image of an older commit cannot be pushed last.
            "concurrency": "${{ github.workflow }}-${{ github.ref }}",
            "jobs": {"image": job},
        }
    )


def needs_secrets(registry: str | None) -> bool:
    return _registry_host(registry) != _GITHUB_REGISTRY


def _registry_host(registry: str | None) -> str:
    host = (registry or _GITHUB_REGISTRY).partition("/")[0]
    return host if "." in host or ":" in host or host == "localhost" else "docker.io"


def _push_step(workflow: Workflow) -> dict[str, Any]:
    if needs_secrets(workflow.registry):
        login = {"LOGIN": "${{ secrets.REGISTRY_USERNAME }}", "PASSWORD": "${{ secrets.REGISTRY_PASSWORD }}"}
    else:
        login = {"LOGIN": "${{ github.actor }}", "PASSWORD": "${{ github.token }}"}
    registry = workflow.registry or f'"{_GITHUB_REGISTRY}/${{GITHUB_REPOSITORY,,}}"'
    lines = [
        'printf %s "$PASSWORD" | docker login "$REGISTRY_HOST" --username "$LOGIN" --password-stdin',
        f"export ENVBUILD_REGISTRY={registry}",
        _script("push", "--locked", *workflow.profile_words),
    ]
    return {
        "name": "Push the image and its SBOM",
        "if": "github.ref == format('refs/heads/{0}', github.event.repository.default_branch)",
        "env": {"REGISTRY_HOST": _registry_host(workflow.registry), **login},
        "run": "\n".join(lines),
    }


def _script(*words: str) -> str:
    """Return shell text that runs envbuild with exactly these words."""
    # GitHub expands `${{` before the shell starts. Here it is always in single quotes, which can be split.
    line = shlex.join(["envbuild", *words]).replace("${{", "$''{{")
    # ShellCheck takes a quoted `$` for a mistake.
    return f"# shellcheck disable=SC2016\n{line}" if set(line) & set("$`") else line
