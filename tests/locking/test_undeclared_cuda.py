"""Locks of real packages that need more of CUDA, or another CUDA, than their metadata says."""

import pytest

from envbuild.lock.flaws import flaws_of
from envbuild.lock.store import read_lock
from envbuild.profile.schema import Profile
from serving import make_wheel, served


def test_old_bitsandbytes_gets_the_libraries_that_old_torch_lacks(lock, tmp_path):
    wheels = lock("framework: torch==1.13.1\nas_of: 2023-03-31\npackages: [bitsandbytes==0.37.2]")
    assert wheels["nvidia-cusparse-cu11"]["layer"] == wheels["nvidia-curand-cu11"]["layer"] == "cuda"
    assert wheels["nvidia-cublas-cu11"]["version"] == "11.10.3.66"

    current = read_lock(tmp_path / "p.lock.yaml")
    profile = Profile(framework="torch")
    without = [wheel for wheel in current.wheels if wheel.name != "nvidia-cusparse-cu11"]
    assert flaws_of(current, profile) == []
    flaws = flaws_of(current.model_copy(update={"wheels": without}), profile)
    assert [flaw.cause for flaw in flaws] == ["library-missing"]


def test_a_cu118_build_gets_nvrtc_and_the_xformers_of_its_own_index(lock, tmp_path):
    index = tmp_path / "site/cu118"
    make_wheel(index / "torch", "torch", "2.1.0+cu118")
    make_wheel(index / "xformers", "xformers", "0.0.22.post7+cu118", ["torch==2.1.0"])
    with served(index.parent) as url:
        profile = "framework: torch==2.1.0+cu118\nas_of: 2023-11-01\npackages: [xformers==0.0.22.post7]"
        wheels = lock(profile, env={"ENVBUILD_TORCH_INDEX": url})
    assert wheels["nvidia-cuda-nvrtc-cu11"]["version"] == "11.8.89"
    assert wheels["xformers"]["version"] == "0.0.22.post7+cu118"


@pytest.mark.slow
def test_cuda_10_takes_the_libraries_from_conda_forge(lock, tmp_path):
    lock("framework: torch==1.12.1+cu102\nas_of: 2022-10-01\npackages: [bitsandbytes==0.34.0]")
    current = read_lock(tmp_path / "p.lock.yaml")
    assert current.conda["cuda"].version_of("cudatoolkit").startswith("10.2.")
    assert flaws_of(current, Profile(framework="torch")) == []


@pytest.mark.slow
def test_transformer_engine_and_dali_get_the_libraries_of_the_plans_cuda(lock, tmp_path):
    wheels = lock(
        "framework: torch==2.10.0\npackages: ['transformer-engine[pytorch]==2.21.0', nvidia-dali-cuda120==2.4.0]"
    )
    assert wheels["transformer-engine-cu12"]["version"] == "2.21.0"
    assert "transformer-engine-cu13" not in wheels
    assert "nvidia-npp-cu12" in wheels
    (extension,) = read_lock(tmp_path / "p.lock.yaml").extensions
    assert (extension.package.name, extension.cuda) == ("transformer-engine-torch", True)
