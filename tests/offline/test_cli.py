import re
import subprocess
import sys

import click
import pytest

from command import K80, UNREACHABLE
from envbuild import __version__
from envbuild.cli.main import COMMANDS, cli
from envbuild.profile.load import load_profile


def flags_of(command):
    params = cli.get_command(click.Context(cli), command).params
    return {flag for param in params for flag in param.opts if flag.startswith("-")}


@pytest.fixture
def offline(tmp_path):
    """Return variables with which no engine or package index can be reached."""
    mirrors = {"ENVBUILD_INDEX_URL": UNREACHABLE, "ENVBUILD_CONDA_MIRROR": UNREACHABLE}
    return {"DOCKER_HOST": f"unix://{tmp_path}/none", **mirrors}


def test_version_list_and_show(envbuild):
    assert __version__ in envbuild("--version").out
    assert {"name": K80, "description": "TensorFlow 2.11 on a Tesla K80 with driver 470"} in envbuild(
        "list", "--json"
    ).json
    shown = envbuild("show", K80, "--json").json
    assert (shown["framework"]["name"], shown["framework"]["version"]) == ("tensorflow", "2.11.0")
    assert (shown["python"], shown["cuda"], shown["cudnn"]) == ("3.8.10", "11.4", "8.2.4.15")
    assert shown["base_image"] == "nvidia/cuda:11.4.3-cudnn8-runtime-ubuntu20.04"
    assert "8.8 drops the target's GPU" in envbuild("show", K80).out


def test_variants_keep_the_framework_and_python(envbuild):
    cpu = envbuild("show", "cuda12-jax0.12", "--cpu", "--json").json
    main = envbuild("show", "cuda12-jax0.12", "--json").json
    assert (cpu["cuda"], cpu["base_image"], cpu["python"]) == (None, "ubuntu:22.04", main["python"])
    assert envbuild("show", K80, "--base-image", "debian:12", "--json").json["cuda_from"] == "conda"
    assert envbuild("show", K80, "--cuda-from", "pip", "--json").json["cudnn"] == "8.6.0.163"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(envbuild, command):
    assert re.search(rf"envbuild {command}\s", envbuild(command, "--help").out.partition("Example")[2])


def test_help_leads_with_the_most_used_commands_and_lists_every_command(envbuild):
    listed = re.findall(r"(?m)^  ([a-z]+)  +[A-Z]", envbuild("--help").out)
    assert listed[:5] == ["revive", "run", "add", "fix", "explain"]
    assert sorted(listed) == sorted(set(COMMANDS))


@pytest.mark.parametrize(
    ("first", "second", "differences"),
    [
        ("init", "revive", {"--from-env", "--rounds", "--mount", "--network", "--no-rehearsal"}),
        ("add", "remove", set()),
        ("run", "shell", {"-d", "--detach"}),
        ("build", "push", {"--all", "--force", "--no-verify", "--push"}),
        ("check", "suggest", {"--profile", "--cpu", "--cuda-from", "--base-image"}),
        ("audit", "smoke", {"--gpu", "--driver", "--smi", "--device", "--only", "--time-limit"}),
    ],
)
def test_related_commands_share_their_flags(first, second, differences):
    assert flags_of(first) ^ flags_of(second) == differences


@pytest.mark.parametrize("command", ["doctor", "prune", "ps", "logs", "exec", "stop"])
def test_the_engine_can_be_chosen_wherever_one_is_used(envbuild, offline, command):
    name = ["train"] if command in ("logs", "exec", "stop") else []
    status = 125 if command == "exec" else 2
    assert "'dokcer'" in envbuild(command, "--engine", "dokcer", *name, env=offline, status=status).err


@pytest.mark.parametrize("command", ["lock", "pull", "smoke", "audit", "push"])
def test_locked_refuses_a_missing_lock(envbuild, write, offline, tmp_path, command):
    write("envbuild.yaml", f"extends: {K80}")
    error = envbuild(command, "--locked", "--registry", "127.0.0.1:9/lab", env=offline, status=2).err
    assert "envbuild.lock.yaml" in error
    assert not (tmp_path / "envbuild.lock.yaml").exists()


