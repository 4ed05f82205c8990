"""Real releases of bitsandbytes and Triton in an image of old PyTorch, under the stand-in driver library."""

import subprocess
from pathlib import Path

import pytest

from command import run_envbuild

pytestmark = pytest.mark.slow

PROFILE = """framework: torch==1.13.1
target: {gpu: A100, driver: "535"}
python: "3.10"
as_of: 2023-03-31
packages: [bitsandbytes==0.37.2, triton==2.1.0, filelock]
"""
# The stand-in cannot start CUDA's runtime, so two of its answers are made up: that there is a GPU, and its version.
BITSANDBYTES = """import importlib.util, sys, torch
torch.cuda.is_available = lambda: True
sys.modules["bitsandbytes"] = importlib.util.module_from_spec(importlib.util.find_spec("bitsandbytes"))
from bitsandbytes.cuda_setup import main
main.get_cuda_version = lambda *_: "117"
setup = main.CUDASetup.get_instance()
setup.run_cuda_setup()
print(setup.lib._name)
"""


@pytest.fixture(scope="module")
def image(bench, tmp_path_factory):
    profile = tmp_path_factory.mktemp("old-torch") / "p.yaml"
    profile.write_text(PROFILE)
    run_envbuild("lock", profile)
    before = set(bench.made)
    built = bench.build(profile, *bench.stand_ins_for(profile))
    assert "library-missing" not in built.causes()
    yield built.json["images"][0]["ref"]
    bench.remove(set(bench.made) - before)


@pytest.fixture
def as_under_apptainer(tmp_path):
    """Return Docker's flags that show the driver as `apptainer exec --nv` does: by LD_LIBRARY_PATH alone."""
    source = Path(__file__).with_name("driver.c")
    subprocess.run(["gcc", "-shared", "-fPIC", source, "-o", tmp_path / "libcuda.so.1"], check=True)
    (tmp_path / "libcuda.so").symlink_to("libcuda.so.1")
    return ["-v", f"{tmp_path}:/.singularity.d/libs:ro", "-e", "LD_LIBRARY_PATH=/.singularity.d/libs"]


def test_bitsandbytes_loads_its_cuda_library(bench, image, as_under_apptainer):
    said = bench.run(image, "python", "-c", BITSANDBYTES, flags=as_under_apptainer)
    assert said.split()[-1].endswith("libbitsandbytes_cuda117_nocublaslt.so")


def test_triton_finds_the_driver(bench, image, as_under_apptainer):
    code = "from triton.common.build import libcuda_dirs; print(*libcuda_dirs())"
    assert bench.run(image, "python", "-c", code, flags=as_under_apptainer) == "/.singularity.d/libs\n"


def test_what_nccl_and_cudnn_open_by_name_loads(bench, image):
    names = ["libibverbs.so.1", "libmlx5.so.1", "libnvrtc.so"]
    code = f"import ctypes; print(*(ctypes.CDLL(name)._name for name in {names}))"
    assert bench.run(image, "python", "-c", code).split() == names


def test_the_compilers_libraries_are_linked_into_the_lib64_of_a_base_image(bench, image):
    folder = "/opt/cuda/targets/x86_64-linux/lib"
    script = (
        f"mkdir -p /opt/cuda/bin {folder} && touch /opt/cuda/bin/nvcc {folder}/libcurand.so && "
        "/opt/envbuild/bootstrap/link-cuda pip 11.7 drop-compat && readlink /usr/local/cuda/lib64/libcurand.so"
    )
    assert bench.run(image, "sh", "-c", script) == f"{folder}/libcurand.so\n"


def test_the_audit_finds_that_libraries_of_bitsandbytes_were_removed(bench, envbuild, image, write):
    removal = (
        "rm -r /usr/local/cuda/lib64/libcudart.so /opt/python/lib/python3.10/site-packages/nvidia/cusparse"
    )
    damaged = bench.docker_build(write("damaged/Dockerfile", f"FROM {image}\nRUN {removal}\n").parent)
    ran = envbuild("audit", "--image", damaged, "--gpu", "a100", "--driver", "535", "--json", status=1)
    assert ran.causes("error") == ["library-missing", "library-missing"]
    remedies = [remedy["value"] for finding in ran.json["findings"] for remedy in finding["remedies"]]
    assert remedies == ["nvidia-cusparse-cu11"]
