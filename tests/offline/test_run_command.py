import os
import shlex

import pytest

from command import K80
from envbuild.core.platforms import Platform
from envbuild.engine.apptainer.runner import job_mounts
from envbuild.engine.protocols import Job
from envbuild.engine.run_command import EngineTraits, Mount, RunOptions, docker_run
from envbuild.render.context import Context
from envbuild.render.shell_steps import HOME


@pytest.fixture
def printed(envbuild, tmp_path):
    def run(*arguments, env=None, status=0):
        env = {"DOCKER_HOST": f"unix://{tmp_path}/none", **(env or {})}
        ran = envbuild("run", "--print", *arguments, env=env, status=status)
        return ran.err if status else shlex.split(ran.out)

    return run


def values(words, flag):
    return [words[index + 1] for index, word in enumerate(words) if word == flag]


def targets(words):
    return [mount.rpartition("target=")[2] for mount in values(words, "--mount")]


def test_print_gives_the_equivalent_docker_run(printed, tmp_path, write):
    data = write("a, b/x", "").parent
    words = printed(
        K80, "--mount", "a, b:/data:ro", "-p", "6006", "-p", "80:8888", "--", "python", "-c", "print('a b')"
    )
    assert values(words, "--gpus") == ["all"]
    assert values(words, "--user") == [f"{os.getuid()}:{os.getgid()}"]
    assert values(words, "--publish") == ["127.0.0.1:6006:6006", "80:8888"]
    assert values(words, "--mount")[:2] == [
        f"type=bind,source={tmp_path.resolve()},target=/workspace",
        f'type=bind,"source={data.resolve()}",target=/data,readonly',
    ]
    assert words[-4].startswith(f"envbuild/{K80}:")
    assert words[-3:] == ["python", "-c", "print('a b')"]
    assert values(printed(K80, "--gpus", "0,2"), "--gpus") == ['"device=0,2"']


def test_a_missing_mount_source_is_an_error(printed, write, tmp_path):
    assert "nowhere does not exist" in printed(K80, "--mount", "nowhere:/data", status=125)
    assert not (tmp_path / "nowhere").exists()
    write("p.yaml", f"extends: {K80}\nmounts:\n  /data: ${{DATA_DIR}}/sub")
    assert "p.yaml:3: " in printed("p.yaml", env={"DATA_DIR": ""}, status=125)
    write("sub/x", "")
    assert (
        f"source={tmp_path.resolve()}/sub," in values(printed("p.yaml", env={"DATA_DIR": "."}), "--mount")[1]
    )
    words = printed("p.yaml", "--mount", ".:/data", "--caches", "none")
    assert targets(words) == ["/workspace", "/data", "/tmp", HOME, "/var/tmp", f"{HOME}/.cache"]


def test_cdi_and_rootless_engines():
    engine = EngineTraits(uses_cdi=True, is_rootless=True, memory_bytes=16 * 2**30)
    words = docker_run("image", RunOptions(Platform.AMD64, (), "0,1", ()), engine)
    assert values(words, "--device") == ["nvidia.com/gpu=0", "nvidia.com/gpu=1"]
    assert (values(words, "--gpus"), values(words, "--user"), values(words, "--shm-size")) == (
        [],
        [],
        ["8192m"],
    )


def test_downloads_are_shared_with_this_machine_and_no_login_is(printed, write, tmp_path):
    home = write("hf/token", "hf_secret").parent
    hub = write("hf/hub/version.txt", "1").parent
    env = {"HF_HOME": str(home), "HF_TOKEN": "hf_secret", "HF_HUB_CACHE": None}
    shared = f"type=bind,source={hub},target=/home/envbuild/.cache/huggingface/hub"
    words = printed(K80, env=env)
    assert shared in values(words, "--mount")
    assert not any("HF_TOKEN" in word or "hf_secret" in word for word in words)
    for words in (
        printed(K80, "--caches", "own", env=env),
        printed(K80, env=env | {"HF_HUB_CACHE": str(home)}),
    ):
        assert not any(f"source={home}" in word for word in words)
    with_home = printed(K80, "--mount", ".:/home/envbuild", env=env)
    assert targets(with_home) == ["/workspace", "/tmp", HOME, "/var/tmp"]
    assert f"type=bind,source={tmp_path.resolve()},target={HOME}" in with_home


def test_the_users_variables_win_over_the_defaults(printed, write):
    write("a.env", "# comment\r\nTRITON_CACHE_DIR=/x y\r\n")
    write("p.yaml", f"extends: {K80}\nenv: {{PYTHONUNBUFFERED: ''}}")
    variables = values(printed("p.yaml", "--env-file", "a.env", "-e", "CUDA_CACHE_PATH"), "--env")
    assert [variable.partition("=/home/envbuild/.cache/")[0] for variable in variables] == [
        "TORCHINDUCTOR_CACHE_DIR",
        "TORCH_EXTENSIONS_DIR",
        "JAX_COMPILATION_CACHE_DIR",
        "CUDA_CACHE_PATH",
    ]


@pytest.mark.parametrize(
    "line", ["export KEY=hunter2", "KEY = hunter2", 'KEY="hunter2"', "KEY=hunter2  # old", "KEY=hunter2 "]
)
def test_an_env_file_that_docker_would_misread_is_refused(printed, write, line):
    write("a.env", f"GOOD=1\n{line}\n")
    error = printed(K80, "--env-file", "a.env", status=125)
    assert "a.env:2: " in error
    assert "hunter2" not in error


def test_with_apptainer_a_jobs_mounts_replace_its_home_and_have_mount_points_in_empty_folders(
    write, tmp_path
):
    script = write("code/train.py", "")
    mounts = (
        Mount(script.parent, f"{HOME}/"),
        Mount(None, "/workspace"),
        Mount(script, "/workspace/a/train.py", read_only=True),
        Mount(None, "/workspace/out"),
    )
    home, workspace, file, out = job_mounts(Job("image", Platform.AMD64, ["true"], mounts=mounts), tmp_path)
    assert (home, file) == (mounts[0], mounts[2])
    assert (workspace.source / "a/train.py").is_file()
    assert (workspace.source / "out").is_dir()
    assert (out.target, list(out.source.iterdir())) == ("/workspace/out", [])
    (default,) = job_mounts(Job("image", Platform.AMD64, ["true"]), tmp_path)
    assert (default.target, default.source.parent) == (HOME, tmp_path)


def test_a_job_with_a_read_only_root_takes_no_files():
    with pytest.raises(ValueError, match="as_user"):
        Job("image", Platform.AMD64, ["true"], files=Context(), as_user=True)


@pytest.mark.parametrize("words", [[K80], [K80, "--", "ls"], ["--profile", K80], ["--cpu"], ["--locked"]])
def test_an_image_takes_no_profile_and_none_of_its_flags(printed, words):
    assert "envbuild run --help" in printed("--image", "127.0.0.1:9/lab:1", *words, status=125)


def test_pull_tells_an_images_name_from_a_mistyped_profile(envbuild, tmp_path):
    env = {"DOCKER_HOST": f"unix://{tmp_path}/none", "ENVBUILD_ENGINE": "docker", "PATH": ""}
    assert "Docker engine" in envbuild("pull", "127.0.0.1:9/lab", env=env, status=3).err
    for word in ("papers/detr", "my.project/envbuild.yaml"):
        assert word in envbuild("pull", word, env=env, status=2).err