def test_a_dash_as_output_is_stdout(envbuild, offline, tmp_path):
    assert "FROM " in envbuild("render", K80, "-o", "-", env=offline).out
    assert "#SBATCH" in envbuild("export", "slurm", K80, "-o", "-", env=offline).out
    assert list(tmp_path.iterdir()) == []


def test_suggest_takes_the_versions_that_check_takes(envbuild):
    stacks = envbuild("suggest", "--gpu", "a100", "--python", "3.9", "--cuda", "11.8", "--json").json[
        "stacks"
    ]
    assert [(stack["python"], stack["cuda"]) for stack in stacks] == [("3.9", "11.8")] * 3


@pytest.mark.parametrize("subject", [["repo"], ["--framework", "tensorflow==2.11.0"]])
@pytest.mark.parametrize(
    ("flags", "cuda_from", "base_image"),
    [
        (["--cpu"], "none", None),
        (["--cuda-from", "pip"], "pip", None),
        (["--cuda-from", "conda", "--base-image", "debian:12"], "conda", "debian:12"),
    ],
)
def test_init_writes_the_variant_into_the_profile(
    envbuild, write, tmp_path, subject, flags, cuda_from, base_image
):
    write("repo/requirements.txt", "tensorflow==2.11.0")
    stack = envbuild("init", *subject, "--gpu", "k80", "--driver", "470", *flags, "--json").json["stack"]
    profile = load_profile(str(tmp_path)).profile
    assert (profile.cuda.origin, profile.base_image) == (cuda_from, base_image)
    shown = envbuild("show", "--json").json
    assert all(shown[key] == stack[key] for key in ("framework", "cuda", "cuda_from", "cudnn", "base_image"))


def test_revive_writes_the_same_profile_as_init(envbuild, write, offline):
    write("repo/requirements.txt", "tensorflow==2.11.0\nsix")
    write("repo/other.txt", "tensorflow==2.11.0\ntqdm")
    flags = ["repo", "--file", "other.txt", "--as-of", "2023-03-01", "--python", "3.8", "--cuda", "11.2"]
    flags += ["--pypi-only", "--gpu", "k80", "--cuda-from", "conda", "--base-image", "debian:12"]
    expected = envbuild("init", *flags, "-o", "-").out
    path = write("envbuild.yaml", "old")
    assert "envbuild fix" in envbuild("revive", *flags, env=offline, status=2).err
    assert path.read_text() == "old"
    # The profile is written before the first lock, which fails for lack of a network.
    envbuild("revive", *flags, "--force", env=offline, status=3)
    assert path.read_text() == expected
    profile = load_profile(str(path)).profile
    assert (profile.packages, str(profile.as_of), profile.python) == (["tqdm"], "2023-03-01", "3.8")


def test_completion_offers_profiles(envbuild):
    assert "_ENVBUILD_COMPLETE=zsh_complete" in envbuild("completion", "zsh").out
    env = {"_ENVBUILD_COMPLETE": "bash_complete", "COMP_WORDS": "envbuild build k8", "COMP_CWORD": "2"}
    assert envbuild(env=env).out.split() == [f"plain,{K80}"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["show", "k80"], f"Did you mean '{K80}'?"),
        (["biuld"], "Did you mean 'build'?"),
        (["check", "--framework", "jax", "--driver", "12.4"], "470"),
        (["check"], "envbuild init"),
        (["check", K80, "--framework", "jax"], "--framework"),
        (["check", K80, "--python", "3.9"], "--framework"),
        (["show", K80, "--profile", K80], "--profile"),
        (["init", "--framework", "jax", "--cpu", "--cuda", "12"], "--cuda"),
        (["revive", ".", "-o", "-"], "stdout"),
        (["export", "archive", K80, "-o", "-"], "stdout"),
        (["audit", "--path", ".", "--cpu"], "--cpu"),
        (["smoke", "--path", ".", "--framework", "torch==2.1"], "--framework"),
        (["remove", "--apt", "--conda", "git", "--profile", K80], "--conda"),
        (["list", "--nope"], "--nope"),
    ],
)
def test_bad_usage_exits_2_and_is_json_on_request(envbuild, arguments, words):
    plain = envbuild(*arguments, status=2)
    assert words in plain.err
    assert plain.out == ""
    error = envbuild(*arguments, "--json", status=2).json["error"]
    assert words in error["message"] + error["fix"]


