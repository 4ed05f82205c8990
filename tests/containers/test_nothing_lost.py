"""What a run writes outlasts it or fails to be written, and belongs to its project alone."""

import re
from pathlib import Path

import pytest

from envbuild.commands import prune as pruning
from envbuild.engine.tools import Tools
from envbuild.machine.settings import load_settings


@pytest.fixture
def project(bench, write):
    def make(folder):
        return write(f"{folder}/envbuild.yaml", f"extends: {bench.small}\n").parent

    yield make
    bench.made += [tag for image in bench.api.images(name="envbuild/envbuild") for tag in image["RepoTags"]]


def test_the_home_and_tmp_are_kept_for_their_project_and_other_writes_fail(envbuild, project):
    first, second = project("first"), project("second")
    writes = "mkdir ~/ray_results; echo 1 | tee ~/ray_results/a /tmp/b ~/.cache/token; mkdir /output 2>&1"
    ran = envbuild("run", "--caches", "own", "--", "sh", "-c", writes, cwd=first, status=1)
    assert "Read-only file system" in ran.out
    kept = Path(re.search(r"kept in (.*)", ran.err)[1])
    assert [(kept / name).read_text() for name in ("home/ray_results/a", "tmp/b")] == ["1\n"] * 2
    reads = ("--", "sh", "-c", "cat ~/ray_results/a /tmp/b ~/.cache/token 2>&-; touch ~/.cache/x")
    assert envbuild("run", *reads, cwd=first).out == "1\n" * 3
    assert envbuild("run", "--caches", "none", *reads, cwd=first).out == "1\n" * 2
    assert envbuild("run", *reads, cwd=second).out == ""


def test_a_name_is_used_again_and_prune_runs_without_a_loss(bench, envbuild, project, tmp_path):
    """`prune` is only asked what it would remove from the engine, whose images the other tests share."""
    folder = project("paper")
    with pytest.MonkeyPatch.context() as patch:
        envbuild("run", "--", "true", cwd=folder)
        patch.setenv("ENVBUILD_CACHE_DIR", str(tmp_path / "cache"))
        detached = ("run", "--detach", "--name", "kept", "--", "sh", "-c")
        envbuild(*detached, "echo saved | tee ~/model.pt", cwd=folder)
        try:
            bench.api.wait("kept")
            second = envbuild(*detached, "sleep 100", cwd=folder)
            envbuild("exec", "kept", "--", "sh", "-c", "echo needed > ~/.cache/weights")
            tools = Tools(load_settings({}))
            found = pruning.find(tools)
            pruning.remove(pruning.Prunable([], [], found.entries, found.entries_in_use), tools)
            said = envbuild("exec", "kept", "--", "sh", "-c", "cat ~/model.pt ~/.cache/weights").out
        finally:
            envbuild("stop", "--rm", "--time", "0", "kept")
        assert said == "saved\nneeded\n"
        assert Path(re.search(r"is now in (.*)", second.err)[1]).read_text() == "saved\n"
        assert set(found.entries_in_use) <= set(pruning.find(tools).entries)


def test_the_kept_home_shows_what_setup_left_in_the_images(bench, envbuild, small):
    for value in ("0.1", "0.5"):
        profile = small(f"setup: ['mkdir /home/envbuild/data; echo {value} > /home/envbuild/data/rate']")
        assert bench.run(bench.image(profile), "sh", "-c", "cat ~/data/rate") == f"{value}\n"
        assert envbuild("run", profile, "--", "sh", "-c", "cat ~/data/rate").out == f"{value}\n"
