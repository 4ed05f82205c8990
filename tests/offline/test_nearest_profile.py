"""Leaving out PROFILE, and the name that tells one project's images from another's."""

import shlex

import pytest

from command import K80
from envbuild.core.platforms import Platform
from envbuild.profile.load import load_profile


@pytest.fixture
def run(envbuild, tmp_path):
    """The image's name and the command that `run` would start."""

    def printed(*words, **options):
        env = {"DOCKER_HOST": f"unix://{tmp_path}/none"}
        line = shlex.split(envbuild("run", "--print", *words, env=env, **options).out)
        at = next(index for index, word in enumerate(line) if word.startswith("envbuild/"))
        return line[at].partition(":")[0].removeprefix("envbuild/"), line[at + 1 :]

    return printed


def test_the_first_word_is_the_profile_only_if_it_names_one(run, write, tmp_path):
    write("envbuild.yaml", f"name: lab\nextends: {K80}")
    write("train.yaml", "extends: envbuild.yaml")
    assert run() == ("lab", [])
    assert run("--", "python", "-V") == ("lab", ["python", "-V"])
    assert run("python", "a.py") == ("lab", ["python", "a.py"])
    assert run("--", "train") == ("lab", ["train"])
    assert run("train", "ls") == ("train", ["ls"])
    assert run("--", K80, "ls") == (K80, ["ls"])
    assert run("--", "ls", cwd=write("deep/er/x", "").parent) == ("lab", ["ls"])


def test_a_misspelt_or_missing_profile_is_named_as_such(envbuild, write):
    assert "no envbuild.yaml here or above" in envbuild("run", "--", "python", status=125).err
    write("envbuild.yaml", f"extends: {K80}")
    assert f"Did you mean '{K80}'" in envbuild("run", "k80", "--", "python", status=125).err
    assert envbuild("show", "--json").json["name"] == "envbuild"


@pytest.mark.parametrize(
    ("folder", "flags", "name"),
    [("Über NeRF_2", [], "uber-nerf-2"), ("x", ["-o", "lab.yaml"], "lab"), ("論文", [], "project")],
)
def test_init_names_the_profile(envbuild, write, folder, flags, name):
    at = write(f"{folder}/train.py", "import jax").parent
    path = envbuild("init", ".", "--gpu", "t4", *flags, "--json", cwd=at).json["path"]
    assert load_profile(str(at / path)).profile.name == name


def test_names_and_platforms_are_checked(envbuild, write):
    arm = write("p.yaml", "framework: jax\nplatform: aarch64")
    assert load_profile(str(arm)).profile.platform is Platform.ARM64
    for line in ("platform: windows", "name: ../up", "name: two words"):
        write("p.yaml", f"framework: jax\n{line}")
        assert "p.yaml:2: " in envbuild("show", "p.yaml", status=2).err
