"""Tests the workflow that `export github` writes."""

import json
import subprocess
import sys

import pytest
import yaml

from command import K80
from envbuild.commands.workflow import installed_from
from envbuild.lock.store import beside
from envbuild.profile.load import shipped_profiles
from rig.downloads import conda_programs
from serving import commit

AWKWARD = "a \"b\" 'c' $HOME `id` ${{ secrets.KEY }}\nexit"
SOURCE = "git+https://example.org/envbuild@abc"


@pytest.fixture
def export(envbuild, tmp_path):
    """Return a function that exports from a subfolder of a repository."""
    lock = beside(shipped_profiles()[K80]).read_text()
    commit(tmp_path, {"my env/envbuild.yaml": f"extends: {K80}", "my env/envbuild.lock.yaml": lock})
    return lambda *flags, **options: envbuild("export", "github", *flags, cwd=tmp_path / "my env", **options)


def programs_called(workflow, write, tmp_path):
    """Run the workflow's scripts with programs that only print their arguments, and return the calls."""
    for name in ("envbuild", "pipx", "docker", "sudo"):
        script = f"import json, os, sys; print(json.dumps([{name!r}, *sys.argv[1:], os.getenv('ENVBUILD_REGISTRY')]))"
        write(f"bin/{name}", f"#!{sys.executable} -S\n{script}").chmod(0o755)
    calls = []
    for step in yaml.safe_load(workflow)["jobs"]["image"]["steps"][1:]:
        assert "${{" not in step["run"]
        env = {"PATH": str(tmp_path / "bin"), "GITHUB_REPOSITORY": "Lab/Paper", **step.get("env", {})}
        printed = subprocess.check_output(["/bin/bash", "-ec", step["run"]], env=env, text=True)
        calls += map(json.loads, printed.splitlines())
    return [call for call in calls if call[0] in ("envbuild", "pipx")]


def test_the_workflow_checks_builds_rehearses_and_pushes(export, write, tmp_path):
    workflow = export("--envbuild-from", SOURCE, "--mount", "sample:/data", "--", "echo", AWKWARD).out
    profile = "my env/envbuild.yaml"
    rehearsal = ["--network", "bridge", profile, "--mount", "sample:/data", "--", "echo", AWKWARD]
    assert programs_called(workflow, write, tmp_path) == [
        ["pipx", "install", SOURCE, None],
        ["envbuild", "lock", "--check", profile, None],
        ["envbuild", "build", "--locked", profile, None],
        ["envbuild", "rehearse", "--locked", *rehearsal, None],
        ["envbuild", "push", "--locked", profile, "ghcr.io/lab/paper"],
    ]
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.github-workflows"]
    subprocess.run([*check, write("image.yml", workflow)], check=True)


def test_another_registry_needs_secrets_and_no_command_means_no_rehearsal(export):
    result = export("--envbuild-from", SOURCE, "--registry", "registry.example.org/lab", "--json").json
    job = yaml.safe_load(result["text"])["jobs"]["image"]
    assert job["permissions"] == {"contents": "read"}
    assert job["steps"][-1]["env"]["REGISTRY_HOST"] == "registry.example.org"
    assert "rehearse" not in result["text"]
    assert ["`command`" in result["notes"][0], "REGISTRY_PASSWORD" in result["notes"][1]] == [True, True]


@pytest.mark.parametrize("source", ["envbuild", "git+https://me:secret@example.org/envbuild"])
def test_envbuild_is_not_installed_by_name_or_with_a_login(export, source):
    error = export("--envbuild-from", source, status=2).err
    assert "--envbuild-from" in error
    assert "secret@" not in error


def test_the_default_source_is_the_public_one_that_envbuild_came_from(write, tmp_path, monkeypatch):
    def source_for(**origin):
        write("site/envbuild-1.dist-info/METADATA", "Name: envbuild\nVersion: 1\n")
        write("site/envbuild-1.dist-info/direct_url.json", json.dumps(origin))
        monkeypatch.syspath_prepend(tmp_path / "site")
        return installed_from()

    assert (
        source_for(url="https://me:secret@example.org/envbuild.git", vcs_info={"commit_id": "abc"}) == SOURCE
    )
    clone = tmp_path / "clone"
    revision = commit(clone, {"pyproject.toml": ""})
    assert source_for(url=clone.as_uri(), dir_info={}) is None
    subprocess.run(["git", "-C", clone, "remote", "add", "origin", "git@example.org:envbuild"], check=True)
    assert source_for(url=clone.as_uri(), dir_info={}) == f"git+https://example.org/envbuild@{revision}"


@pytest.mark.slow
def test_actionlint_and_shellcheck_accept_the_workflow(export, tmp_path):
    programs = conda_programs(["actionlint", "shellcheck"])
    export("-o", tmp_path / "first.yml", "--", "echo", AWKWARD)
    export("-o", tmp_path / "second.yml", "--envbuild-from", SOURCE, "--registry", "lab/envs")
    lint = [programs / "actionlint", "-shellcheck", programs / "shellcheck", "first.yml", "second.yml"]
    subprocess.run(lint, cwd=tmp_path, check=True)


def test_a_secret_in_the_command_is_not_written_to_the_workflow(envbuild):
    ran = envbuild("export", "github", K80, "--", "python", "train.py", "--token=hunter2secret", status=2)
    assert "secret, which would be committed" in ran.err
    assert "hunter2" not in ran.out + ran.err
