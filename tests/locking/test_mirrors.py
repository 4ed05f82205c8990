"""Mirrors and indexes that lack what PyPI has: upload times, hashes, or a reachable host for their files."""

import hashlib
import shutil
import subprocess

import pytest
from uv import find_uv_bin

from command import UNREACHABLE
from envbuild.core.errors import OutsideError
from envbuild.explain.situation import KnownFacts
from envbuild.profile.load import load_profile
from envbuild.profile.schema import Profile
from envbuild.repair.obstacles import of_error
from serving import commit, make_sdist, make_wheel, served

OLD_TORCH = "framework: torch==1.12.1\ncuda: '11.3'\nas_of: 2022-10-20\n"


@pytest.fixture
def site(tmp_path):
    with served(tmp_path / "site") as url:
        yield tmp_path / "site", url


def test_a_mirror_without_upload_times_stops_revive_and_loses_no_package(envbuild, site):
    folder, url = site
    make_wheel(folder / "jax", "jax", "0.4.23", ["numpy"])
    make_wheel(folder / "jaxlib", "jaxlib", "0.4.23")
    make_wheel(folder / "numpy", "numpy", "1.26.3")
    commit(folder.parent / "repo", {"train.py": "import jax", "requirements.txt": "jax==0.4.23\nnumpy\n"})
    repository = folder.parent / "repo"
    flags = ["--cpu", "--index-url", url, "-o", "p.yaml"]
    ran = envbuild("revive", repository, *flags, env={"DOCKER_HOST": "unix:///no/engine"}, status=3)
    assert "upload times" in ran.err
    profile = load_profile(str(repository.parent / "p.yaml")).profile
    assert (profile.packages, profile.exclude) == (["numpy"], [])


def test_a_build_that_fails_on_such_a_mirror_blames_no_package(site, tmp_path):
    folder, url = site
    make_wheel(folder / "setuptools", "setuptools", "69.0")
    make_sdist(folder / "lab", "lab", "1.0", {"setup.py": ""})
    install = [find_uv_bin(), "pip", "install", "--no-config", "--no-cache", "--target", tmp_path / "target"]
    flags = ["--default-index", url, "--exclude-newer=2024-01-31", "--exclude-newer-package=lab=false"]
    done = subprocess.run([*install, *flags, "lab==1.0"], capture_output=True, text=True)
    assert done.returncode
    error = OutsideError("a build step failed:", "", tool_output=done.stderr)
    error.packages = ("lab",)
    assert (
        of_error(error, Profile(framework="jax", packages=["lab"]), KnownFacts(), frozenset({"lab"}), None)
        is None
    )


def test_a_framework_wheel_without_a_hash_is_hashed_once(lock, site, tmp_path):
    folder, url = site
    wheel = make_wheel(folder / "cu113/torch", "torch", "1.12.1+cu113")
    sha256 = hashlib.sha256(wheel.read_bytes()).hexdigest()
    env = {"ENVBUILD_TORCH_INDEX": url, "ENVBUILD_CACHE_DIR": str(tmp_path / "cache")}
    torch = lock(OLD_TORCH, env=env)["torch"]
    assert (torch["sha256"], torch["index"]) == ([sha256], "https://download.pytorch.org/whl/cu113")

    # Hashing the file again, by envbuild or by uv, would now give another result.
    make_wheel(wheel.parent, "torch", "1.12.1+cu113", code="# changed")
    assert lock(OLD_TORCH, "--upgrade", env=env)["torch"] == torch
    shutil.rmtree(tmp_path / "cache/metadata")
    assert lock(OLD_TORCH + "packages: [six]", env=env)["torch"] == torch


def test_an_index_whose_files_are_on_a_blocked_host_counts_as_unreachable(envbuild, write, site):
    name = "torch-1.12.1%2Bcu113-py3-none-any.whl"
    write("site/cu113/torch/index.html", f'<a href="{UNREACHABLE}/{name}#sha256={"0" * 64}">{name}</a>')
    ran = envbuild("lock", write("p.yaml", OLD_TORCH), "--json", env={"ENVBUILD_TORCH_INDEX": site[1]})
    assert ran.causes("warning") == ["no-hash"]
    assert "download-r2.pytorch.org" in ran.json["findings"][0]["fix"]
