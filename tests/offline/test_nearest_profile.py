"""Tests how PROFILE is found, and the name that separates one project's images from another's."""

import shlex

import pytest

from command import K80
from envbuild.core.platforms import Platform
from envbuild.profile.load import load_profile

WITH_ARGUMENT = [
    "check",
    "show",
    "lock",
    "build",
    "fix",
    "smoke",
    "audit",
    "push",
    "pull",
    "render",
    "run",
    "shell",
]


@pytest.fixture
def run(envbuild, tmp_path):
    """Return a function that gives the image's name and the command that `run` would start."""

    def printed(*words, **options):
        env = {"DOCKER_HOST": f"unix://{tmp_path}/none"}
        line = shlex.split(envbuild("run", "--print", *words, env=env, **options).out)
        image = next(index for index, word in enumerate(line) if word.startswith("envbuild/"))
        return line[image].partition(":")[0].removeprefix("envbuild/"), line[image + 1 :]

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


def test_run_takes_a_folder_or_the_profile_flag_and_still_takes_commands(run, write):
    write("envbuild.yaml", f"name: lab\nextends: {K80}")
    write("paper/envbuild.yaml", f"name: paper\nextends: {K80}")
    write("python/notes.txt", "")
    write("train.sh", "")
    assert run(".", "ls") == ("lab", ["ls"])
    assert run("paper", "ls") == run("paper/", "--", "ls") == ("paper", ["ls"])
    assert run("--", "paper") == ("lab", ["paper"])
    assert run("python", "a.py") == ("lab", ["python", "a.py"])
    assert run("./train.sh") == ("lab", ["./train.sh"])
    assert run("--profile", "paper", "config.yaml") == ("paper", ["config.yaml"])


def test_a_folder_means_its_profile(envbuild, write):
    write("paper/envbuild.yaml", f"name: paper\nextends: {K80}")
    write("child.yaml", "extends: paper")
    for arguments in (["paper"], ["--profile", "paper/"]):
        assert envbuild("show", *arguments, "--json").json["name"] == "paper"
    assert envbuild("check", ".", "--json", cwd=write("paper/x", "").parent).json["stack"]["cuda"] == "11.4"
    assert envbuild("show", "child", "--json").json["cuda"] == "11.4"
    # A file of the same name comes first.
    write("paper.yaml", f"name: file\nextends: {K80}")
    assert envbuild("show", "paper", "--json").json["name"] == "file"
    envbuild("show", "", cwd=write("paper/x", "").parent, status=2)


@pytest.mark.parametrize(
    "command", [*WITH_ARGUMENT, "export slurm", f"diff {K80}", "add six --profile", "remove six --profile"]
)
def test_a_folder_without_a_profile_points_to_init(envbuild, tmp_path, command):
    env = {"DOCKER_HOST": f"unix://{tmp_path}/none"}
    status = 125 if command in ("run", "shell") else 2
    assert "`envbuild init .`" in envbuild(*command.split(), ".", env=env, status=status).err


def test_the_advised_init_command_gives_the_folder_a_profile(envbuild, write):
    write("my paper/train.py", "import jax")
    fix = envbuild("show", "my paper", "--json", status=2).json["error"]["fix"]
    envbuild(*shlex.split(fix.split("`")[1])[1:], "--gpu", "t4")
    assert envbuild("show", "my paper", "--json").json["name"] == "my-paper"


def test_a_misspelt_or_missing_profile_is_named_as_such(envbuild, write):
    assert "envbuild init" in envbuild("run", "--", "python", status=125).err
    write("envbuild.yaml", f"extends: {K80}")
    assert f"Did you mean '{K80}'" in envbuild("run", "k80", "--", "python", status=125).err
    assert envbuild("show", "--json").json["name"] == "envbuild"


@pytest.mark.parametrize(
    ("folder", "flags", "name"),
    [("Über NeRF_2", [], "uber-nerf-2"), ("x", ["-o", "lab.yaml"], "lab"), ("論文", [], "project")],
)
def test_init_names_the_profile(envbuild, write, folder, flags, name):
    repository = write(f"{folder}/train.py", "import jax").parent
    path = envbuild("init", ".", "--gpu", "t4", *flags, "--json", cwd=repository).json["path"]
    assert load_profile(str(repository / path)).profile.name == name


def test_names_and_platforms_are_checked(envbuild, write):
    arm = write("p.yaml", "framework: jax\nplatform: aarch64")
    assert load_profile(str(arm)).profile.platform is Platform.ARM64
    for line in ("platform: windows", "name: ../up", "name: two words"):
        write("p.yaml", f"framework: jax\n{line}")
        assert "p.yaml:2: " in envbuild("show", "p.yaml", status=2).err