def test_a_traceback_needs_debug(envbuild):
    assert "Traceback" in envbuild("show", "nothing", "--debug", status=2).err


def test_exit_status_follows_the_verdict(envbuild):
    assert (
        envbuild("check", K80, "--gpu", "k80", "--driver", "470", "--strict", "--json").json["verdict"]
        == "ok"
    )
    assert envbuild("check", K80, "--gpu", "h100", "--json").json["verdict"] == "warning"
    envbuild("check", K80, "--gpu", "h100", "--strict", status=1)
    assert envbuild("check", K80, "--driver", "418", "--json", status=1).causes("error") == ["driver-too-old"]
    for arguments in (["--framework", "jax==9", "--gpu", "t4"], [K80, "--gpu", "Voodoo 2"]):
        assert envbuild("check", *arguments, "--json").json["verdict"] == "unknown"


def test_check_says_which_host_it_took(envbuild):
    assert "the profile's target" in envbuild("check", K80, env={"PATH": ""}).out.splitlines()[0]


def test_an_unknown_gpu_asks_for_its_capability(envbuild, write):
    answer = envbuild("suggest", "--gpu", "RTX 9090", "--json").json
    assert (answer["verdict"], answer["stacks"]) == ("unknown", [])
    assert "compute capability" in answer["findings"][0]["fix"]
    write("p.yaml", "framework: jax\ntarget:\n  gpu: RTX 9090")
    assert "p.yaml:3: " in envbuild("show", "p.yaml", status=2).err


def test_init_writes_what_suggest_offers_and_overwrites_nothing(envbuild, tmp_path):
    host = ("--gpu", "k80", "--driver", "470.10")
    stacks = envbuild("suggest", *host, "--json").json["stacks"]
    assert [stack["framework"]["name"] for stack in stacks] == ["jax", "tensorflow", "torch"]
    for stack in stacks:
        envbuild("init", "--framework", stack["framework"]["name"], *host, "--force")
        shown = envbuild("show", "envbuild.yaml", "--json").json
        assert all(shown[key] == stack[key] for key in ("framework", "python", "cuda", "cudnn", "base_image"))
    before = (tmp_path / "envbuild.yaml").read_text()
    assert "--force" in envbuild("init", "--framework", "jax", status=2).err
    assert (tmp_path / "envbuild.yaml").read_text() == before


def test_init_writes_nothing_when_nothing_fits(envbuild, tmp_path):
    envbuild("init", "--framework", "torch>=2.4", "--gpu", "k80", status=1)
    assert list(tmp_path.iterdir()) == []


def test_build_refuses_a_stack_that_cannot_run_before_it_needs_an_engine(envbuild, tmp_path):
    env = {"DOCKER_HOST": f"unix://{tmp_path}/none"}
    refused = envbuild("build", "cuda13-jax0.12", "--gpu", "k80", "--json", env=env, status=1).json
    assert [(image["ref"], image["verdict"]) for image in refused["images"]] == [(None, "fail")]
    forced = envbuild("build", "cuda13-jax0.12", "--gpu", "k80", "--force", "--json", env=env, status=3).json
    assert "no Docker engine answers" in forced["error"]["message"]


def test_a_missing_context_is_not_taken_for_the_local_engine(envbuild):
    env = {"DOCKER_HOST": None, "DOCKER_CONTEXT": "no-such-context"}
    assert "no-such-context" in envbuild("build", K80, env=env, status=3).err


def test_doctor_reports_a_missing_engine(envbuild):
    ran = envbuild(
        "doctor", "--json", env={"DOCKER_HOST": UNREACHABLE.replace("http", "tcp"), "PATH": ""}, status=1
    )
    assert (ran.causes(), ran.json["driver"], ran.json["gpus"]) == (["no-engine", "no-gpu"], None, [])


def test_check_and_suggest_load_nothing_that_talks_to_an_engine_or_a_network():
    code = (
        "import sys; from envbuild.cli.main import cli;"
        f"cli.main(['check', '{K80}', '--gpu', 'k80'], standalone_mode=False);"
        "print({'docker', 'requests', 'rattler', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1] == "set()"
