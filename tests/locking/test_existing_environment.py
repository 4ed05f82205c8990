"""`smoke --python`, on a real virtualenv and with no engine."""

import subprocess
import sys

from uv import find_uv_bin

NO_ENGINE = {"DOCKER_HOST": "unix:///no/engine"}


def test_the_checks_run_in_a_virtualenv(envbuild, tmp_path):
    def uv(*arguments):
        subprocess.run([find_uv_bin(), "--quiet", *arguments], check=True, cwd=tmp_path)

    uv("venv", "--python", sys.executable, "venv")
    assert "none of jax" in envbuild("smoke", "--python", "venv", env=NO_ENGINE, status=3).err
    uv("pip", "install", "--python", "venv", "jax")
    env = NO_ENGINE | {"XLA_FLAGS": "--xla_force_host_platform_device_count=2"}
    ran = envbuild(
        "smoke",
        "--python",
        "venv",
        "--device=cpu",
        "--only=train-step",
        "--only=all-reduce",
        "--json",
        env=env,
    )
    assert [check["status"] for check in ran.json["checks"]] == ["passed"] * 3
    assert ran.json["ref"] == str(tmp_path / "venv/bin/python")
    on_gpu = envbuild(
        "smoke", "--python", "venv/bin/python", "--device=gpu", "--json", env=NO_ENGINE, status=1
    )
    assert on_gpu.causes("error") == ["cpu-only-build"]


def test_a_path_without_python_is_refused(envbuild):
    assert "there is no Python at ." in envbuild("smoke", "--python", ".", status=2).err
