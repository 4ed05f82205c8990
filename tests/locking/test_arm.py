"""Locks for linux/arm64, made on any machine."""

import hashlib

import pytest

from command import SMALL
from envbuild.core.platforms import Platform
from envbuild.lock.store import read_lock
from rig.downloads import download_wheel

GH200 = "target: {gpu: GH200, driver: '580'}\n"


def test_the_gpu_decides_the_platform_and_the_hashes_are_those_of_arm_wheels(lock, envbuild, tmp_path):
    wheels = lock(f"{GH200}framework: jax==0.6.2\npython: '3.12'\nas_of: 2025-07-01")
    plugin = download_wheel("jax-cuda12-plugin==0.6.2", "3.12", tmp_path / "wheel", "aarch64")
    assert wheels["jax-cuda12-plugin"]["sha256"] == [hashlib.sha256(plugin.read_bytes()).hexdigest()]
    locked = read_lock(tmp_path / "p.lock.yaml")
    assert (locked.format, locked.platform) == (4, Platform.ARM64)
    files = [package.file for env in locked.conda.values() for package in env.packages]
    assert {file.partition("/")[0] for file in files} == {"linux-aarch64", "noarch"}
    assert "--platform linux/arm64" in envbuild("render", "p.yaml", "--locked").out


def test_torch_for_arm_comes_from_pypi_where_it_has_cuda_there(lock):
    wheels = lock(f"{GH200}framework: torch==2.11.0")
    assert "no_hash" not in wheels["torch"]
    assert any(name.startswith("nvidia-cudnn") for name in wheels)


def test_one_profile_has_a_lock_for_each_platform_with_the_same_versions(lock, envbuild, tmp_path):
    wheels = lock(SMALL + "packages: [pillow]")
    original = (tmp_path / "p.lock.yaml").read_bytes()
    envbuild("lock", "p.yaml", "--platform", "linux/arm64")
    arm = {wheel.name: wheel for wheel in read_lock(tmp_path / "p.arm64.lock.yaml").wheels}
    assert {name: wheel.version for name, wheel in arm.items()} == {
        name: wheel["version"] for name, wheel in wheels.items()
    }
    assert set(arm["pillow"].sha256).isdisjoint(wheels["pillow"]["sha256"])
    assert (tmp_path / "p.lock.yaml").read_bytes() == original


@pytest.mark.parametrize(
    ("framework", "nearest"), [("torch==2.1.2", "torch==2.5.0"), ("tensorflow==2.16.1", "--cpu")]
)
def test_a_stack_with_no_arm_build_is_refused_with_the_nearest(envbuild, write, framework, nearest):
    write("p.yaml", f"{GH200}framework: {framework}")
    assert nearest in envbuild("lock", "p.yaml", status=2).err
